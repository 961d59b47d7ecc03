// The tokens that depend on what the parser wants, or on what follows them. There is no state.

#include <string.h>

#include "tree_sitter/parser.h"

// In the order of `externals` in grammar.js. No rule has RECOVERING, so it is valid only after an error.
enum Token { LINE_END, NO_VALUE, NO_REST, COMMENT, COLOR, BAD_COLOR, NUMBER, REFERENCE, BLOCK_NAME, RECOVERING };

// The start of a word, which is enough to tell the keywords.
typedef struct {
    char text[8];
} Word;

static bool is_one_of(int32_t c, const char *set) { return c > 0 && c < 128 && strchr(set, c); }
static bool is_digit(int32_t c) { return c >= '0' && c <= '9'; }
static bool is_upper(int32_t c) { return c >= 'A' && c <= 'Z'; }
static bool is_alphanumeric(int32_t c) { return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z'); }

static bool is_space(int32_t c) {
    return c == ' ' || c == '\t' || c == 0xA0 || (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x3000;
}

static bool is_word(int32_t c) { return is_alphanumeric(c) || c == '_' || (c >= 0xC0 && !is_space(c)); }

static void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static bool at_line_end(TSLexer *lexer) { return is_one_of(lexer->lookahead, "\r\n") || lexer->eof(lexer); }

static bool take(TSLexer *lexer, const char *set) {
    if (!is_one_of(lexer->lookahead, set)) return false;
    advance(lexer);
    return true;
}

static bool take_while(TSLexer *lexer, bool (*wanted)(int32_t)) {
    bool any = wanted(lexer->lookahead);
    while (wanted(lexer->lookahead)) advance(lexer);
    return any;
}

static Word take_word(TSLexer *lexer, const char *also) {
    Word word = {{0}};
    for (size_t length = 0; is_word(lexer->lookahead) || is_one_of(lexer->lookahead, also); advance(lexer)) {
        char letter = lexer->lookahead < 128 ? (char)lexer->lookahead : '?';
        if (length + 1 < sizeof word.text) word.text[length++] = letter;
    }
    return word;
}

static bool is(Word word, const char *text) { return strcmp(word.text, text) == 0; }
static bool ends_value(Word word) { return is(word, "then") || is(word, "else") || is(word, "in"); }

static bool emit(TSLexer *lexer, enum Token token) {
    lexer->result_symbol = token;
    return true;
}

static bool emit_here(TSLexer *lexer, enum Token token) {
    lexer->mark_end(lexer);
    return emit(lexer, token);
}

static bool in_block_name(TSLexer *lexer) {
    return !at_line_end(lexer) && !is_one_of(lexer->lookahead, "[]{},=\"/\\");
}

// After a `[` in an unfinished value. `[/Name]`, `[Name/]` and a `[Name]` that nothing goes on from are not lists.
static bool is_tag(TSLexer *lexer) {
    if (take(lexer, "/")) return lexer->lookahead != '/';
    if (!is_upper(lexer->lookahead)) return false;
    while (in_block_name(lexer)) advance(lexer);
    if (take(lexer, "/")) return lexer->lookahead == ']';
    if (!take(lexer, "]")) return false;
    while (take_while(lexer, is_space) || take(lexer, "\r\n")) {}
    return !is_one_of(lexer->lookahead, ",])}+-*%^.<>=!");
}

// Whether the line ahead starts with `key =`, `let name`, `param name`, `import "`, a tag or a table's `}`.
static bool starts_entry(TSLexer *lexer) {
    take_while(lexer, is_space);
    if (take(lexer, "}")) return true;
    if (take(lexer, "[")) return is_tag(lexer);
    Word first = take_word(lexer, "$");
    take_while(lexer, is_space);
    if (take(lexer, "=")) return first.text[0] && lexer->lookahead != '=';
    if (is(first, "import")) return lexer->lookahead == '"';
    if (!is(first, "let") && !is(first, "param")) return false;
    Word second = take_word(lexer, "");
    return second.text[0] && !ends_value(second) && !is(second, "and") && !is(second, "or");
}

// An empty token for what an entry lacks. The parser comes back for one more until everything is closed.
static bool unfinished(TSLexer *lexer, const bool *valid) {
    return valid[NO_REST] ? emit(lexer, NO_REST) : valid[NO_VALUE] && emit(lexer, NO_VALUE);
}

// A value that wants more goes on to the next line, but never into the next entry.
static bool line_end(TSLexer *lexer, const bool *valid) {
    lexer->mark_end(lexer);
    if (lexer->eof(lexer)) return !valid[RECOVERING] && unfinished(lexer, valid);
    take(lexer, "\r");
    take(lexer, "\n");
    if (valid[LINE_END]) return emit_here(lexer, LINE_END);
    return (valid[BLOCK_NAME] || starts_entry(lexer)) && unfinished(lexer, valid);
}

static bool comment(TSLexer *lexer) {
    while (!at_line_end(lexer)) advance(lexer);
    return emit_here(lexer, COMMENT);
}

// `spaces` is how many stand before the `#`.
static bool color_or_comment(TSLexer *lexer, const bool *valid, uint32_t spaces) {
    if (!valid[COLOR]) return comment(lexer);
    bool starts_line = lexer->get_column(lexer) == spaces, is_hex = true;
    uint32_t length = 0;
    for (advance(lexer); is_alphanumeric(lexer->lookahead); advance(lexer), length++) {
        is_hex &= is_one_of(lexer->lookahead, "0123456789abcdefABCDEF");
    }
    if (is_hex && (length == 6 || length == 8)) return emit_here(lexer, COLOR);
    // On a line of its own among a tuple's parts, `#fading` is a comment and `#f80,` is not.
    bool is_part = is_hex && is_one_of(lexer->lookahead, ",)");
    if (length == 0 || ((starts_line || valid[RECOVERING]) && !is_part)) return comment(lexer);
    return emit_here(lexer, BAD_COLOR);
}

// A number never takes the first point of `..`.
static bool number(TSLexer *lexer) {
    bool has_whole = take_while(lexer, is_digit);
    lexer->mark_end(lexer);
    if (take(lexer, ".")) {
        if (take(lexer, ".")) return has_whole && lexer->lookahead != '.' && emit(lexer, NUMBER);
        if (!take_while(lexer, is_digit) && !has_whole) return false;
        lexer->mark_end(lexer);
    }
    if (take(lexer, "eE")) {
        take(lexer, "+-");
        if (take_while(lexer, is_digit)) lexer->mark_end(lexer);
    }
    return emit(lexer, NUMBER);
}

// `@Big Sparks` goes on to the next keyword or punctuation.
static bool reference(TSLexer *lexer) {
    advance(lexer);
    if (!take_word(lexer, "-").text[0]) return false;
    lexer->mark_end(lexer);
    while (take(lexer, " ") && is_word(lexer->lookahead)) {
        if (ends_value(take_word(lexer, "-"))) break;
        lexer->mark_end(lexer);
    }
    return emit(lexer, REFERENCE);
}

// Without the spaces after it.
static bool block_name(TSLexer *lexer) {
    while (in_block_name(lexer)) {
        bool is_visible = !is_space(lexer->lookahead);
        advance(lexer);
        if (is_visible) lexer->mark_end(lexer);
    }
    return emit(lexer, BLOCK_NAME);
}

bool tree_sitter_ppart_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
    (void)payload;
    uint32_t spaces = 0;
    for (; is_space(lexer->lookahead); spaces++) lexer->advance(lexer, true);

    int32_t next = lexer->lookahead;
    bool wants_name = valid[BLOCK_NAME] && !valid[RECOVERING];
    if (at_line_end(lexer)) return line_end(lexer, valid);
    if (next == '#') return color_or_comment(lexer, valid, spaces);
    if (take(lexer, "/")) return lexer->lookahead == '/' && comment(lexer);
    if (wants_name) return next != '*' && in_block_name(lexer) && block_name(lexer);
    if (next == '@') return reference(lexer);
    return (is_digit(next) || next == '.') && number(lexer);
}

void *tree_sitter_ppart_external_scanner_create(void) { return NULL; }

void tree_sitter_ppart_external_scanner_destroy(void *payload) { (void)payload; }

unsigned tree_sitter_ppart_external_scanner_serialize(void *payload, char *buffer) {
    (void)payload, (void)buffer;
    return 0;
}

void tree_sitter_ppart_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
    (void)payload, (void)buffer, (void)length;
}
