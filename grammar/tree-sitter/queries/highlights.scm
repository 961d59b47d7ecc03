; A later pattern wins. The capture names are Neovim's; ../../helix/queries has the same patterns with Helix's.

(identifier) @variable
(variable) @variable

((identifier) @constant.builtin
  (#any-of? @constant.builtin "pi" "tau" "forever" "true" "false"))

(param_declaration name: (identifier) @variable.parameter)
(parameters (identifier) @variable.parameter)
(let_declaration name: (identifier) @function parameters: (parameters))
(call function: (identifier) @function.builtin)
(key) @property
(field) @variable.member

(number) @number
(color) @string.special
(bad_color) @comment.error
(text) @string
(comment) @comment

(reference) @label
(block_name) @label

((block_name) @type
  (#match? @type "([23]D|^Effect)$"))

["let" "param" "in" "import"] @keyword
["if" "then" "else"] @keyword.conditional
["and" "or" "not"] @keyword.operator
["=" "+" "-" "*" "/" "%" "^" "<" "<=" ">" ">=" "==" "!=" ".."] @operator
["," "."] @punctuation.delimiter
["(" ")" "[" "[/" "]" "{" "}"] @punctuation.bracket
(empty_tag "/" @punctuation.bracket)
