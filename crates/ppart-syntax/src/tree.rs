//! The syntax tree.

use crate::Span;

/// A parsed file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree<'s> {
    /// Its entries, in file order.
    pub entries: Vec<Entry<'s>>,
    /// Its comments, each with its `#` or `//`.
    pub comments: Vec<Span>,
}

/// A `[Name] … [/Name]` block of an effect or a scene. The whole file is one too, with an empty name.
#[derive(Clone, Debug, PartialEq)]
pub struct Block<'s> {
    /// What stands between its first brackets.
    pub name: Name<'s>,
    /// The entries directly in it, in file order.
    pub entries: Vec<Entry<'s>>,
    /// The blocks directly in it, in file order.
    pub blocks: Vec<Block<'s>>,
    /// In the block that is the whole file, all of the file's comments. Empty in the others.
    pub comments: Vec<Span>,
}

/// What an entry does with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `key = value`
    Key,
    /// `let name = value`
    Let,
    /// `param name = value`
    Param,
    /// `import "file"`, whose key is that word.
    Import,
}

impl Role {
    /// Whether such an entry gives a name to its value.
    pub fn declares(self) -> bool {
        matches!(self, Self::Let | Self::Param)
    }
}

/// One `key = value`, `let`, `param` or `import`.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry<'s> {
    /// Which of those it is.
    pub role: Role,
    /// The ends of an `in low..high` after the value.
    pub range: Option<Box<[Expr<'s>; 2]>>,
    /// The name that is declared, or all that stands before the `=`, whether or not it is a key.
    pub key: Name<'s>,
    /// The names in the brackets of a `let` that is a function.
    pub parameters: Option<Box<[Name<'s>]>>,
    /// What stands after it.
    pub value: Expr<'s>,
    /// False if a mistake in it has been reported. Its tree is then a guess at what was meant.
    pub as_written: bool,
}

/// A word, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

/// An expression, and where it stands.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Expr<'s> {
    pub kind: ExprKind<'s>,
    pub span: Span,
}

/// The forms of an expression.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind<'s> {
    /// `1.5`
    Number(f32),
    /// `#ff8800`, as red, green, blue and alpha.
    Color([u8; 4]),
    /// `life`
    Name(&'s str),
    /// `min(a, b)`
    Call(Name<'s>, Vec<Expr<'s>>),
    /// `params[i]`
    Index(Name<'s>, Box<Expr<'s>>),
    /// `(a)`
    Group(Box<Expr<'s>>),
    /// `(a, b)`
    Tuple(Vec<Expr<'s>>),
    /// `a, b` as a whole value. It is always a mistake, but only the key tells which: a tuple
    /// without brackets, or a decimal comma.
    BareList(Vec<Expr<'s>>),
    /// `"fire.png"`, without its quotes.
    Text(&'s str),
    /// `[a, b]`
    List(Vec<Expr<'s>>),
    /// `{ key = value, … }`
    Table(Vec<Entry<'s>>),
    /// `@Sparks`, without its `@`.
    Reference(&'s str),
    /// `a.x` or `a.rgb`
    Field(Box<Expr<'s>>, Name<'s>),
    /// `not a`
    Not(Box<Expr<'s>>),
    /// `if a then b else if c then d else e`: each condition with its value, and the last value.
    If(Vec<[Expr<'s>; 2]>, Box<Expr<'s>>),
    /// `-a`
    Signed(Sign, Box<Expr<'s>>),
    /// `a + b - c`: operators of one precedence, applied from the left. It is flat so that a long sum is not deep.
    Chain(Box<Expr<'s>>, Vec<Link<'s>>),
    /// Text whose mistake has been reported, with the names in it that can still be checked.
    Broken(Vec<Name<'s>>),
}

/// One operator of a chain, and its right operand.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Link<'s> {
    pub op: BinaryOp,
    pub operand: Expr<'s>,
}

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

/// An operator before a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Sign {
    Plus,
    Minus,
}

impl<'s> Expr<'s> {
    /// The items of a list. Any other value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            ExprKind::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Calls `visit` on this expression and on every one inside it, outermost first.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr<'s>)) {
        visit(self);
        match &self.kind {
            ExprKind::Number(_)
            | ExprKind::Color(_)
            | ExprKind::Name(_)
            | ExprKind::Text(_)
            | ExprKind::Reference(_)
            | ExprKind::Broken(_) => {}
            ExprKind::Table(entries) => entries.iter().for_each(|entry| entry.value.walk(visit)),
            ExprKind::If(arms, otherwise) => {
                arms.iter().flatten().for_each(|part| part.walk(visit));
                otherwise.walk(visit);
            }
            ExprKind::Field(inner, _)
            | ExprKind::Not(inner)
            | ExprKind::Index(_, inner)
            | ExprKind::Group(inner)
            | ExprKind::Signed(_, inner) => inner.walk(visit),
            ExprKind::Call(_, parts)
            | ExprKind::Tuple(parts)
            | ExprKind::BareList(parts)
            | ExprKind::List(parts) => {
                parts.iter().for_each(|part| part.walk(visit));
            }
            ExprKind::Chain(first, links) => {
                first.walk(visit);
                links.iter().for_each(|link| link.operand.walk(visit));
            }
        }
    }
}
