; literals: ListenAndServe .Start( 0.0.0.0

; An address with no host means every interface.
((call_expression function: (selector_expression field: (_) @method) arguments: (argument_list . (_) @address)) @finding
 (#any-of? @method "ListenAndServe" "ListenAndServeTLS" "Start")
 (#match? @address "^(fmt\\.Sprintf\\()?\"(0\\.0\\.0\\.0)?:"))

((keyed_element) @finding (#match? @finding "^Addr:\\s*(fmt\\.Sprintf\\()?\"(0\\.0\\.0\\.0)?:"))

; A flag's default.
((call_expression function: (selector_expression field: (_) @method) arguments: (_) @flag) @finding
 (#match? @method "^String(Var)?P?$")
 (#match? @flag "(?i)(addr|address|listen|host|bind)\",\\s*\"(0\\.0\\.0\\.0|:\\d)"))
