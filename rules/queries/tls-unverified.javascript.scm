; literals: rejectUnauthorized NODE_TLS_REJECT_UNAUTHORIZED strictSSL

((pair key: (_) @key value: (false)) @finding
 (#match? @key "^.?(rejectUnauthorized|strictSSL).?$"))

((assignment_expression left: (_) @setting right: (_) @off) @finding
 (#match? @setting "(NODE_TLS_REJECT_UNAUTHORIZED|rejectUnauthorized)\\W*$")
 (#match? @off "^(.?0.?|false)$"))

; Behind a condition, or in what is named for it, it is the user's choice.
[(if_statement) (ternary_expression) (switch_case)] @except
(binary_expression operator: "&&") @except
((variable_declarator name: (_) @name) @except (#match? @name "(?i)insecure|unsafe|unverified|self_?signed"))
((function_declaration name: (_) @name) @except (#match? @name "(?i)insecure|unsafe|unverified|self_?signed|disable|ignore|skip"))
