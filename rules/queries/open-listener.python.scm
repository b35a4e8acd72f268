; literals: 0.0.0.0

([(keyword_argument name: (_) @name value: (_) @host)
  (assignment left: (_) @name right: (_) @host)
  (default_parameter name: (_) @name value: (_) @host)
  (typed_default_parameter name: (_) @name value: (_) @host)] @finding
 (#match? @name "(?i)(host|bind)$")
 (#match? @host "^(.*(, *| or ))?.0\\.0\\.0\\.0.\\)?$"))

; A command-line option's default.
((argument_list . (string) @option (keyword_argument name: (_) @name value: (string) @host) @finding)
 (#match? @option "(?i)host|bind")
 (#eq? @name "default")
 (#match? @host "^.0\\.0\\.0\\.0.$"))
