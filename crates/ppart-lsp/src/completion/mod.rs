//! What can be typed at the cursor.

mod site;

use std::{collections::HashSet, rc::Rc};

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as ItemKind, CompletionItemTextEdit, TextDocumentPositionParams,
};
use ppart_compiler::language::{EmitterKey, Function, Key, Preset, Shape, Variable};
use ppart_syntax::{Edit, Span};

use self::site::{Frame, Holder, Site, Want};
use crate::{
    Answer,
    document::Document,
    hover,
    index::{Declaration, Index, Node},
    paths,
    vocabulary::{self, BuiltIn, EMITTER_BLOCKS, NODE_BLOCKS, NODE_KEYS, PARENT, TARGET},
    workspace::Workspace,
};

type Items = Vec<CompletionItem>;

struct Completer<'a> {
    workspace: &'a Workspace,
    document: &'a Document,
    site: Site<'a>,
}

pub fn complete(workspace: &Workspace, place: TextDocumentPositionParams) -> Answer<Items> {
    let (document, cursor) = workspace.locate(&place)?;
    let source = document.source();
    let site = (!source.too_large).then(|| Site::find(source.text(), document.dialect.is_some(), cursor));
    let Some(site) = site.flatten() else { return Ok(Vec::new()) };
    let completer = Completer { workspace, document, site };
    let (mut items, mut seen) = (completer.items(), HashSet::new());
    // The first of a name hides the rest, as a `let` hides an input.
    items.retain(|item| seen.insert((item.label.clone(), item.kind == Some(ItemKind::Function))));
    let replaced = completer.replaced();
    for (rank, item) in items.iter_mut().enumerate() {
        let edit = Edit::replace(replaced, item.insert_text.take().unwrap_or_else(|| item.label.clone()));
        item.text_edit = Some(CompletionItemTextEdit::TextEdit(document.edit(&edit)));
        item.kind = item.kind.map(|kind| workspace.client().completion_kind(kind));
        item.sort_text = Some(format!("{rank:06}"));
    }
    Ok(items)
}

fn item(label: impl Into<String>, kind: ItemKind) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), ..Default::default() }
}

fn plain(labels: &[&str], kind: ItemKind) -> Items {
    labels.iter().map(|&label| item(label, kind)).collect()
}

fn declared<'a>(declarations: impl Iterator<Item = &'a Rc<Declaration>>, kind: ItemKind) -> Items {
    let mut declarations: Vec<_> = declarations.collect();
    declarations.sort_by_key(|declaration| declaration.ordinal);
    let items = declarations.into_iter().map(|declaration| CompletionItem {
        detail: Some(ppart_syntax::excerpt(&declaration.document.text()[declaration.extent]).into()),
        ..item(declaration.name(), kind)
    });
    items.collect()
}

