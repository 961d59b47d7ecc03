//! Adds, copies, moves, links and deletes the named blocks of an effect.

use ppart_compiler::language::EmitterKey;
use ppart_ide::vocabulary::{PARENT, TARGET, is_trigger};
use ppart_syntax::{Block, Edit, Expr, ExprKind, Mark, Span, scan};

use super::{Change, EmitterOutline, Outline, Template, section::deletion};

/// The keys that give an emitter births of its own, or that a sub-emitter has no use for.
const OWN_BIRTHS: [&str; 6] = ["spawn_rate", "spawn_per_distance", "burst", "looping", "duration", "prewarm"];

/// A place where one block names another: a trigger, or a `parent`.
pub(super) struct Link {
    pub from: String,
    pub to: String,
    pub is_trigger: bool,
    /// The whole entry, and the one item of its value.
    entry: Span,
    item: Span,
}

impl Link {
    /// All that start in a named block.
    pub fn in_block(named: &Block<'_>, emitter: Option<&Block<'_>>) -> Vec<Self> {
        let name_in = |value: &Expr<'_>| match value.kind {
            ExprKind::Reference(name) | ExprKind::Name(name) | ExprKind::Text(name) => Some(name.to_owned()),
            _ => None,
        };
        let mut links = Vec::new();
        for entry in named.entries.iter().chain(emitter.iter().flat_map(|block| &block.entries)) {
            let is_trigger = EmitterKey::named(entry.key.text).is_some_and(is_trigger);
            for item in entry.value.items() {
                let to = match &item.kind {
                    ExprKind::Table(fields) if is_trigger => fields
                        .iter()
                        .rfind(|field| field.key.text == TARGET)
                        .and_then(|field| name_in(&field.value)),
                    _ => name_in(item).filter(|_| entry.key.text == PARENT),
                };
                let (from, entry) = (named.name.text.into(), entry.key.span.to(entry.value.span));
                links.extend(to.map(|to| Self { from, to, is_trigger, entry, item: item.span }));
            }
        }
        links
    }
}

