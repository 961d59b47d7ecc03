//! A `curve` or a `gradient` whose stops are all written out.

use ppart_compiler::language::Function;
use ppart_ide::spellings;
use ppart_syntax::{Edit, Expr, ExprKind, Mark, Span, line_break_at, scan};

use super::{
    Color, Number,
    number::{spell, to_three_places},
    section::deletion,
};

/// A longer one is shown as a formula, since its stops could not be told apart.
const MAX_STOPS: usize = 64;

#[derive(Clone, Debug)]
pub struct Curve {
    /// At least two, from left to right, and all numbers or all colours.
    pub stops: Vec<Stop>,
}

#[derive(Clone, Debug)]
pub struct Stop {
    span: Span,
    pub place: Number,
    pub value: StopValue,
}

#[derive(Clone, Debug)]
pub enum StopValue {
    Number(Number),
    Color(Color),
}

impl StopValue {
    /// A number is the first part.
    pub fn parts(&self) -> [f32; 4] {
        match self {
            Self::Number(number) => [number.value, 0.0, 0.0, 0.0],
            Self::Color(color) => color.rgba.map(|byte| f32::from(byte) / 255.0),
        }
    }
}

impl Curve {
    pub(super) fn of(function: Function, points: &[Expr<'_>], text: &str) -> Option<Self> {
        let stop = |point: &Expr<'_>| {
            let ExprKind::Tuple(pair) = &point.kind else { return None };
            let [place, value] = &pair[..] else { return None };
            let value = match function {
                Function::Gradient => StopValue::Color(Color::of(value, text, true, true)?),
                _ => StopValue::Number(Number::plain(value)?),
            };
            Some(Stop { span: point.span, place: Number::plain(place)?, value })
        };
        if !matches!(function, Function::Curve | Function::Gradient)
            || !(2..=MAX_STOPS).contains(&points.len())
        {
            return None;
        }
        let mut stops: Vec<Stop> = points.iter().map(stop).collect::<Option<_>>()?;
        // A stop cannot pass its neighbours, because the compiler wants them in order.
        for index in 1..stops.len() {
            stops[index].place.limits.floor = Some(stops[index - 1].place.value);
            stops[index - 1].place.limits.ceiling = Some(stops[index].place.value);
        }
        stops.is_sorted_by_key(|stop| stop.place.value).then_some(Self { stops })
    }

    /// From its first stop to its last.
    pub fn span(&self) -> Span {
        self.stops[0].span.to(self.stops[self.stops.len() - 1].span)
    }

    pub fn is_gradient(&self) -> bool {
        matches!(self.stops[0].value, StopValue::Color(_))
    }

    /// The index that a new stop at this place would have.
    pub fn index_at(&self, place: f32) -> usize {
        self.stops.partition_point(|stop| stop.place.value <= place)
    }

    pub fn value_at(&self, place: f32) -> [f32; 4] {
        let index = self.index_at(place);
        let (from, to) = (&self.stops[index.saturating_sub(1)], &self.stops[index.min(self.stops.len() - 1)]);
        let width = to.place.value - from.place.value;
        let weight = if width > 0.0 { (place - from.place.value) / width } else { 0.0 };
        let (from, to) = (from.value.parts(), to.value.parts());
        std::array::from_fn(|part| from[part] + (to[part] - from[part]) * weight)
    }

    /// Adds a stop, laid out as its neighbours are. Without a `number`, it has the value that is there already.
    pub fn add(&self, text: &str, place: f32, number: Option<f32>) -> Edit {
        let (index, there) = (self.index_at(place), self.value_at(place));
        let model = &self.stops[index.min(self.stops.len() - 1)];
        let value = match &model.value {
            StopValue::Number(_) => spell(number.unwrap_or(to_three_places(there[0]))),
            StopValue::Color(color) => spellings(&text[color.span], there, true).take(1).collect(),
        };
        let is_stacked = text[self.stops[0].span.end..self.stops[1].span.start].contains('\n');
        let gap = if is_stacked { line_break_at(text, model.span.start) } else { " ".into() };
        let stop = format!("({}, {value})", spell(place));
        if index < self.stops.len() {
            Edit::insert(model.span.start, format!("{stop},{gap}"))
        } else {
            Edit::insert(model.span.end, format!(",{gap}{stop}"))
        }
    }

    /// Takes out a stop and one comma, but no comment. The last two stops stay.
    pub fn remove(&self, text: &str, index: usize) -> Vec<Edit> {
        let Some(stop) = self.stops.get(index).filter(|_| self.stops.len() > 2) else { return Vec::new() };
        let is_last = index + 1 == self.stops.len();
        let left = index - usize::from(is_last);
        let gap = Span { start: self.stops[left].span.end, end: self.stops[left + 1].span.start };
        let marks = scan(&text[gap], false);
        if marks.iter().all(|(mark, _)| *mark != Mark::Comment) {
            return vec![Edit::replace(if is_last { gap.to(stop.span) } else { stop.span.to(gap) }, "")];
        }
        let comma = marks.iter().find(|(mark, _)| *mark == Mark::Sign(','));
        let comma = comma.map(|(_, at)| Edit::replace((gap.start + at.start..gap.start + at.end).into(), ""));
        // A comma after the last stop goes with it, and then the one before is left to trail.
        let own = deletion(text, stop.span);
        let has_comma = text[own.span].trim_end().ends_with(',');
        [own].into_iter().chain(comma.filter(|_| !has_comma)).collect()
    }
}
