//! JSON values that know their path and their place. Each level is parsed only when it is asked for, so no depth of
//! nesting can overflow the stack.

use std::{collections::HashMap, fmt};

use ppart_syntax::{Source, excerpt};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::remark::{At, Located, Log, Result, Unplaced};

/// No number may be larger, so that none overflows an `f32` once it is per second squared.
const LARGEST: f64 = 1e9;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Null,
    Bool,
    Number,
    Text,
    List,
    Object,
}

#[derive(Clone)]
pub(crate) struct Node<'a> {
    text: &'a str,
    pub at: At,
    pub log: &'a Log,
}

impl<'a> Node<'a> {
    pub fn root(source: &'a Source<'_>, log: &'a Log) -> Result<Self> {
        let file = Self { text: source.text(), at: At::default(), log };
        if source.too_large {
            return Err(file.at.error("the file is over the limit of 1 MiB"));
        } else if let Some(offset) = file.text.find('\0') {
            let cause =
                "the file has zero bytes in it: it is binary, UTF-32, or UTF-16 without a byte-order mark";
            return Err(At { offset, ..At::default() }.error(format!("{cause}; save it as UTF-8")));
        } else if source.malformed {
            let at = At { offset: file.text.find('\u{fffd}').unwrap_or(0), ..At::default() };
            return Err(at.error("this is not UTF-8; save the file as UTF-8"));
        }
        let value = serde_json::from_str(file.text).map_err(|error| not_json(file.text, &error))?;
        Ok(file.child(value, String::new()))
    }

    fn child(&self, value: &'a RawValue, path: String) -> Self {
        let offset = self.at.offset + (value.get().as_ptr().addr() - self.text.as_ptr().addr());
        Self { text: value.get(), at: At { offset, path: path.into() }, log: self.log }
    }

    pub fn kind(&self) -> Kind {
        match self.text.as_bytes().first() {
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::List,
            Some(b'"') => Kind::Text,
            Some(b't' | b'f') => Kind::Bool,
            Some(b'n') => Kind::Null,
            _ => Kind::Number,
        }
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.log.warn(&self.at, message);
    }

    pub fn expected(&self, wanted: &str) -> Unplaced {
        let found = match self.kind() {
            Kind::Object => "an object".into(),
            Kind::List => "a list".into(),
            _ => format!("`{}`", excerpt(self.text)),
        };
        self.at.error(format!("expected {wanted}, but found {found}"))
    }

    fn parse<T: Deserialize<'a>>(&self, kind: Kind, wanted: &str) -> Result<T> {
        if self.kind() != kind {
            return Err(self.expected(wanted));
        }
        serde_json::from_str(self.text).map_err(|error| self.at.error(without_place(&error)))
    }

    pub fn number(&self) -> Result<f64> {
        let number: f64 = self.parse(Kind::Number, "a number")?;
        if number.abs() > LARGEST { Err(self.expected("a number within ±1e9")) } else { Ok(number) }
    }

    /// A number, which is raised with a warning if it is too low.
    pub fn at_least(&self, least: f64) -> Result<f64> {
        let number = self.number()?;
        if number < least {
            self.warn(format!("this is below {least}, so it is raised to that"));
        }
        Ok(number.max(least))
    }

    pub fn bool(&self) -> Result<bool> {
        self.parse(Kind::Bool, "`true` or `false`")
    }

    pub fn text(&self) -> Result<String> {
        self.parse(Kind::Text, "text in quotes")
    }

    /// What one of some words stands for, in any letter case.
    pub fn word<T: Copy>(&self, words: &[(&str, T)]) -> Result<T> {
        let text = self.text().unwrap_or_default();
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&text));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let words: Vec<String> = words.iter().map(|(word, _)| format!("\"{word}\"")).collect();
            self.expected(&format!("one of {}", words.join(", ")))
        })
    }

    pub fn located<T>(&self, value: T) -> Located<T> {
        Located { value, at: self.at.clone() }
    }

    pub fn list(&self, most: usize) -> Result<Vec<Self>> {
        let items: Vec<&RawValue> = self.parse(Kind::List, "a list")?;
        if items.len() > most {
            return Err(self.at.error(format!("this has {} items, and the limit is {most}", items.len())));
        }
        let item = |(index, value)| self.child(value, format!("{}[{index}]", self.at.path));
        Ok(items.into_iter().enumerate().map(item).collect())
    }

    /// A list's items, or a lone value as the only item.
    pub fn one_or_more(&self, most: usize) -> Result<Vec<Self>> {
        if self.kind() == Kind::List { self.list(most) } else { Ok(vec![self.clone()]) }
    }

    /// An object's keys in file order. As in JavaScript, a repeated key has its last value. A `null` is no value.
    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        let Entries(written) = self.parse(Kind::Object, "an object")?;
        let (mut entries, mut places) = (Vec::<(String, Self)>::new(), HashMap::new());
        for (key, value) in written {
            let node = self.child(value, path_to(&self.at.path, &key));
            let place = *places.entry(key.clone()).or_insert(entries.len());
            match entries.get_mut(place) {
                Some((_, earlier)) => {
                    std::mem::replace(earlier, node).warn("a later value replaces this one")
                }
                None => entries.push((key, node)),
            }
        }
        for (_, null) in entries.extract_if(.., |(_, node)| node.kind() == Kind::Null) {
            null.warn("`null` is read as if the key were not there");
        }
        Ok(entries)
    }

    /// Reads an object, and warns of each key that `read` does not ask for.
    pub fn fields<T>(&self, read: impl FnOnce(&mut Fields<'a>) -> Result<T>) -> Result<T> {
        let mut fields = Fields { at: self.at.clone(), left: self.entries()?, asked: Vec::new() };
        let value = read(&mut fields)?;
        for (key, node) in &fields.left {
            let similar = (!self.log.is_full()).then(|| fields.asked_like(key)).flatten();
            let hint = similar.map(|known| format!("; did you mean `{known}`?")).unwrap_or_default();
            node.warn(format!("the importer does not know this key, so it is left out{hint}"));
        }
        Ok(value)
    }
}

