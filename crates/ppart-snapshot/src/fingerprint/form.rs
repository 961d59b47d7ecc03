//! The canonical form of an expression.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    hash::Hasher,
};

use fnv::FnvHasher;
use ppart_compiler::language::Function;
use ppart_syntax::{BinaryOp, Entry, Expr, ExprKind, Role, Sign};

/// A 64-bit FNV-1a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(u64);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = FnvHasher::default();
        hasher.write(bytes);
        Self(hasher.finish())
    }

    /// Of the text `label(#…#…)`. A node holds its children's hashes and not their text, so a `let` that is read many
    /// times is still hashed once.
    pub(super) fn node(label: &str, children: impl IntoIterator<Item = Self>) -> Self {
        let children: String = children.into_iter().map(|child| child.to_string()).collect();
        Self::of(format!("{label}({children})").as_bytes())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:016x}", self.0)
    }
}

/// What an expression means, without its spelling.
#[derive(Clone, Copy)]
pub(super) struct Form {
    pub digest: Digest,
    /// Whether it reads a param or `emitter_time`. In an effect's blocks, all other values are constants.
    pub varies: bool,
}

impl Form {
    pub fn leaf(label: &str) -> Self {
        Self::node(label, &[])
    }

    pub fn node(label: &str, children: &[Self]) -> Self {
        Self {
            digest: Digest::node(label, children.iter().map(|child| child.digest)),
            varies: children.iter().any(|child| child.varies),
        }
    }

    /// Keys with their values, in the order of their names. Of a key that is repeated, the last counts.
    pub fn table<K: AsRef<str> + Ord>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        let mut sorted = BTreeMap::new();
        sorted.extend(entries);
        let keys = sorted.iter().map(|(key, value)| Self::node(&format!("key {}", key.as_ref()), &[*value]));
        Self::node("table", &keys.collect::<Vec<_>>())
    }

    fn number(value: f32) -> Self {
        Self::leaf(&format!("number {:08x}", value.to_bits()))
    }

    fn varying(self) -> Self {
        Self { varies: true, ..self }
    }
}

/// The `let`s and `param`s above some point in a file.
#[derive(Clone, Default)]
pub(super) struct Scope {
    declared: HashMap<String, Form>,
    /// Each with whether a call of it draws a random value.
    functions: HashMap<String, (Form, bool)>,
    /// How many entries so far had each name.
    occurrences: HashMap<String, u32>,
}

impl Scope {
    /// Takes in an entry unless it is a key, and says whether it did. What an import brings is given [apart](Self::import).
    pub fn declare(&mut self, entry: &Entry<'_>) -> bool {
        let name = entry.key.text;
        let form = match entry.role {
            Role::Key => return false,
            Role::Import => return true,
            Role::Let if entry.parameters.is_some() => {
                self.define(entry);
                return true;
            }
            Role::Let => self.entry(name, &entry.value),
            // The interface has its default, its range and its slot.
            Role::Param => {
                self.count(name);
                Form::leaf(&format!("param {name}")).varying()
            }
        };
        self.declared.insert(name.into(), form);
        true
    }

    /// Takes in the names of another file.
    pub fn import(&mut self, library: &Self) {
        self.declared.extend(library.declared.clone());
        self.functions.extend(library.functions.clone());
    }

    /// Takes in a function. Its parameters count by their places, and not by their names.
    fn define(&mut self, entry: &Entry<'_>) {
        let mut hidden = Vec::new();
        for (place, name) in entry.parameters.iter().flatten().enumerate() {
            hidden.push((
                name.text,
                self.declared.insert(name.text.into(), Form::leaf(&format!("parameter {place}"))),
            ));
        }
        let function = (Form::node("function", &[self.form(&entry.value)]), self.draws(&entry.value));
        for (name, earlier) in hidden.into_iter().rev() {
            self.declared.remove(name);
            self.declared.extend(earlier.map(|form| (name.into(), form)));
        }
        self.functions.insert(entry.key.text.into(), function);
    }

    /// What a `let` that has been taken in means.
    pub fn meaning(&self, entry: &Entry<'_>) -> Form {
        let function = self.functions.get(entry.key.text).filter(|_| entry.parameters.is_some());
        function.map_or_else(|| self.name(entry.key.text), |&(form, _)| form)
    }

    /// Whether an expression itself calls a function that may be random.
    fn draws(&self, expr: &Expr<'_>) -> bool {
        let mut found = false;
        expr.walk(&mut |inner| {
            if let ExprKind::Call(name, _) = &inner.kind {
                let built_in = || Function::named(name.text).is_none_or(Function::is_random);
                found |= self.functions.get(name.text).map_or_else(built_in, |&(_, draws)| draws);
            }
        });
        found
    }

