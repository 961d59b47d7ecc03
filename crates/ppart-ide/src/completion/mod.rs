//! What can be typed at the cursor.

mod item;
mod site;
mod visible;

use std::{collections::HashSet, rc::Rc};

use ppart::files::FileKind;
use ppart_compiler::language::{EmitterKey, Function, Key, NESTED_KEYS, Preset, Shape, Variable};
use ppart_syntax::{Role, Span};

pub use self::item::{Completion, CompletionKind};
pub(crate) use self::visible::signature_of;
use self::{
    site::{Expected, Holder, Level, Site},
    visible::declared,
};
use crate::{
    Document, Workspace, hover,
    index::{Index, Node},
    vocabulary::{
        self, BuiltIn, COLLIDERS, DECLARATION_WORDS, EFFECT_BLOCK, EMITTER_BLOCKS, FILE, NODE_BLOCKS,
        NODE_KEYS, OPERATOR_WORDS, PARENT, TARGET,
    },
};

/// What can be typed at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// What has been typed so far, which a chosen item replaces.
    pub replaced: Span,
    /// The items in the order to show them. The editor filters them by what has been typed.
    pub items: Vec<Completion>,
}

/// What can be typed at `offset`, or `None` where anything can, such as in a comment, a number or a new name.
pub fn complete(workspace: &Workspace, document: &Document, offset: usize) -> Option<Completions> {
    if document.is_too_large() {
        return None;
    }
    let site = Site::find(document.text(), !document.is_profile(), document.boundary(offset))?;
    let completer = Completer { workspace, document, site };
    let mut items = completer.items();
    // The first item of a name hides the rest, as a `let` hides an input. Functions have names of their own.
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert((item.label.clone(), item.kind == CompletionKind::Function)));
    Some(Completions { replaced: completer.replaced(), items })
}

type Items = Vec<Completion>;

struct Completer<'a> {
    workspace: &'a Workspace,
    document: &'a Document,
    site: Site<'a>,
}

fn plain(labels: &[&str], kind: CompletionKind) -> Items {
    labels.iter().map(|&label| Completion::new(label, kind)).collect()
}

/// An item for each row of one of the compiler's tables.
fn documented<T: Copy>(table: &[T], word: fn(T) -> BuiltIn, kind: CompletionKind) -> Items {
    table.iter().map(|&row| Completion::built_in(word(row), kind)).collect()
}

