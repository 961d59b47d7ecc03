; The patterns of ../../../tree-sitter/queries/highlights.scm, with Helix's capture names.

(identifier) @variable
(variable) @variable

((identifier) @constant.builtin
  (#any-of? @constant.builtin "pi" "tau" "forever" "true" "false"))

(param_declaration name: (identifier) @variable.parameter)
(parameters (identifier) @variable.parameter)
(let_declaration name: (identifier) @function parameters: (parameters))
(call function: (identifier) @function.builtin)
(key) @variable.other.member
(field) @variable.other.member

(number) @constant.numeric
(color) @string.special
(bad_color) @error
(text) @string
(comment) @comment

(reference) @label
(block_name) @label

((block_name) @type
  (#match? @type "([23]D|^Effect)$"))

["let" "param" "in" "import"] @keyword
["if" "then" "else"] @keyword.control.conditional
["and" "or" "not"] @keyword.operator
["=" "+" "-" "*" "/" "%" "^" "<" "<=" ">" ">=" "==" "!=" ".."] @operator
["," "."] @punctuation.delimiter
["(" ")" "[" "[/" "]" "{" "}"] @punctuation.bracket
(empty_tag "/" @punctuation.bracket)
