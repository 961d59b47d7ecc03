//! A profile whose every particle is invisible all its life gives an artist nothing to go on.

use ppart_asset::Blend;
use ppart_ir::{Node, Output, Range};
use ppart_syntax::Code;

use crate::{analysis::Analysis, check::Keys, context::Context, language::Key};

pub(super) fn check(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>) {
    let output = |wanted| {
        Output::ALL
            .iter()
            .zip(analysis.roots.outputs)
            .find(|(output, _)| **output == wanted)
            .map(|(_, value)| value)
    };
    let Some(Node::Op(_, bytes)) = output(Output::Color).map(|color| analysis.graph[color]) else { return };
    let [red, green, blue, alpha] = bytes.map(|byte| analysis.range(byte));
    let is_zero = |range: &Range| range.magnitude() == 0.0;
    let is_flat = [Output::Width, Output::Height]
        .into_iter()
        .filter_map(output)
        .any(|side| is_zero(&analysis.range(side)));
    let is_dark = red.or(green).or(blue).high < 0.5
        && matches!(keys.choice(Key::Blend), Some(Blend::Add | Blend::Screen))
        && [Key::Core, Key::Emissive].iter().all(|&key| analysis.key(key).is_none());

    // The first of some keys that the file gives, and whose ranges pass a test.
    let blame = |suspects: &[Key], is_guilty: &dyn Fn(&[Range]) -> bool| {
        let guilty = suspects.iter().find(|&&key| analysis.key(key).is_some_and(|parts| is_guilty(&parts)));
        guilty.and_then(|&key| Some((key, keys.get(key).span?)))
    };
    let colors = [Key::Color, Key::ColorStart, Key::ColorEnd];
    let (culprit, fault, help) = if alpha.high < 0.5 {
        let culprit =
            blame(&[Key::Alpha], &|parts| parts[0].high < 0.002).or_else(|| blame(&colors, &|_| true));
        (culprit, "leaves every particle fully transparent", "alpha goes from 0, which is invisible, to 1")
    } else if is_flat {
        let culprit =
            blame(&[Key::Scale, Key::Width, Key::Height, Key::Size], &|parts| parts.iter().any(is_zero));
        (culprit, "leaves every particle with no size", "make it more than 0 for some of a particle's life")
    } else if is_dark {
        (blame(&colors, &|_| true), "is black, which adds no light", "brighten it, or write `blend = alpha`")
    } else {
        let culprit = blame(&[Key::Kill], &|parts| parts[0].low > 0.0);
        (culprit, "is true from the moment of birth", "write when a particle should go, such as `pos.y < 0`")
    };
    let never_ages =
        output(Output::Lifetime).is_some_and(|lifetime| analysis.range(lifetime).low == f32::INFINITY);
    let help =
        if never_ages { format!("{help}; with `lifetime = forever`, `t` stays 0") } else { help.into() };
    if let Some((key, span)) = culprit.filter(|_| !analysis.marks.may_hide) {
        cx.out.report(
            Code::NeverSeen,
            span,
            format!("`{}` {fault}, so nothing can be seen", key.name()),
            help,
        );
    }
}
