//! The types of the language, and the mistakes that show up as a wrong number of parts.

use ppart_ir::Value;
use ppart_syntax::{Code, Edit, Expr, Help, Safety, Span};

use crate::context::Context;
pub(crate) use crate::library::Parts;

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
    // `4,8` may be a range or a pair. Only a leading zero, or a space after each other comma, rules that out.
    let spaced = list.windows(2).filter(|pair| pair[0].span.end + 1 < pair[1].span.start).count();
    let is_sure = match list.len() {
        2 => text[first].starts_with("0,"),
        items => spaced > 0 && spaced + numbers.len() + 1 == items,
    };
    let may_be_thousands = |&span: &Span| {
        !text[span].starts_with("0,") && text[span].rsplit(',').next().is_some_and(|end| end.len() == 3)
    };
    let help = Help::from(help).editing(
        Safety::safe_if(is_sure && !numbers.iter().any(may_be_thousands)),
        "Write decimal points",
        numbers.iter().map(|&span| Edit::replace(span, text[span].replace(',', "."))),
    );
    cx.out.report(Code::BadNumber, first.to(last), "decimals take a point, not a comma", help);
    true
}

/// For a tuple without its brackets.
pub(super) fn help_for_bare_list(cx: &Context<'_>, span: Span) -> Help {
    // Brackets would make a valid vector of `0, -9,8`.
    let is_decimal =
        |three: &[u8]| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit();
    let safety = Safety::safe_if(!cx.source.text()[span].as_bytes().windows(3).any(is_decimal));
    Help::from(format!("write `({})`", cx.quote(span))).editing(
        safety,
        "Put it in brackets",
        Edit::wrap("(", span, ")"),
    )
}
