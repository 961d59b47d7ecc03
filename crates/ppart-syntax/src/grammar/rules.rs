//! The grammar of values.

use std::mem;

use chumsky::{error::Cheap, prelude::*};

use super::{Atoms, Tables};
use crate::{
    BinaryOp, Expr, ExprKind, Link, Name, Sign, Span,
    lexer::{Lexeme, Quoted, Token},
};

/// A value, and the ends of any range after it.
pub(super) type Parsed<'s> = (Expr<'s>, Option<Box<[Expr<'s>; 2]>>);

const COMPARISONS: &[(Token<'_>, BinaryOp)] = &[
    (Token::Comparison("<"), BinaryOp::Less),
    (Token::Comparison("<="), BinaryOp::LessOrEqual),
    (Token::Comparison(">"), BinaryOp::Greater),
    (Token::Comparison(">="), BinaryOp::GreaterOrEqual),
    (Token::Comparison("=="), BinaryOp::Equal),
    (Token::Comparison("!="), BinaryOp::NotEqual),
];

/// An error is only the index of the lexeme where parsing stopped. `slips` works out what to say.
pub(super) trait Rule<'t, 's: 't, T>:
    Parser<'t, &'t [Lexeme<'s>], T, extra::Err<Cheap>> + Clone
{
}

impl<'t, 's: 't, T, P: Parser<'t, &'t [Lexeme<'s>], T, extra::Err<Cheap>> + Clone> Rule<'t, 's, T> for P {}

fn symbol<'t, 's: 't>(wanted: Token<'s>) -> impl Rule<'t, 's, Span> {
    select! { Lexeme { token, span } if token == wanted => span }
}

pub(super) fn value<'t, 's: 't>(
    tables: &'t Tables<'s>,
    atoms: &'t Atoms<'s>,
) -> impl Rule<'t, 's, Parsed<'s>> {
    let expression = expression(atoms);
    let parts = item(expression.clone(), tables).separated_by(symbol(Token::Comma)).at_least(1).collect();
    let value = parts.map(|mut parts: Vec<Expr<'s>>| match &parts[..] {
        [first, .., last] => Expr { span: first.span.to(last.span), kind: ExprKind::BareList(parts) },
        _ => parts.remove(0),
    });
    let range =
        keyword("in").ignore_then(expression.clone()).then_ignore(symbol(Token::Range)).then(expression);
    value.then(range.map(|ends| Box::new(ends.into())).or_not())
}

/// Lists and tables are whole values or items of a list, never operands.
fn item<'t, 's: 't>(
    expression: impl Rule<'t, 's, Expr<'s>> + 't,
    tables: &'t Tables<'s>,
) -> impl Rule<'t, 's, Expr<'s>> {
    recursive(|item| {
        let table = select! {
            Lexeme { token: Token::Table(table), span } => {
                Expr { kind: ExprKind::Table(mem::take(&mut tables.borrow_mut()[table.0])), span }
            }
        };
        let items = item.separated_by(symbol(Token::Comma)).allow_trailing().collect();
        let list = group((symbol(Token::OpenSquare), items, symbol(Token::CloseSquare)))
            .map(|(open, items, close)| Expr { kind: ExprKind::List(items), span: open.to(close) });
        choice((table, list, expression)).boxed()
    })
}

fn keyword<'t, 's: 't>(word: &'static str) -> impl Rule<'t, 's, Span> {
    symbol(Token::Keyword(word))
}

fn expression<'t, 's: 't>(atoms: &'t Atoms<'s>) -> impl Rule<'t, 's, Expr<'s>> {
    recursive(|expression| {
        let sign = select! {
            Lexeme { token: Token::Minus, span } => (Sign::Minus, span),
            Lexeme { token: Token::Plus, span } => (Sign::Plus, span),
        };
        let signed =
            sign.repeated().foldr(atom(expression.clone(), atoms), |(sign, span), operand: Expr<'s>| Expr {
                span: span.to(operand.span),
                kind: ExprKind::Signed(sign, Box::new(operand)),
            });
        let power = chain(signed, &[(Token::Caret, BinaryOp::Power)]);
        let product = chain(
            power,
            &[
                (Token::Star, BinaryOp::Multiply),
                (Token::Slash, BinaryOp::Divide),
                (Token::Percent, BinaryOp::Remainder),
            ],
        );
        let sum = chain(product, &[(Token::Plus, BinaryOp::Add), (Token::Minus, BinaryOp::Subtract)]);
        let negated =
            keyword("not").repeated().foldr(chain(sum, COMPARISONS), |span: Span, operand: Expr<'s>| Expr {
                span: span.to(operand.span),
                kind: ExprKind::Not(Box::new(operand)),
            });
        let both = chain(negated, &[(Token::Keyword("and"), BinaryOp::And)]);
        let either = chain(both, &[(Token::Keyword("or"), BinaryOp::Or)]);

        // A run of `else if` is flat, like a chain.
        let arm = group((keyword("if"), expression.clone(), keyword("then"), expression, keyword("else")));
        let arms =
            arm.map(|(start, condition, _, value, _)| (start, [condition, value])).repeated().collect();
        let choice = arms.then(either).map(|(arms, last): (Vec<(Span, _)>, Expr<'s>)| match arms.first() {
            Some(&(start, _)) => Expr {
                span: start.to(last.span),
                kind: ExprKind::If(arms.into_iter().map(|arm| arm.1).collect(), Box::new(last)),
            },
            None => last,
        });
        choice.boxed()
    })
}

