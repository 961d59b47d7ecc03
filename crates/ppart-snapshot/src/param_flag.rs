//! The argument of `--param`, and the lists of numbers that other flags take.

use ppart::{Backend, Compiler, Diagnostic, ParamValue, Severity};

const EXAMPLES: &str = "write a value such as 2.4, (1,0,0), #ff8800 or deg(90)";

/// Numbers with commas between them.
#[derive(Clone, Default)]
pub struct Numbers(pub Vec<f32>);

pub fn numbers(list: &str) -> Result<Numbers, String> {
    let number = |text: &str| {
        let finite = text.trim().parse().ok().filter(|number: &f32| number.is_finite());
        finite.ok_or_else(|| format!("{text:?} is not a finite number; write a list such as 1,-0.5,2"))
    };
    list.split_terminator(',').map(number).collect::<Result<_, _>>().map(Numbers)
}

/// Reads `NAME=VALUE`. The value is a list of numbers, or anything that a file could give a `param` as its default.
pub fn named_param(text: &str) -> Result<(String, ParamValue), String> {
    let (name, value) = text.split_once('=').ok_or("write a name and a value, such as lift=2.4")?;
    let (name, value) = (name.trim(), value.trim());
    if name.is_empty() {
        return Err("the name is missing; write one before the `=`, as in lift=2.4".into());
    } else if value.is_empty() {
        return Err(format!("the value is missing; {EXAMPLES}"));
    }
    let parts = match numbers(value.trim_start_matches('(').trim_end_matches(')')) {
        Ok(Numbers(parts)) => parts,
        Err(_) => constant(value)?,
    };
    let value = ParamValue::from_slice(&parts)
        .ok_or_else(|| format!("a param has from one to four numbers, but this has {}", parts.len()))?;
    Ok((name.into(), value))
}

/// Has the compiler work out a value.
fn constant(text: &str) -> Result<Vec<f32>, String> {
    // After any of these, the compiler would read something other than one value.
    if text.contains(['\n', '\r', ';']) || text.contains("..") {
        return Err(format!("this is more than one value; {EXAMPLES}"));
    }
    let compiler = Compiler::new().backend(Backend::Reference);
    match compiler.compile("--param", format!("param value = {text}")) {
        Ok(profile) => Ok(profile.params().iter().flat_map(|param| param.default.clone()).collect()),
        Err(ppart::Error::Invalid(report)) => {
            let first = report.diagnostics().iter().find(|found| found.severity == Severity::Error);
            Err(first.map_or_else(|| report.to_string(), complaint))
        }
        Err(error) => Err(error.to_string()),
    }
}

/// A diagnostic without the help that only suits a file, such as a list of a particle's inputs.
fn complaint(found: &Diagnostic) -> String {
    match found.code {
        "not-constant" => format!("the value must be a constant; {EXAMPLES}"),
        "unknown-name" | "bad-entry" if found.fix().is_none() => format!("{}; {EXAMPLES}", found.message),
        _ => format!("{}; {}", found.message, found.help),
    }
}
