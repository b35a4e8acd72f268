; literals: .listen( 0.0.0.0

; With no host, Node listens on every interface.
((call_expression
   function: (member_expression property: (_) @method)
   arguments: [
     (arguments . (_) @port .)
     (arguments . (_) @port . [(arrow_function) (function_expression)])
   ]) @finding
 (#eq? @method "listen")
 (#match? @port "^(\\d+|[^{]*(?i:port)[^{]*)$"))

((call_expression function: (member_expression property: (_) @method) arguments: (arguments (string) @host)) @finding
 (#eq? @method "listen")
 (#match? @host "^.(0\\.0\\.0\\.0|::).$"))

([(pair key: (_) @name value: (_) @host)
  (variable_declarator name: (_) @name value: (_) @host)] @finding
 (#match? @name "(?i)(host|hostname|bind)$")
 (#match? @host "(^|\\|\\| *|\\?\\? *).0\\.0\\.0\\.0.$"))