impl Completer<'_> {
    fn items(&self) -> Items {
        match self.site.want {
            Want::Key => self.keys(),
            Want::Value => self.values(),
            Want::Part(whole) => self.parts(whole),
            Want::Reference => self.blocks(""),
            Want::Path => self.paths().unwrap_or_default(),
            Want::OpeningTag | Want::ClosingTag => self.tags(),
        }
    }

    fn documented<T: Copy>(&self, table: &[T], word: fn(T) -> BuiltIn, kind: ItemKind) -> Items {
        let format = self.workspace.client().completion_format;
        let words = table.iter().map(|&row| word(row));
        let items = words.map(|word| CompletionItem {
            detail: Some(word.usage()).filter(|usage| usage != word.name()),
            documentation: Some(format.documentation(word.explanation())),
            ..item(word.name(), kind)
        });
        items.collect()
    }

    /// The text that an item takes the place of. Of a path, that is only the last part.
    fn replaced(&self) -> Span {
        let typed = self.site.typed;
        let folder = self.document.text()[typed].rfind(['/', '\\']).map_or(0, |slash| slash + 1);
        Span { start: typed.start + folder, ..typed }
    }

    fn keys(&self) -> Items {
        let declarations = || plain(&["let", "param"], ItemKind::Keyword);
        let emitter_keys = |keys| self.documented(keys, BuiltIn::EmitterKey, ItemKind::Property);
        match self.site.frame().holder {
            Holder::Profile => {
                [self.documented(Key::ALL, BuiltIn::Key, ItemKind::Property), declarations()].concat()
            }
            Holder::Top => [declarations(), emitter_keys(&[EmitterKey::MaxParticles])].concat(),
            Holder::Named => plain(&[PARENT], ItemKind::Property),
            Holder::Emitter => emitter_keys(EmitterKey::ALL),
            Holder::Node => plain(&NODE_KEYS, ItemKind::Property),
            Holder::Table(key) => plain(&vocabulary::fields_of(key), ItemKind::Property),
            Holder::Params => {
                let nodes = self.nodes();
                let target = match self.site.trigger() {
                    Some(trigger) => nodes.iter().find(|node| Some(&*node.name) == trigger.target),
                    None => self.own(&nodes),
                };
                let profile = target.and_then(|node| node.profile.as_ref());
                declared(profile.iter().flat_map(|profile| profile.params.values()), ItemKind::Property)
            }
            Holder::Unknown => Vec::new(),
        }
    }

    fn values(&self) -> Items {
        let frame = self.site.frame();
        let key = frame.key().unwrap_or_default();
        match (frame.holder, Key::written(key).map(Key::shape), EmitterKey::named(key)) {
            (Holder::Profile, Some(Shape::Preset), _) => {
                self.documented(Preset::ALL, BuiltIn::Preset, ItemKind::EnumMember)
            }
            (Holder::Profile, Some(Shape::Word(words)), _) => plain(words, ItemKind::EnumMember),
            (Holder::Profile, Some(Shape::Image), _) | (Holder::Emitter, _, Some(EmitterKey::Profile)) => {
                let files =
                    self.paths().into_iter().flatten().filter(|item| item.kind == Some(ItemKind::File));
                files
                    .map(|item| CompletionItem { insert_text: Some(format!("\"{}\"", item.label)), ..item })
                    .collect()
            }
            (Holder::Profile, Some(Shape::Colliders), _) => {
                [plain(&["plane"], ItemKind::Function), self.names()].concat()
            }
            (Holder::Emitter, _, Some(key)) => vocabulary::words_of(key)
                .map_or_else(|| self.names(), |words| plain(words, ItemKind::EnumMember)),
            (Holder::Named, ..) if key == PARENT => self.blocks("@"),
            (Holder::Table(_), ..) if key == TARGET => self.blocks("@"),
            (Holder::Unknown, ..) => Vec::new(),
            _ => self.names(),
        }
    }

    /// The frame whose `let`s and `param`s the cursor can see, outside a trigger's `params`.
    fn scope(&self) -> &Frame<'_> {
        Some(self.site.frame()).filter(|frame| frame.holder == Holder::Profile).unwrap_or(&self.site.file)
    }

    /// What a formula can read and call.
    fn names(&self) -> Items {
        let mut items: Items = if self.site.trigger().is_some() {
            let nodes = self.nodes();
            let parent = self.own(&nodes).and_then(|node| node.profile.as_ref());
            declared(parent.iter().flat_map(|profile| profile.visible.values()), ItemKind::Variable)
        } else {
            self.scope().declared.iter().rev().map(|head| item(head.key, ItemKind::Variable)).collect()
        };
        let frame = self.site.frame();
        let has_particle = frame.holder == Holder::Profile || self.site.trigger().is_some();
        let is_readable = |variable: &Variable| match variable {
            _ if has_particle => true,
            Variable::EmitterTime => matches!(frame.holder, Holder::Node | Holder::Top),
            _ => variable.rate() == ppart_ir::Rate::Constant,
        };
        let variables: Vec<_> = Variable::ALL.iter().copied().filter(is_readable).collect();
        let functions: Vec<_> =
            Function::ALL.iter().copied().filter(|function| has_particle || !function.is_random()).collect();
        items.extend(self.documented(&variables, BuiltIn::Variable, ItemKind::Constant));
        items.extend(self.documented(&functions, BuiltIn::Function, ItemKind::Function));
        items.extend(plain(&["if", "then", "else", "and", "or", "not"], ItemKind::Keyword));
        items
    }

    /// As many as the vector has, where that can be told.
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
            .map(|part| item(part, ItemKind::Field))
            .collect()
    }

    /// The effect's blocks. The entry that is being typed is blanked, since an open `{` would swallow the next lines.
    fn nodes(&self) -> Vec<Node> {
        let (mut text, cursor) = (self.document.text().to_owned(), self.site.typed.end);
        if let Some(head) = self.site.file.head {
            let end = text[cursor..].find(['\r', '\n']).map_or(text.len(), |length| cursor + length);
            text.replace_range(head.span.start..end, &" ".repeat(end - head.span.start));
        }
        Index::of(self.workspace, &Rc::new(self.document.with_contents(text))).nodes
    }

    fn own<'n>(&self, nodes: &'n [Node]) -> Option<&'n Node> {
        nodes.iter().rfind(|node| node.start < self.site.typed.start)
    }

    /// The other blocks, or for a trigger those with an emitter.
    fn blocks(&self, prefix: &str) -> Items {
        let (nodes, needs_emitter) = (self.nodes(), self.site.frame().key() == Some(TARGET));
        let fitting = nodes.iter().filter(|node| node.profile.is_some() || !needs_emitter);
        let others = fitting.filter(|node| self.site.blocks.first() != Some(&&*node.name));
        others.map(|node| item(format!("{prefix}{}", node.name), ItemKind::Reference)).collect()
    }

    fn tags(&self) -> Items {
        let (names, open): (Vec<String>, _) = match (self.site.want, self.site.blocks.last()) {
            (_, None) => return Vec::new(),
            (Want::ClosingTag, Some(&open)) => (Vec::new(), open.into()),
            (_, Some(&open)) => {
                let kinds = match EMITTER_BLOCKS.iter().position(|&kind| kind == open) {
                    Some(dimension) => vec![NODE_BLOCKS[dimension]],
                    None if NODE_BLOCKS.contains(&open) => Vec::new(),
                    None => [EMITTER_BLOCKS, NODE_BLOCKS].concat(),
                };
                (kinds.into_iter().map(String::from).collect(), format!("/{open}"))
            }
        };
        let end = if self.document.text()[self.site.typed.end..].starts_with(']') { "" } else { "]" };
        let tag = |name: String| CompletionItem {
            insert_text: Some(format!("{name}{end}")),
            ..item(name, ItemKind::Class)
        };
        names.into_iter().chain([open]).map(tag).collect()
    }

    /// The folders, and the files of the kind that the key takes, in the folder that has been typed.
    fn paths(&self) -> Option<Items> {
        let (frame, typed) = (self.site.frame(), self.site.typed);
        let key = frame.key()?;
        let extensions: &[&str] = match (frame.holder, Key::written(key).map(Key::shape)) {
            (Holder::Profile, Some(Shape::Image | Shape::Frames)) => &["png", "jpg", "jpeg"],
            (Holder::Emitter, _) if key == EmitterKey::Profile.name() => &["ppart"],
            _ => return None,
        };
        let folder =
            paths::resolve(&self.document.text()[typed.start..self.replaced().start], &self.document.path)?;
        let items = paths::listing(&folder).into_iter().filter_map(|path| {
            let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
            if path.is_dir() {
                return Some(item(format!("{name}/"), ItemKind::Folder));
            }
            extensions
                .iter()
                .any(|extension| paths::has_extension(&path, extension))
                .then(|| item(name, ItemKind::File))
        });
        Some(items.collect())
    }
}
