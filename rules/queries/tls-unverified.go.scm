; literals: InsecureSkipVerify

((keyed_element) @finding (#match? @finding "^InsecureSkipVerify:\\s*true$"))

((assignment_statement left: (_) @setting right: (_) @on) @finding
 (#match? @setting "\\.InsecureSkipVerify$")
 (#eq? @on "true"))

; Behind a condition, or in what is named for it, it is the user's choice.
[(if_statement) (expression_case)] @except
((function_declaration name: (_) @name) @except (#match? @name "(?i)insecure|unsafe|unverified|selfsigned|skip"))

; It checks the certificate in a way of its own.
((literal_value (keyed_element) @own) @except (#match? @own "^Verify(PeerCertificate|Connection):"))
