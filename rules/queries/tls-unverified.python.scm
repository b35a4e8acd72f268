; literals: verify=False verify_ssl=False verify_certs=False _create_unverified_context CERT_NONE .verify

((keyword_argument name: (_) @key value: (false)) @finding
 (#any-of? @key "verify" "verify_ssl" "verify_certs"))

((assignment left: (attribute attribute: (_) @key) right: (false)) @finding
 (#eq? @key "verify"))

((attribute attribute: (_) @name) @finding
 (#any-of? @name "_create_unverified_context" "CERT_NONE"))

; Behind a condition, or in what is named for it, it is the user's choice.
[(if_statement) (conditional_expression) (case_clause) (comparison_operator) (dictionary)] @except
((function_definition name: (_) @name) @except (#match? @name "(?i)insecure|unsafe|unverified|self_?signed|disable|ignore|skip"))
((class_definition name: (_) @name) @except (#match? @name "(?i)insecure|unsafe|unverified|selfsigned|ignore|noverify"))

; A token's signature is another matter.
((call function: (_) @name) @except (#match? @name "decode$"))
