; literals: 0.0.0.0

((call_expression function: (_) @callee arguments: (_) @address) @finding
 (#match? @callee "(bind|serve)$")
 (#match? @address "^\\((&?format!\\()?\"0\\.0\\.0\\.0:"))

((const_item value: (_) @address) @finding (#match? @address "^\"0\\.0\\.0\\.0:"))
