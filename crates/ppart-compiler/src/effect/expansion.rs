//! Makes a node of each named block, and of each block of an included scene every time that it is included.

use std::collections::HashMap;

use ppart_syntax::{Code, Expr, ExprKind, Help, MAX_NESTING, excerpt};

use super::{
    document::Document,
    includes::Includes,
    nodes::{Node, Origin},
};
use crate::reporter::Reporter;

/// The most nodes that included scenes may add.
const MAX_INCLUDED_NODES: usize = 250_000;

/// A `root_of` that can be followed.
#[derive(Clone, Copy)]
struct Include {
    file: usize,
    /// Which of that file's blocks is its root.
    root: usize,
}

/// What a file holds, with all that it includes.
#[derive(Clone, Copy)]
struct Summary {
    has_emitters: bool,
    /// The longest chain of `root_of`s that starts in it.
    depth: usize,
}

struct Expander<'e, 'a, 's> {
    documents: &'e [Document<'a, 's>],
    includes: &'e Includes,
    out: &'e mut Reporter,
    /// By file and block.
    valid: HashMap<(usize, usize), Include>,
    summaries: Vec<Option<Summary>>,
    nodes: Vec<Node>,
    order: Vec<usize>,
}

/// Returns the nodes, and their indices with each included scene's directly after the node that includes it.
pub(super) fn expand(
    documents: &[Document<'_, '_>],
    includes: &Includes,
    out: &mut Reporter,
) -> (Vec<Node>, Vec<usize>) {
    let mut expander = Expander {
        documents,
        includes,
        out,
        valid: HashMap::new(),
        summaries: vec![None; documents.len()],
        nodes: Vec::new(),
        order: Vec::new(),
    };
    expander.summarize(0, &mut Vec::new());
    let (blocks, origin) = (&documents[0].blocks, Origin::default());
    expander.nodes.extend((0..blocks.len()).map(|block| Node::new(origin, block, None)));
    for (node, block) in blocks.iter().enumerate() {
        if expander.visit(node).is_none() {
            let message = format!("the included scenes add more than {MAX_INCLUDED_NODES} blocks");
            let (span, help) =
                (block.root_of.map_or(block.name.span, |path| path.span), "include fewer copies");
            expander.out.of(documents[0].file.id).report(Code::TooComplex, span, message, help);
            return (Vec::new(), Vec::new());
        }
    }
    (expander.nodes, expander.order)
}

impl<'a, 's> Expander<'_, 'a, 's> {
    /// Checks each `root_of` of a file, once however often it is included. `including` has the files that led to it.
    fn summarize(&mut self, file: usize, including: &mut Vec<usize>) -> Summary {
        if let Some(summary) = self.summaries[file] {
            return summary;
        }
        let mut summary = Summary { has_emitters: false, depth: 0 };
        including.push(file);
        for (index, block) in self.documents[file].blocks.iter().enumerate() {
            summary.has_emitters |= block.emitter.is_some();
            if let Some((include, inner)) = block.root_of.and_then(|path| self.follow(file, path, including))
            {
                self.valid.insert((file, index), include);
                summary.has_emitters |= inner.has_emitters;
                summary.depth = summary.depth.max(inner.depth + 1);
            }
        }
        including.pop();
        self.summaries[file] = Some(summary);
        summary
    }

    fn follow(
        &mut self,
        file: usize,
        path: &'a Expr<'s>,
        including: &mut Vec<usize>,
    ) -> Option<(Include, Summary)> {
        let mut refuse = |code, message: String, help: Help| {
            self.out.of(self.documents[file].file.id).report(code, path.span, message, help);
            None
        };
        let written = match self.documents[file].aliases.resolve(path).kind {
            ExprKind::Text(written) => written,
            ExprKind::Broken(_) => return None,
            _ => {
                let help = "write something like `root_of = \"res://torch.scn\"`";
                return refuse(Code::WrongType, "`root_of` takes a path in quotes".into(), help.into());
            }
        };
        let target = match self.includes.target(file, written)? {
            Ok(target) => target,
            Err(refusal) => return refuse(refusal.code, refusal.message, refusal.help),
        };
        if including.contains(&target) {
            let message = format!("`{}` would include itself for ever", excerpt(written));
            return refuse(Code::Cycle, message, "delete one `root_of` of the circle".into());
        }
        if including.len() + self.summaries[target].map_or(0, |known| known.depth) > MAX_NESTING {
            let message = format!("scenes include each other more than {MAX_NESTING} deep");
            return refuse(Code::TooDeep, message, "include it from a scene nearer the top".into());
        }
        let Some(root) = self.documents[target].root() else {
            // A file that cannot be parsed has been reported already.
            if !self.out.has_errors_in(self.documents[target].file.id) {
                let message = format!("`{}` has no `$root` that names one of its blocks", excerpt(written));
                let help = "start that scene with a line such as `$root = @Name`";
                self.out.of(self.documents[file].file.id).report(Code::MissingKey, path.span, message, help);
            }
            return None;
        };
        Some((Include { file: target, root }, self.summarize(target, including)))
    }

    /// Adds what a node includes. It fails once there are too many nodes.
    fn visit(&mut self, host: usize) -> Option<()> {
        self.order.push(host);
        let Node { origin, block, .. } = self.nodes[host];
        let Some(&Include { file, root }) = self.valid.get(&(origin.file, block)) else { return Some(()) };
        // Of a scene without emitters, only the root matters: the host may have emitters below it.
        let has_emitters = self.summaries[file].is_some_and(|summary| summary.has_emitters);
        let blocks = if has_emitters { 0..self.documents[file].blocks.len() } else { root..root + 1 };
        let first = self.nodes.len();
        if first + blocks.len() > self.documents[0].blocks.len() + MAX_INCLUDED_NODES {
            return None;
        }
        let (origin, base) = (Origin { file, first_node: first }, first + root - blocks.start);
        self.nodes.extend(blocks.map(|block| Node::new(origin, block, Some(host))));
        self.nodes[host].base = Some(base);
        self.nodes[base].is_base = true;
        (first..self.nodes.len()).try_for_each(|node| self.visit(node))
    }
}
