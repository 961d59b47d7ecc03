//! What a Perro scene has that an effect lacks: looser punctuation, more keys on a node, and entries to pass over.

use super::{Dialect, NODE_KEYS};
use crate::{
    Diagnostics, Entry, Expr, ExprKind, Name, Role, Span,
    lexer::{Lexeme, Lexer, Mode, Token},
    parser::scene_entries,
};

/// A key of a node, which reaches the emitters on it and below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKey {
    /// `position`
    Position,
    /// `rotation` or `rotation_deg`
    Rotation,
    /// `scale`
    Scale,
    /// Whether it ignores its parent's transform.
    TopLevel,
    /// Whether it and the nodes below it are drawn.
    Visible,
    /// Its draw order in 2D.
    ZIndex,
    /// A factor on its own colours and on those below it.
    Modulate,
    /// A factor on its own colours.
    SelfModulate,
    /// A factor on the colours below it.
    ChildrenModulate,
}

impl NodeKey {
    /// Every spelling that a scene has. An effect has only [`NODE_KEYS`].
    pub const SPELLINGS: [(&str, Self); 16] = [
        ("position", Self::Position),
        ("rotation", Self::Rotation),
        ("rotation_deg", Self::Rotation),
        ("scale", Self::Scale),
        ("top_level", Self::TopLevel),
        ("visible", Self::Visible),
        ("z_index", Self::ZIndex),
        ("modulate", Self::Modulate),
        ("tint", Self::Modulate),
        ("self_modulate", Self::SelfModulate),
        ("self_tint", Self::SelfModulate),
        ("self_color", Self::SelfModulate),
        ("children_modulate", Self::ChildrenModulate),
        ("children_tint", Self::ChildrenModulate),
        ("child_tint", Self::ChildrenModulate),
        ("child_color", Self::ChildrenModulate),
    ];

    /// The key that a word is in this kind of file.
    pub fn named(name: &str, dialect: Dialect) -> Option<Self> {
        let (_, key) = Self::SPELLINGS.into_iter().find(|(spelling, _)| *spelling == name)?;
        (dialect == Dialect::PerroScene || NODE_KEYS.contains(&name)).then_some(key)
    }
}

/// Reads an entry that stands in an emitter.
pub(super) fn in_emitter<'s>(text: &'s str, span: Span, out: &mut Diagnostics) -> Vec<Entry<'s>> {
    let lexemes = Lexer::new(text, span, Mode::Perro);
    // Its values, such as `only([1, 2])`, have a grammar of their own, and only a camera reads them.
    if lexemes.clone().next().is_some_and(|first| first.token == Token::Name("render_layers")) {
        return Vec::new();
    }
    scene_entries(text, with_our_punctuation(text, lexemes).into_iter(), out)
}

/// Reads an entry outside any emitter, if it is one that can affect an emitter.
pub(super) fn elsewhere<'s>(text: &'s str, span: Span, out: &mut Diagnostics) -> Option<Entry<'s>> {
    // Perro makes nothing of line ends.
    let lexemes = Lexer::new(text, span, Mode::Perro).filter(|lexeme| !lexeme.token.is_blank());
    let mut after_key = lexemes.clone();
    let Lexeme { token: Token::Name(name), span: key_span } = after_key.next()? else { return None };
    let read = |out: &mut Diagnostics| {
        scene_entries(text, with_our_punctuation(text, lexemes.clone()).into_iter(), out).into_iter().next()
    };
    let in_silence = || {
        let mut unheard = Diagnostics::default();
        read(&mut unheard).filter(|_| unheard.errors() == 0)
    };
    match name {
        "parent" | "root_of" => read(out),
        _ if NodeKey::named(name, Dialect::PerroScene).is_some() => in_silence().or_else(|| {
            let span = after_key.nth(1).map_or(span, |first| first.span.to(span));
            let key = Name { text: name, span: key_span };
            let value = Expr { kind: ExprKind::Broken(Vec::new()), span };
            Some(Entry { role: Role::Key, range: None, parameters: None, key, value, as_written: false })
        }),
        _ if name.starts_with('$') => in_silence(),
        _ => None,
    }
}

/// Rewrites what Perro allows as an effect would have it.
///
/// In `{ }`, a key may be a number, `:` may stand for `=`, and entries need no comma. Anywhere, a value may start on the
/// line below its key, and `@@Name` refers to the block `[@Name]`.
fn with_our_punctuation<'s>(text: &'s str, lexemes: impl Iterator<Item = Lexeme<'s>>) -> Vec<Lexeme<'s>> {
    let words = words(text, lexemes);
    let is_sign = |index: usize| {
        words.get(index).is_some_and(|word| matches!(word.lexeme.token, Token::Equals | Token::Other(':')))
    };
    let mut rewritten: Vec<Lexeme<'s>> = Vec::with_capacity(words.len());
    let mut open_brackets = Vec::new();
    for (index, &Word { mut lexeme, line_end_before }) in words.iter().enumerate() {
        let last = rewritten.last().map_or(Token::Newline, |last| last.token);
        let in_table = open_brackets.last() == Some(&Token::Other('{'));
        let is_key = is_sign(index + 1);
        if let Some(line_end) = line_end_before.filter(|_| last != Token::Equals || is_key) {
            rewritten.push(line_end);
        } else if in_table && is_key && last.ends_value() && !matches!(last, Token::Name("let" | "param")) {
            let start = lexeme.span.start;
            rewritten.push(Lexeme { token: Token::Comma, span: (start..start).into() });
        }
        match lexeme.token {
            Token::Number(_) if in_table && is_key => lexeme.token = Token::Name(&text[lexeme.span]),
            Token::Other(':') if in_table => lexeme.token = Token::Equals,
            token if token.opens() => open_brackets.push(token),
            token if token.closes() => drop(open_brackets.pop()),
            _ => {}
        }
        rewritten.push(lexeme);
    }
    rewritten
}

/// A token that is not blank.
struct Word<'s> {
    lexeme: Lexeme<'s>,
    line_end_before: Option<Lexeme<'s>>,
}

fn words<'s>(text: &'s str, lexemes: impl Iterator<Item = Lexeme<'s>>) -> Vec<Word<'s>> {
    let mut words: Vec<Word<'s>> = Vec::new();
    let mut line_end = None;
    for lexeme in lexemes {
        match lexeme.token {
            Token::Comment => {}
            Token::Newline => line_end = Some(lexeme),
            _ => {
                let mut word = Word { lexeme, line_end_before: line_end.take() };
                while matches!(lexeme.token, Token::Reference(_))
                    && let Some(mark) = words.pop_if(|last| {
                        last.lexeme.token == Token::Other('@') && last.lexeme.span.touches(word.lexeme.span)
                    })
                {
                    let span = mark.lexeme.span.to(lexeme.span);
                    word =
                        Word { lexeme: Lexeme { token: Token::Reference(&text[span][1..]), span }, ..mark };
                }
                words.push(word);
            }
        }
    }
    words
}
