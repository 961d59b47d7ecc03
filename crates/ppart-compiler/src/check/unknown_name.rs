//! What to say about a preset or a name that does not exist, or that cannot be used where it stands.

use ppart_syntax::{Code, Help, Name, Safety, Span, excerpt};

use super::{
    advice,
    scope::{PARAMS, Place, Scope},
    suggest::{closest, list, normalized},
};
use crate::{
    context::Context,
    language::{Function, Key, Preset, Variable},
};

/// Reports the value of a `preset` that names none.
pub(crate) fn report_preset(cx: &mut Context<'_>, span: Span) {
    let names = || Preset::ALL.iter().map(|preset| preset.name());
    let text = &cx.source.text()[span];
    let by_word =
        || names().find(|name| name.split('_').any(|word| word == normalized(text).replace("disc", "disk")));
    let help = match closest(text, names()).or_else(by_word) {
        Some(name) => Help::did_you_mean(name),
        None => format!("the presets are {}", list(names())).into(),
    };
    cx.out.report(Code::UnknownPreset, span, format!("`{}` is not a preset", excerpt(text)), help);
}

/// How an expression uses a name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Usage {
    Read,
    Called,
    Indexed,
    /// The expression did not parse, so it could be any of those.
    Unclear,
}

/// Reports a name that does not exist, or that exists and cannot be used this way.
pub(crate) fn report(cx: &mut Context<'_>, scope: &mut Scope<'_>, name: Name<'_>, usage: Usage) {
    let Name { text, span } = name;
    let (code, message, help) = if is_value(scope, text) {
        let help: String = match text {
            "rand" => "write `rand` alone for 0..1, or `random(low, high)`".into(),
            _ => format!("write `{0}` alone, `{0}.x` for a part, or `{0} * (…)` to multiply", excerpt(text)),
        };
        (
            Code::WrongArguments,
            format!("`{}` is a value, so it takes no brackets", excerpt(text)),
            Help::from(help),
        )
    } else if let Some(id) = scope.names.function(text) {
        let help = format!("write `{}`", excerpt(&scope.shelf.definitions.get(id).signature()));
        (Code::WrongArguments, format!("`{}` is a function", excerpt(text)), help.into())
    } else if let Some(later) = scope.names.first_declaration(text) {
        let message =
            format!("`{}` is not known until after line {}", excerpt(text), cx.source.line_of(later.start));
        (Code::UnknownName, message, "a `let` or a `param` names a value only for the lines below it".into())
    } else if let Some(function) = Function::named(text) {
        (
            Code::WrongArguments,
            format!("`{text}` is a function"),
            format!("write `{}`", function.signature()).into(),
        )
    } else if text == PARAMS {
        (
            Code::WrongArguments,
            "`params` needs an index in square brackets".into(),
            "write `params[0]` for the first".into(),
        )
    } else if let Some(first) = scope.recovery.earlier_misspelling(text).filter(|_| usage == Usage::Read) {
        return cx.out.recurs(Code::UnknownName, first, span);
    } else if scope.recovery.is_excused(text) || usage == Usage::Unclear && lacks_bracket(scope, text) {
        return;
    } else if text.starts_with('$') {
        let help = "a `$name` is set at the top of the file, and is a whole value of an emitter; to calculate with one, use `let`";
        (Code::UnknownName, format!("`{}` stands for nothing here", excerpt(text)), help.into())
    } else if matches!(normalized(text).as_str(), "nan" | "inf" | "infinity") {
        (
            Code::BadNumber,
            format!("`{}` is not a number that a profile can use", excerpt(text)),
            "write a finite number, such as `1`; a `lifetime` or a `repeat` can be `forever`".into(),
        )
    } else {
        let kind = if usage == Usage::Called { "function" } else { "name" };
        (
            Code::UnknownName,
            format!("unknown {kind} `{}`", excerpt(text)),
            if cx.out.is_full() { "".into() } else { help_for_name(scope, name, usage) },
        )
    };
    if usage != Usage::Unclear || code != Code::WrongArguments {
        cx.out.report(code, span, message, help);
    }
}

/// Whether a name is a function and its first argument, as in `random0, 1)`.
fn lacks_bracket(scope: &Scope<'_>, text: &str) -> bool {
    Function::ALL
        .iter()
        .filter_map(|function| text.strip_prefix(function.name()))
        .any(|rest| rest.parse::<u32>().is_ok() || is_value(scope, rest) || Function::named(rest).is_some())
}

fn is_value(scope: &Scope<'_>, text: &str) -> bool {
    scope.names.is_declared(text) || Variable::named(text).is_some()
}

