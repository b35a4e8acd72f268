; literals: danger_accept_invalid_certs

((call_expression function: (field_expression field: (_) @finding) arguments: (_) @on)
 (#eq? @finding "danger_accept_invalid_certs")
 (#eq? @on "(true)"))

; Behind a condition it is the user's choice.
[(if_expression) (match_arm)] @except