/// The keys of an object that have not been read yet.
pub(crate) struct Fields<'a> {
    pub at: At,
    left: Vec<(String, Node<'a>)>,
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn take(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.asked.push(key);
        let index = self.left.iter().position(|(found, _)| found == key)?;
        Some(self.left.remove(index).1)
    }

    pub fn take_rest(&mut self) -> impl Iterator<Item = Node<'a>> {
        self.left.drain(..).map(|(_, node)| node)
    }

    pub fn optional<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Node<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.take(key).as_ref().map(read).transpose()
    }

    pub fn required<T>(&mut self, key: &'static str, read: impl FnOnce(&Node<'a>) -> Result<T>) -> Result<T> {
        self.optional(key, read)?.ok_or_else(|| self.at.error(format!("`{key}` is missing")))
    }

    pub fn number_or(&mut self, key: &'static str, default: f64) -> Result<f64> {
        Ok(self.optional(key, Node::number)?.unwrap_or(default))
    }

    /// Where a key is, if it is `true`.
    pub fn flag(&mut self, key: &'static str) -> Result<Option<At>> {
        Ok(self.optional(key, |node| Ok(node.bool()?.then(|| node.at.clone())))?.flatten())
    }

    /// Leaves keys out, with a warning that says why.
    pub fn pass_over(&mut self, keys: &[&'static str], reason: &str) {
        for node in keys.iter().filter_map(|key| self.take(key)) {
            node.warn(format!("{reason}, so it is left out"));
        }
    }

    fn asked_like(&self, key: &str) -> Option<&'static str> {
        ppart_compiler::closest(&excerpt(key), self.asked.iter().copied())
    }
}

fn path_to(parent: &str, key: &str) -> String {
    let shown = excerpt(key);
    match !key.is_empty() && shown.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        true if parent.is_empty() => shown.into(),
        true => format!("{parent}.{shown}"),
        false => format!("{parent}[{shown:?}]"),
    }
}

fn not_json(text: &str, error: &serde_json::Error) -> Unplaced {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let (before, rest) = text.split_at(offset);
    let is_unseen = |character: &char| {
        !character.is_ascii_whitespace() && (character.is_whitespace() || character.is_control())
            || matches!(character, '\u{200b}' | '\u{feff}')
    };
    if let Some(unseen) = rest.chars().next().filter(is_unseen).map(u32::from) {
        let cause =
            format!("U+{unseen:04X} is a non-breaking space or another invisible character; delete it");
        return At { offset, ..At::default() }.error(format!("this is not JSON: {cause}"));
    }
    let cause = match rest.lines().next().unwrap_or_default().trim() {
        found if found.starts_with(['“', '”', '„', '‘', '’']) => {
            "this quote is curly; write a straight `\"`".into()
        }
        found if found.starts_with([']', '}']) && before.trim_end().ends_with(',') => {
            format!("no comma may come before `{}`", &found[..1])
        }
        found if found.is_empty() || error.is_eof() => without_place(error),
        found => format!("{} at `{}`", without_place(error), excerpt(found)),
    };
    At { offset, ..At::default() }.error(format!("this is not JSON: {cause}"))
}

fn without_place(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
}

/// An object's keys in order and with any repeats, which a map would lose.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