fn help_for_name(scope: &mut Scope<'_>, Name { text, span }: Name<'_>, usage: Usage) -> Help {
    let defined = scope.names.sorted_functions();
    let functions = || defined.iter().copied().chain(Function::ALL.iter().map(|function| function.name()));
    let declared = scope.names.sorted();
    let in_effect = !scope.surroundings.place.has_particle();
    let is_input = |variable: &&Variable| {
        !in_effect || matches!(variable, Variable::Pi | Variable::Tau | Variable::EmitterTime)
    };
    let inputs = || Variable::ALL.iter().filter(is_input).map(|variable| variable.name());
    let variables = || declared.iter().copied().chain(inputs());
    if matches!(text.len(), 6 | 8) && text.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Help::from(format!("for a colour, write `#{text}`"))
            .replacing(Safety::Guess, format!("#{text}"));
    }
    if let Some((first, rest)) = text.split_once(' ') {
        let rest = rest.trim();
        if Function::named(first).is_some() {
            return Help::write(Safety::Guess, &format!("{first}({rest})"));
        } else if Variable::named(first).is_some() && Variable::named(&normalized(text)).is_none() {
            return format!("to multiply, write `{first} * {}`; a comment starts with `#`", excerpt(rest))
                .into();
        }
    }
    // In `Math.sin` the last word is the name, and in `dir.x` both are.
    let last_word = text.rsplit(['.', ':']).next().unwrap_or(text);
    let name = normalized(last_word);
    if let Some((whole, member)) = text.split_once('.').filter(|(whole, _)| is_value(scope, whole))
        && let Some(advice) = advice::for_member(&excerpt(whole), member)
    {
        return advice.into();
    }
    if let Some((whole, part @ ("x" | "y" | "z"))) = text.rsplit_once('_')
        && Variable::named(whole).is_some_and(|vector| vector.parts() == 3 && !in_effect)
    {
        return Help::write(Safety::Guess, &format!("{whole}.{part}"));
    }
    if in_effect && name == "time" {
        return Help::did_you_mean("emitter_time");
    }
    if let Some(known) = advice::renamed_name(&name) {
        return Help::did_you_mean(known);
    }
    // `Color(…)` builds a colour, but `color` alone is an attempt to read the key.
    let reads_color = usage == Usage::Read && text == Key::Color.name();
    if let Some(advice) = advice::for_name(&name).filter(|_| !reads_color) {
        return match advice::renamed_function(&name).filter(|_| usage == Usage::Called) {
            Some(function) => Help::from(advice).replacing(Safety::Guess, function),
            None => advice.into(),
        };
    }
    if let Some(index) = name.strip_prefix("param").map(|rest| rest.trim_start_matches(['s', '_']))
        && index.parse::<u32>().is_ok()
    {
        return Help::write(Safety::Guess, &format!("params[{index}]"));
    }
    let candidates = || {
        let functions = functions().filter(move |_| usage != Usage::Read);
        functions.chain(variables().filter(move |_| usage != Usage::Called)).chain([PARAMS])
    };
    let likeliest = closest(last_word, candidates()).or_else(|| closest(text, candidates()));
    if usage == Usage::Read && likeliest.is_some_and(|known| scope.names.is_declared(known)) {
        scope.recovery.note_misspelling(text, span);
    }
    match likeliest {
        Some(known) if known.eq_ignore_ascii_case(text) => {
            Help::from(format!("names in expressions are lower case: write `{known}`")).replacing(Safety::Guess, known)
        }
        _ if Key::written(text).is_some() && !in_effect => {
            "an expression cannot read a key; name the value with `let`, and use that in both".into()
        }
        _ if scope.names.last_import.is_some_and(|import| import.start > span.start) => {
            "an `import` brings names only to the lines below it, so move that to the top".into()
        }
        Some(known) => Help::did_you_mean(known),
        None if usage == Usage::Called => format!("the functions are {}", list(functions())).into(),
        None if scope.surroundings.place == Place::Scene => {
            "a scene has no `param`s or `let`s: write the number itself, or move the emitter to a `.peffect` file".into()
        }
        None if in_effect => format!(
            "declare it at the top of the file, as in `param {} = 1`; an emitter cannot read its profile's names", excerpt(text)).into(),
        None if scope.surroundings.place == Place::Trigger => {
            format!("a trigger reads the parent's `let`s and `param`s, and its inputs: {}", list(inputs())).into()
        }
        None => format!("the inputs are {} and `params[i]`", list(inputs())).into(),
    }
}