    /// The whole value of the next entry.
    ///
    /// The compiler picks an entry's random stream by its name and by how many entries above it have that name. So
    /// those two count for an entry that draws, and for no other.
    pub fn entry(&mut self, name: &str, value: &Expr<'_>) -> Form {
        let occurrence = self.count(name);
        let form = self.form(value);
        if self.draws(value) { Form::node(&format!("stream {name} {occurrence}"), &[form]) } else { form }
    }

    /// Notes one more entry of this name, and returns how many there were before.
    fn count(&mut self, name: &str) -> u32 {
        let count = self.occurrences.entry(name.into()).or_default();
        *count += 1;
        *count - 1
    }

    pub fn form(&self, expr: &Expr<'_>) -> Form {
        match &expr.kind {
            ExprKind::Number(value) => Form::number(*value),
            ExprKind::Color(bytes) => {
                Form::node("tuple", &bytes.map(|byte| Form::number(f32::from(byte) / 255.0)))
            }
            ExprKind::Name(name) => self.name(name),
            ExprKind::Text(text) => Form::leaf(&format!("text {text}")),
            ExprKind::Reference(name) => Form::leaf(&format!("block {name}")),
            ExprKind::Group(inner) | ExprKind::Signed(Sign::Plus, inner) => self.form(inner),
            ExprKind::Signed(Sign::Minus, inner) => Form::node("negate", &[self.form(inner)]),
            ExprKind::Not(inner) => Form::node("not", &[self.form(inner)]),
            ExprKind::Call(name, arguments) => match self.functions.get(name.text) {
                Some(&(function, _)) => Form::node("apply", &[function, self.of_all("list", arguments)]),
                None => self.of_all(&format!("call {}", name.text), arguments),
            },
            ExprKind::Index(name, index) => {
                Form::node(&format!("index {}", name.text), &[self.form(index)]).varying()
            }
            ExprKind::Field(whole, field) => {
                Form::node(&format!("part {}", axes(field.text)), &[self.form(whole)])
            }
            ExprKind::Tuple(items) | ExprKind::BareList(items) => self.of_all("tuple", items),
            ExprKind::List(items) => self.of_all("list", items),
            ExprKind::Table(entries) => {
                Form::table(entries.iter().map(|entry| (entry.key.text, self.form(&entry.value))))
            }
            ExprKind::If(arms, last) => {
                arms.iter().rfold(self.form(last), |otherwise, [condition, value]| {
                    Form::node("if", &[self.form(condition), self.form(value), otherwise])
                })
            }
            ExprKind::Chain(first, links) => links.iter().fold(self.form(first), |left, link| {
                Form::node(symbol(link.op), &[left, self.form(&link.operand)])
            }),
            // A file that compiles has this only where the compiler does not look.
            ExprKind::Broken(_) => Form::leaf("unreadable"),
        }
    }

    fn name(&self, name: &str) -> Form {
        let input = || Form { varies: name == "emitter_time", ..Form::leaf(&format!("name {name}")) };
        self.declared.get(name).copied().unwrap_or_else(input)
    }

    fn of_all(&self, label: &str, exprs: &[Expr<'_>]) -> Form {
        // A plain loop keeps the stack shallow in an unoptimised build.
        let mut children = Vec::with_capacity(exprs.len());
        for expr in exprs {
            children.push(self.form(expr));
        }
        Form::node(label, &children)
    }
}

/// `.r` is another name for `.x`, and so on.
fn axes(field: &str) -> String {
    let axis = |letter| match letter {
        'r' => 'x',
        'g' => 'y',
        'b' => 'z',
        'a' => 'w',
        other => other,
    };
    field.chars().map(axis).collect()
}

fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::Power => "^",
        BinaryOp::Less => "<",
        BinaryOp::LessOrEqual => "<=",
        BinaryOp::Greater => ">",
        BinaryOp::GreaterOrEqual => ">=",
        BinaryOp::Equal => "==",
        BinaryOp::NotEqual => "!=",
        BinaryOp::And => "and",
        BinaryOp::Or => "or",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_gives_the_published_values_of_fnv_1a() {
        assert_eq!(Digest::of(b"").to_string(), "#cbf29ce484222325");
        assert_eq!(Digest::of(b"foobar").to_string(), "#85944171f73967e8");
    }
}