fn atom<'t, 's: 't>(
    expression: impl Rule<'t, 's, Expr<'s>> + 't,
    atoms: &'t Atoms<'s>,
) -> impl Rule<'t, 's, Expr<'s>> {
    let literal = select! {
        Lexeme { token: Token::Number(number), span } => Expr { kind: ExprKind::Number(number), span },
        Lexeme { token: Token::Color(color), span } => Expr { kind: ExprKind::Color(color), span },
        Lexeme { token: Token::Text(Quoted { inner: text, .. }), span } => Expr { kind: ExprKind::Text(text), span },
        Lexeme { token: Token::Reference(name), span } => Expr { kind: ExprKind::Reference(name), span },
        Lexeme { token: Token::Reported, span } => Expr { kind: ExprKind::Broken(Vec::new()), span },
        Lexeme { token: Token::Atom(index), span } => {
            atoms.borrow_mut()[index].take().unwrap_or(Expr { kind: ExprKind::Broken(Vec::new()), span })
        },
    };
    let list = |at_least| {
        let parts = expression.clone().separated_by(symbol(Token::Comma)).allow_trailing().at_least(at_least);
        group((symbol(Token::OpenParen), parts.collect::<Vec<_>>(), symbol(Token::CloseParen)))
    };
    let bracketed = list(1).map(|(open, mut parts, close)| Expr {
        kind: if parts.len() == 1 {
            ExprKind::Group(Box::new(parts.remove(0)))
        } else {
            ExprKind::Tuple(parts)
        },
        span: open.to(close),
    });

    enum Suffix<'s> {
        Arguments(Vec<Expr<'s>>),
        Index(Box<Expr<'s>>),
    }
    let arguments = list(0).map(|(_, arguments, close)| (Suffix::Arguments(arguments), close));
    let index = group((symbol(Token::OpenSquare), expression.clone(), symbol(Token::CloseSquare)))
        .map(|(_, index, close)| (Suffix::Index(Box::new(index)), close));
    let name = select! { Lexeme { token: Token::Name(text), span } => Name { text, span } };
    let named = name.then(arguments.or(index).or_not()).map(|(name, suffix)| match suffix {
        None => Expr { kind: ExprKind::Name(name.text), span: name.span },
        Some((Suffix::Arguments(arguments), close)) => {
            Expr { kind: ExprKind::Call(name, arguments), span: name.span.to(close) }
        }
        Some((Suffix::Index(index), close)) => {
            Expr { kind: ExprKind::Index(name, index), span: name.span.to(close) }
        }
    });
    let field = select! { Lexeme { token: Token::Field(text), span } => Name { text, span } };
    let fields = field.repeated().at_most(2);
    let atom = choice((literal, named, bracketed)).foldl(fields, |whole: Expr<'s>, field: Name<'s>| Expr {
        span: whole.span.to(field.span),
        kind: ExprKind::Field(Box::new(whole), field),
    });
    atom.boxed()
}

/// Operands joined by any of `operators`.
fn chain<'t, 's: 't>(
    operand: impl Rule<'t, 's, Expr<'s>> + 't,
    operators: &'static [(Token<'static>, BinaryOp)],
) -> impl Rule<'t, 's, Expr<'s>> {
    let operator = chumsky::primitive::select(move |lexeme: Lexeme<'s>, _| {
        operators.iter().find(|(token, _)| *token == lexeme.token).map(|&(_, op)| op)
    });
    let links = operator.then(operand.clone()).map(|(op, operand)| Link { op, operand }).repeated().collect();
    let chain = operand.then(links).map(|(first, links): (Expr<'s>, Vec<Link<'s>>)| match links.last() {
        Some(last) => {
            Expr { span: first.span.to(last.operand.span), kind: ExprKind::Chain(Box::new(first), links) }
        }
        None => first,
    });
    chain.boxed()
}
