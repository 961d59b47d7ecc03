//! What to say about a key that a profile does not have, and whether renaming it would mend the file.

use ppart_syntax::{Code, Edit, Entry, ExprKind, Help, Name, Role, Safety, Source, Span, Tree, excerpt};

use super::{
    advice,
    keys::Keys,
    other_keys::Meaning,
    scope::{Place, Scope},
    suggest::{closest, list, normalized},
};
use crate::{
    context::Context,
    language::{EmitterKey, Key, Read, Shape},
    reporter::Reporter,
};

/// The keys that a file sets anywhere, with those that it will set once the fixes offered so far are made.
pub(super) struct TakenKeys(Vec<Option<Span>>);

impl TakenKeys {
    pub fn new(tree: &Tree<'_>) -> Self {
        let mut taken = vec![None; Key::ALL.len()];
        for entry in tree.entries.iter().filter(|entry| entry.role == Role::Key) {
            if let Some(key) = Key::written(entry.key.text) {
                taken[key as usize] = Some(entry.key.span);
            }
        }
        Self(taken)
    }

    /// An entry that a new one for `key`, at `place`, would repeat, wipe out or conflict with.
    fn rival(&self, key: Key, place: Span) -> Option<(Key, Span)> {
        let mut taken = Key::ALL.iter().filter_map(|&other| Some((other, self.0[other as usize]?)));
        taken.find(|&(other, span)| {
            let (earlier, later) = if span < place { (other, key) } else { (key, other) };
            let wipes_out = later == Key::Force && Key::FORCES.contains(&earlier);
            other == key || wipes_out || key.replaces().contains(&other) || other.replaces().contains(&key)
        })
    }
}

/// An entry whose key does not exist.
pub(super) struct UnknownKey<'c, 'a, 's> {
    pub cx: &'c mut Context<'a>,
    pub scope: &'c Scope<'s>,
    pub taken: &'c mut TakenKeys,
    pub entry: &'c Entry<'s>,
}