impl Completer<'_> {
    fn items(&self) -> Items {
        match self.site.expected {
            Expected::Key => self.keys(),
            Expected::Value => self.values(),
            Expected::Part(whole) => self.parts(whole),
            Expected::Reference => self.blocks(""),
            Expected::Path => self.paths().unwrap_or_default(),
            Expected::OpeningTag | Expected::ClosingTag => self.tags(),
        }
    }

    /// The text that an item takes the place of. Of a path, that is only the last part.
    fn replaced(&self) -> Span {
        let typed = self.site.typed;
        let folder = self.document.text()[typed].rfind(['/', '\\']).map_or(0, |slash| slash + 1);
        Span { start: typed.start + folder, ..typed }
    }

    fn keys(&self) -> Items {
        let declarations = || plain(&DECLARATION_WORDS, CompletionKind::Keyword);
        let emitter_keys = |keys| documented(keys, BuiltIn::EmitterKey, CompletionKind::Key);
        match self.site.level().holder {
            Holder::Profile => {
                [documented(Key::ALL, BuiltIn::Key, CompletionKind::Key), declarations()].concat()
            }
            Holder::Top => [declarations(), emitter_keys(&[EmitterKey::MaxParticles])].concat(),
            Holder::Named => plain(&[PARENT], CompletionKind::Key),
            Holder::Emitter => emitter_keys(EmitterKey::ALL),
            Holder::Nested => plain(&NESTED_KEYS.map(|(name, _)| name), CompletionKind::Key),
            Holder::Node => plain(&NODE_KEYS, CompletionKind::Key),
            Holder::Table(key) => plain(&vocabulary::fields_of(key), CompletionKind::Key),
            Holder::Params => {
                let nodes = self.nodes();
                let target = match self.site.trigger() {
                    Some(trigger) => nodes.iter().find(|node| Some(&*node.name) == trigger.target),
                    None => self.own(&nodes),
                };
                let profile = target.and_then(|node| node.profile.as_ref().or(node.nested.as_ref()));
                declared(
                    profile.iter().flat_map(|profile| profile.params.values()).map(|param| &**param),
                    CompletionKind::Key,
                )
            }
            Holder::Unknown => Vec::new(),
        }
    }

    fn values(&self) -> Items {
        let level = self.site.level();
        let key = level.key().unwrap_or_default();
        match (level.holder, Key::written(key).map(Key::shape), EmitterKey::named(key)) {
            (Holder::Profile, Some(Shape::Preset), _) => {
                documented(Preset::ALL, BuiltIn::Preset, CompletionKind::Choice)
            }
            (Holder::Profile, Some(Shape::Word(words)), _) => plain(words, CompletionKind::Choice),
            (Holder::Profile, Some(Shape::Mesh), _) => {
                plain(&ppart_asset::Mesh::SHAPES, CompletionKind::Choice)
            }
            (Holder::Profile, Some(Shape::Source), _) => [
                self.quoted_files(),
                plain(&["game"], CompletionKind::Choice),
                plain(&ppart_asset::Mesh::SHAPES, CompletionKind::Choice),
            ]
            .concat(),
            (Holder::Profile, Some(Shape::Image), _) | (Holder::Emitter, _, Some(EmitterKey::Profile)) => {
                self.quoted_files()
            }
            (Holder::Nested, ..) if key == FILE => self.quoted_files(),
            (Holder::Emitter, _, Some(EmitterKey::Collide)) => plain(&["world"], CompletionKind::Choice)
                .into_iter()
                .chain(COLLIDERS.iter().map(Completion::collider))
                .chain(self.names())
                .collect(),

            (Holder::Profile, Some(Shape::Colliders), _) => {
                COLLIDERS.iter().map(Completion::collider).chain(self.names()).collect()
            }
            (Holder::Emitter, _, Some(key)) => vocabulary::words_of(key)
                .map_or_else(|| self.names(), |words| plain(words, CompletionKind::Choice)),
            (Holder::Named, ..) if key == PARENT => self.blocks("@"),
            (Holder::Table(_), ..) if key == TARGET => self.blocks("@"),
            (Holder::Unknown, ..) => Vec::new(),
            _ => self.names(),
        }
    }

    fn quoted_files(&self) -> Items {
        let files = self.paths().into_iter().flatten().filter(|item| item.kind == CompletionKind::File);
        files.map(|item| Completion { text: format!("\"{}\"", item.label), ..item }).collect()
    }

    /// The level whose `let`s and `param`s the cursor can see, outside a trigger's `params`.
    fn scope(&self) -> &Level<'_> {
        Some(self.site.level()).filter(|level| level.holder == Holder::Profile).unwrap_or(&self.site.file)
    }

    /// What a formula can read and call.
    fn names(&self) -> Items {
        let mut items = Vec::new();
        if self.site.trigger().is_some() {
            let nodes = self.nodes();
            let parent = self.own(&nodes).and_then(|node| node.profile.as_ref());
            items = declared(
                parent.iter().flat_map(|profile| profile.declarations()).map(|name| &**name),
                CompletionKind::Declared,
            );
        }
        items.extend(visible::names(self.workspace, self.document, &self.site));
        let level = self.site.level();
        let has_particle = level.holder == Holder::Profile || self.site.trigger().is_some();
        let is_readable = |variable: &Variable| match variable {
            _ if has_particle => true,
            Variable::EmitterTime => {
                matches!(level.holder, Holder::Node | Holder::Top)
                    || level.key() == Some(EmitterKey::SpawnRate.name())
            }
            _ => variable.rate() == ppart_ir::Rate::Constant,
        };
        let variables: Vec<_> = Variable::ALL.iter().copied().filter(is_readable).collect();
        let functions: Vec<_> =
            Function::ALL.iter().copied().filter(|function| has_particle || !function.is_random()).collect();
        items.extend(documented(&variables, BuiltIn::Variable, CompletionKind::Input));
        items.extend(documented(&functions, BuiltIn::Function, CompletionKind::Function));
        items.extend(plain(&OPERATOR_WORDS, CompletionKind::Keyword));
        items
    }

    /// The parts of the vector at `whole`, or all four if its type is not known.
    fn parts(&self, whole: Span) -> Items {
        let name = &self.document.text()[whole];
        let count = match self.scope().declared.iter().rfind(|head| head.key == name) {
            Some(head) => hover::insight_at(self.workspace, self.document, head.span.start)
                .map(|value| value.parts.len()),
            None => Variable::named(name).map(Variable::parts),
        };
        let count = count.map_or(4, |count| if count == 1 { 0 } else { count });
        ["xyzw", "rgba"]
            .iter()
            .flat_map(|parts| parts.chars().take(count))
            .map(|part| Completion::new(part, CompletionKind::Part))
            .collect()
    }

    /// The effect's blocks. The entry that is being typed is blanked, since an open `{` would swallow the next lines.
    fn nodes(&self) -> Vec<Node> {
        let mut text = self.document.text().to_owned();
        let cursor = self.site.typed.end;
        if let Some(head) = self.site.file.head {
            let end = text[cursor..].find(['\r', '\n']).map_or(text.len(), |length| cursor + length);
            text.replace_range(head.span.start..end, &" ".repeat(end - head.span.start));
        }
        Index::of(self.workspace, &Rc::new(self.document.with_contents(text))).nodes
    }

    /// The block that holds the cursor.
    fn own<'n>(&self, nodes: &'n [Node]) -> Option<&'n Node> {
        nodes.iter().rfind(|node| node.start < self.site.typed.start)
    }

    /// The other blocks, or for a trigger those with an emitter.
    fn blocks(&self, prefix: &str) -> Items {
        let nodes = self.nodes();
        let needs_emitter = self.site.level().key() == Some(TARGET);
        let fitting = nodes.iter().filter(|node| node.profile.is_some() || !needs_emitter);
        let others = fitting.filter(|node| self.site.blocks.first() != Some(&&*node.name));
        others.map(|node| Completion::new(format!("{prefix}{}", node.name), CompletionKind::Block)).collect()
    }

    fn tags(&self) -> Items {
        let (names, open): (Vec<String>, _) = match (self.site.expected, self.site.blocks.last()) {
            (_, None) => return Vec::new(),
            (Expected::ClosingTag, Some(&open)) => (Vec::new(), open.into()),
            (_, Some(&open)) => {
                let kinds = match EMITTER_BLOCKS.iter().position(|&kind| kind == open) {
                    Some(dimension) => vec![NODE_BLOCKS[dimension]],
                    None if NODE_BLOCKS.contains(&open) => Vec::new(),
                    None if open == EFFECT_BLOCK => NODE_BLOCKS.into(),
                    None => [&EMITTER_BLOCKS[..], &NODE_BLOCKS, &[EFFECT_BLOCK]].concat(),
                };
                (kinds.into_iter().map(String::from).collect(), format!("/{open}"))
            }
        };
        let end = if self.document.text()[self.site.typed.end..].starts_with(']') { "" } else { "]" };
        let tag = |name: String| Completion {
            text: format!("{name}{end}"),
            ..Completion::new(name, CompletionKind::Tag)
        };
        names.into_iter().chain([open]).map(tag).collect()
    }

    /// The folders, and the files of the kind that the key takes, in the folder that has been typed.
    fn paths(&self) -> Option<Items> {
        let level = self.site.level();
        let (role, key) = (level.head?.role, level.key().unwrap_or_default());
        let before = self.document.text()[..self.site.typed.start].trim_end_matches(['"', ' ']);
        let wanted: &[FileKind] = match (level.holder, Key::written(key).map(Key::shape)) {
            _ if role == Role::Import => &[FileKind::Profile],
            (Holder::Profile, Some(Shape::Image | Shape::Frames)) => &[FileKind::Image],
            (Holder::Profile, Some(Shape::Mesh)) => &[FileKind::Mesh],
            (Holder::Profile, Some(Shape::Source)) => &[FileKind::Image, FileKind::Mesh],
            // Elsewhere in a profile, only `image` takes a path.
            (Holder::Profile, _) if before.ends_with("image(") => &[FileKind::Image],
            (Holder::Emitter, _) if key == EmitterKey::Profile.name() => &[FileKind::Profile],
            (Holder::Nested, _) if key == FILE => &[FileKind::Effect],
            _ => return None,
        };
        let typed_folder = &self.document.text()[self.site.typed.start..self.replaced().start];
        let folder = self.workspace.resolve(typed_folder, self.document.path())?;
        let items = self.workspace.entries(&folder).into_iter().filter_map(|entry| {
            let name = entry.path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
            if entry.is_folder {
                return Some(Completion::new(format!("{name}/"), CompletionKind::Folder));
            }
            wanted
                .iter()
                .any(|kind| kind.matches(&entry.path))
                .then(|| Completion::new(name, CompletionKind::File))
        });
        Some(items.collect())
    }
}
