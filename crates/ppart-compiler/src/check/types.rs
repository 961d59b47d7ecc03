//! The types of the language, and the mistakes that show up as a wrong number of parts.

use ppart_ir::Value;
use ppart_syntax::{Code, Expr, Span};

use crate::context::Context;

/// A number, or a vector of up to four. The IR knows only the parts.
pub(crate) type Parts = Vec<Value>;

/// A checked value.
#[derive(Clone, Debug)]
pub(crate) enum Typed {
    Numbers(Parts),
    Bool(Value),
}

impl Typed {
    pub fn values(&self) -> &[Value] {
        match self {
            Self::Numbers(parts) => parts,
            Self::Bool(truth) => std::slice::from_ref(truth),
        }
    }
}

pub(crate) const MAX_PARTS: usize = 4;

/// A type as a message names it.
pub(crate) fn describe(parts: usize) -> String {
    if parts == 1 { "one number".into() } else { format!("{parts} numbers") }
}

/// Reports decimal commas, if reading some of a list's commas as points gives a count that `fits`.
pub(crate) fn report_decimal_commas(
    cx: &mut Context<'_>,
    list: &[Expr<'_>],
    fits: impl Fn(usize) -> bool,
) -> bool {
    let text = cx.source.text();
    let mut numbers: Vec<Span> = Vec::new();
    for pair in list.windows(2) {
        let (left, right) = (&text[pair[0].span], &text[pair[1].span]);
        let whole = left.trim_end_matches(|character: char| character.is_ascii_digit());
        let fraction = right.trim_start_matches(|character: char| character.is_ascii_digit());
        let number: Span = (pair[0].span.start + whole.len()..pair[1].span.end - fraction.len()).into();
        let is_number = pair[0].span.end + 1 == pair[1].span.start
            && whole.len() < left.len()
            && fraction.len() < right.len()
            && !whole.ends_with(|character: char| character == '.' || character.is_alphabetic())
            && !fraction.starts_with('.');
        if is_number && numbers.last().is_none_or(|last| last.end <= number.start) {
            numbers.push(number);
        }
    }
    let (Some(&first), Some(&last)) = (numbers.first(), numbers.last()) else { return false };
    if !fits(list.len() - numbers.len()) {
        return false;
    }
    let fixed: Vec<String> = numbers
        .iter()
        .take(MAX_PARTS)
        .map(|&span| format!("`{}`", cx.quote(span).replace(',', ".")))
        .collect();
    let mut help = format!("write {}", fixed.join(", "));
    if text[first].split_once(',').is_some_and(|(whole, fraction)| fraction.len() == 3 && whole != "0") {
        help += &format!(", or `{}` if the comma marks thousands", cx.quote(first).replace(',', ""));
    }
    cx.out.report(Code::BadNumber, first.to(last), "decimals take a point, not a comma", help);
    true
}