impl UnknownKey<'_, '_, '_> {
    pub fn report(mut self) {
        let Name { text, span } = self.entry.key;
        // Quotes and lists may be right for the key that was meant.
        let value = self.written_value();
        self.cx.out.withdraw(Code::ForeignSyntax, value);
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let help = "type it again, and save the file as UTF-8";
            return self.cx.out.report(Code::BadEncoding, span, "this is not valid UTF-8", help);
        }
        let help = match text.split_once('(').filter(|_| text.ends_with(')')) {
            _ if self.cx.out.is_full() => "".into(),
            Some((start, rest)) => {
                let head = format!("let {}({rest}", start.split_whitespace().next_back().unwrap_or("name"));
                Help::from(format!("to define a function, write `{} = …`", excerpt(&head)))
                    .replacing(Safety::Guess, head)
            }
            None => self.help(text),
        };
        self.cx.out.report(
            Code::UnknownKey,
            span,
            format!("`{}` is not a key of a profile", excerpt(text)),
            help,
        );
    }

    /// The value with any quotes that the parser has taken off it.
    fn written_value(&self) -> Span {
        let (text, Span { start, end }) = (self.cx.source.text(), self.entry.value.span);
        let is_quoted = text[..start].ends_with('"') && text[end..].starts_with('"');
        if is_quoted { Span { start: start - 1, end: end + 1 } } else { self.entry.value.span }
    }

    fn help(&mut self, text: &str) -> Help {
        let name = normalized(text);
        let keys = || Key::ALL.iter().map(|key| key.name());
        if self.scope.names.is_declared(text) && EmitterKey::named(&name).is_none() {
            return format!("to give the name a new value, write `let {} = …` again", excerpt(text)).into();
        }
        if text.contains(|character: char| character.is_alphabetic() && character > '\u{17f}') {
            return "it has a letter from another alphabet; type it again".into();
        }
        if let Some(help) = advice::for_declaration(text) {
            return help.into();
        }
        match text.split_once('.').and_then(|(whole, _)| Key::written(whole)) {
            Some(Key::Color) if name == "color_a" => return self.help_for(Meaning::Same(Key::Alpha)),
            Some(Key::Force) | None => {}
            Some(whole) => return format!("a key is set whole, as in `{} = (…)`", whole.name()).into(),
        }
        if matches!(name.as_str(), "spread_degrees" | "spread_deg") {
            return self.help_for_degrees();
        }
        let misspelt_key = || closest(text, keys()).and_then(Key::named).map(Meaning::Same);
        let misspelt_other = || closest(text, Meaning::names()).and_then(Meaning::of);
        if let Some(meaning) = Meaning::of(&name).or_else(misspelt_key).or_else(misspelt_other) {
            return self.help_for(meaning);
        }
        help_for_compound(&name)
            .unwrap_or_else(|| {
                format!("to name a value, start the line with `let`; the keys are {}", list(keys()))
            })
            .into()
    }

    fn help_for(&mut self, meaning: Meaning) -> Help {
        match meaning {
            Meaning::Same(key) => self.renaming(key, format!("did you mean `{}`?", key.name()), None),
            Meaning::Near(key, words) => self.renaming(key, words.into(), None),
            Meaning::Through(_, words) | Meaning::Absent(words) => words.into(),
            Meaning::Emitter(key) => {
                let place = match self.scope.surroundings.place {
                    Place::Inline => "move it out of the profile's `{ }`",
                    _ => "set it in an effect or a scene, in the game, or with a `ppartc` flag",
                };
                let line = format!("{} = {}", key.name(), key.example());
                format!("that is a setting of the emitter, such as `{line}`: {place}").into()
            }
        }
    }

    fn help_for_degrees(&mut self) -> Help {
        let ExprKind::Number(degrees) = self.entry.value.kind else {
            return "write `spread_radians`, which is degrees * pi / 180".into();
        };
        let radians = degrees.to_radians().to_string();
        self.renaming(Key::Spread, format!("write `spread_radians = {radians}`"), Some(radians))
    }

    /// Offers to make the entry one for `key`, perhaps with a new value, unless that would be another mistake.
    fn renaming(&mut self, key: Key, words: String, new_value: Option<String>) -> Help {
        let Entry { key: Name { span, .. }, value, .. } = self.entry;
        if let Some((rival, place)) = self.taken.rival(key, *span) {
            let line = self.cx.source.line_of(place.start);
            let clash = match rival == key {
                true => format!("line {line} sets it too, so keep one of the two"),
                false => format!("it cannot stand with the `{}` on line {line}", rival.name()),
            };
            return match words.ends_with('?') {
                true => format!("the nearest key is `{}`, but {clash}", key.name()).into(),
                false => format!("{words}, but {clash}").into(),
            };
        }
        if self.cx.options.portable && !key.is_portable() || new_value.is_none() && !self.value_suits(key) {
            return words.into();
        }
        self.taken.0[key as usize] = Some(*span);
        let title = format!("Write `{}`", key.name());
        let edits = [Edit::replace(*span, key.name())].into_iter();
        let edits = edits.chain(new_value.map(|text| Edit::replace(value.span, text)));
        Help::from(words).editing(Safety::Guess, &title, edits)
    }

    /// Reads the value again as that of `key`. It is parsed afresh too, because only some keys take text and lists.
    fn value_suits(&self, key: Key) -> bool {
        let Context { source, options, files, b, .. } = *self.cx;
        let value = match self.entry.value.kind {
            // Perro puts an inline profile's formulas and words in quotes.
            ExprKind::Text(inner)
                if self.scope.surroundings.place == Place::Inline && key.shape() != Shape::Image =>
            {
                inner
            }
            _ => &source.text()[self.written_value()],
        };
        let line = format!("{} = {value}", key.name());
        let (source, mut out) = (Source::decode(line.as_bytes()), Reporter::scratch());
        let tree = ppart_syntax::parse(&source, &mut out);
        let [entry] = &tree.entries[..] else { return false };
        let mut scope = self.scope.blank(Place::Alone);
        scope.names = self.scope.names.values_only();
        let mut cx = Context { source: &source, options, files, b, out: &mut out };
        let mut keys = Keys::new(b);
        keys.read(&mut cx, &mut scope, key, &entry.value);
        // A grid of frames needs a texture.
        if key == Key::Frames && self.taken.0[Key::Texture as usize].is_none() {
            keys.finish(&mut cx, scope.surroundings.extent);
        }
        !keys.get(key).broken && out.errors() == 0
    }
}

/// For a name that is a key and another word, such as `drag_max`.
fn help_for_compound(name: &str) -> Option<String> {
    let (first, last) = name.rsplit_once('_')?;
    let (key, other) =
        Key::named(first).map(|key| (key, last)).or_else(|| Some((Key::named(last)?, first)))?;
    let is_range =
        matches!(other, "min" | "max" | "range" | "random" | "randomness" | "variance" | "variation");
    let name = key.name();
    Some(if !is_range || key.read() == Read::Once {
        format!("the nearest key is `{name}`. {}", key.explanation())
    } else if Key::named(&format!("{name}_min")).is_some() {
        format!("for a range, set `{name}_min` and `{name}_max`")
    } else {
        format!("for a range, write `{name} = random(low, high)`")
    })
}
