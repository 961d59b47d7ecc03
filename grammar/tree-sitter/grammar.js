// Profiles and effects: ../ppart.ebnf and ../peffect.ebnf. A profile is an effect with no blocks or tables.
//
// This accepts a little more than the compiler does, such as tags whose names differ, or `a < b < c`. An editor
// wants a tree for those, and the language server reports them.

const PREC = { if: 1, or: 2, and: 3, not: 4, comparison: 5, sum: 6, product: 7, power: 8, sign: 9, suffix: 10 };

const BINARY = [
  [PREC.or, "or"],
  [PREC.and, "and"],
  [PREC.comparison, choice("<", "<=", ">", ">=", "==", "!=")],
  [PREC.sum, choice("+", "-")],
  [PREC.product, choice("*", "/", "%")],
  [PREC.power, "^"],
];

const commaSeparated = (rule) => seq(rule, repeat(seq(",", rule)), optional(","));

// The parts in order, or only the first few and then `unfinished`. The scanner offers that where an entry is cut
// short by the next one, which keeps a half-typed line from disturbing any other.
const upTo = ($, first, ...rest) => (rest.length ? seq(first, orUnfinished($, upTo($, ...rest))) : first);
const orUnfinished = ($, rule) => choice(rule, alias($._no_rest, $.unfinished));

// An entry ends at a line end, a tag, or the end of the file.
const body = ($) => seq(repeat($._part), optional($._entry));

module.exports = grammar({
  name: "ppart",

  // In the order of `Token` in src/scanner.c.
  externals: ($) => [
    $._line_end,
    $._no_value,
    $._no_rest,
    $.comment,
    $.color,
    $.bad_color,
    $.number,
    $.reference,
    $.block_name,
    $._recovering,
  ],

  extras: ($) => [/[ \t\u00a0\u2000-\u200a\u202f\u3000]/, $._continuation, $.comment],

  word: ($) => $.identifier,

  reserved: { global: (_) => ["if", "then", "else", "and", "or", "not", "in"] },

  rules: {
    source_file: body,

    _part: ($) => seq(optional($._entry), choice($._line_end, $.block)),

    block: ($) => choice(seq($.opening_tag, body($), orUnfinished($, $.closing_tag)), $.empty_tag),
    opening_tag: ($) => upTo($, "[", field("name", $.block_name), "]"),
    closing_tag: ($) => upTo($, alias(/\[[ \t]*\//, "[/"), field("name", $.block_name), "]"),
    empty_tag: ($) => seq("[", field("name", $.block_name), "/", "]"),

    _entry: ($) => choice($.setting, $.let_declaration, $.param_declaration, $.import_declaration),

    setting: ($) =>
      upTo(
        $,
        field("key", choice(alias($.identifier, $.key), $.variable, $.text)),
        "=",
        field("value", choice($._value, alias($._empty_list, $.list))),
      ),

    import_declaration: ($) => upTo($, "import", field("path", choice($.text, alias($._open_text, $.unfinished)))),

    let_declaration: ($) =>
      upTo(
        $,
        "let",
        seq(field("name", $.identifier), optional(field("parameters", $.parameters))),
        "=",
        field("value", $._expression),
      ),
    parameters: ($) => seq("(", optional(commaSeparated($.identifier)), orUnfinished($, ")")),

    param_declaration: ($) =>
      upTo(
        $,
        "param",
        field("name", $.identifier),
        "=",
        seq(field("value", $._expression), optional(seq("in", field("range", $.range)))),
      ),

    range: ($) => seq(field("low", $._expression), orUnfinished($, seq("..", field("high", $._expression)))),

    _value: ($) => choice($._expression, $.list, $.table),

    list: ($) => seq("[", optional(commaSeparated($._value)), orUnfinished($, "]")),
    _empty_list: (_) => seq("(", ")"),

    table: ($) => seq("{", repeat(seq(optional($._entry), choice(",", $._line_end))), optional($._entry), "}"),

    _expression: ($) =>
      choice(
        $.if_expression,
        $.binary_expression,
        $.unary_expression,
        $.field_expression,
        $.call,
        $.index,
        $.group,
        $.tuple,
        $.identifier,
        alias("params", $.identifier),
        $.variable,
        $.number,
        $.color,
        $.bad_color,
        $.text,
        $.reference,
        alias($._no_value, $.unfinished),
        alias($._open_text, $.unfinished),
      ),

    if_expression: ($) =>
      prec.right(
        PREC.if,
        upTo(
          $,
          seq("if", field("condition", $._expression)),
          seq("then", field("consequence", $._expression)),
          seq("else", field("alternative", $._expression)),
        ),
      ),

    binary_expression: ($) =>
      choice(
        ...BINARY.map(([level, operator]) =>
          prec.left(
            level,
            seq(
              field("left", $._expression),
              field("operator", operator),
              field("right", $._expression),
            ),
          ),
        ),
      ),

    unary_expression: ($) =>
      choice(
        prec(PREC.not, seq(field("operator", "not"), field("operand", $._expression))),
        prec(PREC.sign, seq(field("operator", choice("+", "-")), field("operand", $._expression))),
      ),

    field_expression: ($) =>
      prec(
        PREC.suffix,
        upTo($, seq(field("value", $._expression), "."), field("field", alias($.identifier, $.field))),
      ),

    call: ($) => seq(field("function", $.identifier), field("arguments", $.arguments)),
    arguments: ($) => seq("(", optional(commaSeparated($._expression)), orUnfinished($, ")")),

    // In `looping = true [Node2D]` the bracket starts a tag. Only `params` may stand apart from its index.
    index: ($) =>
      prec(
        PREC.suffix,
        seq(
          choice(
            seq(field("value", $.identifier), token.immediate("[")),
            seq(field("value", alias("params", $.identifier)), "["),
          ),
          field("index", $._expression),
          orUnfinished($, "]"),
        ),
      ),

    group: ($) => seq("(", $._expression, optional(","), orUnfinished($, ")")),
    tuple: ($) => seq("(", $._expression, ",", commaSeparated($._expression), orUnfinished($, ")")),

    identifier: (_) => /[A-Za-z_][A-Za-z0-9_\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u017f]*/,
    variable: (_) => /\$[A-Za-z0-9_\u00c0-\u1fff\u3001-\u{10ffff}]+/u,
    text: (_) => /"[^"\r\n]*"/,

    _open_text: (_) => /"[^"\r\n]*/,

    // A line end that the scanner has passed over, because the value goes on.
    _continuation: (_) => /\r\n|\r|\n/,
  },
});