/// From the comments just above each block to the end of its closing tag's line. One that is never closed has none.
pub(super) fn extents(text: &str, blocks: &[Block<'_>]) -> Vec<Option<Span>> {
    let closing: Vec<Span> = scan(text, true)
        .into_iter()
        .filter(|(mark, _)| *mark == Mark::ClosingTag)
        .map(|(_, span)| span)
        .collect();
    let extent = |(index, block): (usize, &Block<'_>)| {
        let next = blocks.get(index + 1).map_or(text.len(), |next| next.name.span.start);
        let last = *closing[..closing.partition_point(|tag| tag.start < next)].last()?;
        let end = last.end
            + text[last.end..]
                .find(']')
                .filter(|_| last.start >= block.name.span.start && text[last] == *block.name.text)?
            + 1;
        let rest = text[end..].lines().next().unwrap_or_default();
        let mut start = text[..block.name.span.start].rfind('[')?;
        // The comment on a file's first line is about all of it.
        while let Some((before, line)) =
            text[..start].strip_suffix('\n').and_then(|above| above.rsplit_once('\n'))
            && is_comment(line)
        {
            start = before.len() + 1;
        }
        Some(Span { start, end: if is_comment(rest) { end + rest.len() } else { end } })
    };
    blocks.iter().enumerate().map(extent).collect()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#') || line.trim_start().starts_with("//")
}

impl Outline {
    /// `wish`, with a number after it if a block has that name.
    pub fn free_block_name(&self, wish: &str) -> String {
        let stem = wish.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        [wish.into()]
            .into_iter()
            .chain(numbered)
            .find(|name| !self.block_names.contains(name))
            .unwrap_or_default()
    }

    /// Adds a block after the last, and gives its name too.
    pub fn add_emitter(&self, template: &Template, is_flat: bool) -> (String, Change) {
        let (name, end) = (self.free_block_name(template.name), self.text.trim_end().len());
        let gap = if end == 0 { "" } else { "\n\n" };
        let edit =
            Edit::replace((end..self.text.len()).into(), format!("{gap}{}", template.block(&name, is_flat)));
        (name, Change::from(edit).wanting(template.wants))
    }

    /// Puts a copy just below a block, and gives its name too. A sub-emitter's copy has the same causes.
    pub fn duplicate(&self, emitter: &EmitterOutline) -> Option<(String, Change)> {
        let (name, extent) = (self.free_block_name(&emitter.name), emitter.extent?);
        let after_name = &self.text[emitter.span.end..extent.end];
        let closing = after_name.rfind(&format!("{}]", emitter.name))?;
        let copy = [
            &self.text[extent.start..emitter.span.start],
            &name,
            &after_name[..closing],
            &name,
            &after_name[closing + emitter.name.len()..],
        ]
        .concat();
        let mut edits = vec![Edit::insert(extent.end, format!("\n\n{copy}"))];
        for link in self.links.iter().filter(|link| link.is_trigger && link.to == emitter.name) {
            edits.push(self.beside(
                link,
                &self.text.as_str()[link.item].replacen(&format!("@{}", link.to), &format!("@{name}"), 1),
            ));
        }
        Some((name, edits.into()))
    }

    /// Puts another trigger after one, in a list.
    fn beside(&self, link: &Link, trigger: &str) -> Edit {
        if link.item.end == link.entry.end {
            Edit::replace(link.item, format!("[{}, {trigger}]", &self.text.as_str()[link.item]))
        } else {
            Edit::insert(link.item.end, format!(", {trigger}"))
        }
    }

    /// Takes out a block, and whatever names it. An effect keeps its last one.
    pub fn delete(&self, emitter: &EmitterOutline) -> Option<Change> {
        let Span { start, end } = emitter.extent.filter(|_| self.emitters.len() > 1)?;
        let after = self.text[end..].trim_start();
        let block = if after.is_empty() {
            self.text[..start].trim_end().len()..end
        } else {
            start..self.text.len() - after.len()
        };
        let mut edits = vec![Edit::replace(block.into(), "")];
        for link in self.links.iter().filter(|link| link.to == emitter.name && link.from != emitter.name) {
            let has_others = self.links.iter().any(|other| other.entry == link.entry && other.to != link.to);
            edits.push(deletion(&self.text, if has_others { link.item } else { link.entry }));
        }
        Some(edits.into())
    }

    /// Has two blocks change places. A later one is drawn on top.
    pub fn swap(&self, one: &EmitterOutline, other: &EmitterOutline) -> Option<Change> {
        let (one, other) = one.extent.zip(other.extent)?;
        Some(
            vec![
                Edit::replace(one, &self.text.as_str()[other]),
                Edit::replace(other, &self.text.as_str()[one]),
            ]
            .into(),
        )
    }

    pub fn is_triggered(&self, name: &str) -> bool {
        self.links.iter().any(|link| link.is_trigger && link.to == name)
    }

    /// Whether one emitter is another, or makes its births through any chain of triggers.
    fn leads_to(&self, from: &str, to: &str) -> bool {
        let mut reached = vec![from];
        while let Some(link) = self
            .links
            .iter()
            .find(|link| link.is_trigger && reached.contains(&&*link.from) && !reached.contains(&&*link.to))
        {
            reached.push(&link.to);
        }
        reached.contains(&to)
    }

    /// Makes `child` a sub-emitter of `parent`, in place of any births and any position of its own. There is no such link in a circle.
    pub fn link(&self, parent: &EmitterOutline, cause: EmitterKey, child: &EmitterOutline) -> Option<Change> {
        if parent.is_nested()
            || child.is_nested()
            || parent.is_flat != child.is_flat
            || self.leads_to(&child.name, &parent.name)
        {
            return None;
        }
        let amount = if cause == EmitterKey::WhileAlive { "rate = 10" } else { "count = 1" };
        let trigger = format!("{{ emitter = @{}, {amount} }}", child.name);
        let row = parent.keys.row(cause.name());
        let mut entries = Vec::new();
        let profile_collides = parent.inline_profile().is_none_or(|profile| profile.has("collide"));
        if cause == EmitterKey::OnCollide && !profile_collides && !parent.keys.has("collide") {
            entries.push(format!("collide = {}", super::starters::floor(parent.is_flat)));
        }
        let mut edits = Vec::new();
        match self.links.iter().rfind(|link| row.is_some_and(|row| row.span == link.entry)) {
            Some(last) => edits.push(self.beside(last, &trigger)),
            None => entries.push(format!("{} = {trigger}", cause.name())),
        }
        edits.extend((!entries.is_empty()).then(|| parent.keys.add(&self.text, &entries.join("\n"))));
        let position = child.placement.as_ref().and_then(|node| node.row("position"));
        let unwanted = OWN_BIRTHS.iter().filter_map(|key| child.keys.row(key)).chain(position);
        edits.extend(unwanted.filter_map(|row| row.remove(&self.text)));
        Some(edits.into())
    }
}
