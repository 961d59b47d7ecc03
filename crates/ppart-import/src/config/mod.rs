//! A configuration as types, in the engine's own units. Reading warns of whatever that engine ignores or crashes on.

mod animation;
mod color;
mod emitter;
mod flight;
mod particle;
mod place;
mod value;
mod zone;

use std::{collections::HashMap, rc::Rc};

use ppart_syntax::excerpt;

pub(crate) use self::{
    animation::{Animation, Cell, Costume, MAX_FRAMES, Replay},
    color::{ELEMENTS, Paint},
    emitter::{Emitter, Layer, Pixels, Well},
    flight::{Flight, Target},
    particle::Particle,
    place::{Coordinate, Place},
    value::{Channel, Control, Range},
    zone::Zone,
};
use crate::{
    json::{Fields, Kind, Node},
    remark::{At, Result},
};

/// The most emitters in a file.
const MAX_EMITTERS: usize = 256;

/// Everything in a file that plays.
pub(crate) struct Sequence {
    pub at: At,
    pub emitters: Vec<Emitter>,
    /// The ability's own colour, if it says.
    pub element: Option<[u8; 3]>,
}

/// What the emitters of one configuration have in common.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub delay: f64,
    pub finish: Option<f64>,
    pub layer: Option<Layer>,
}

impl Sequence {
    pub fn read(root: &Node<'_>) -> Result<Self> {
        let mut sequence = Self { at: root.at.clone(), emitters: Vec::new(), element: None };
        let configurations = match root.kind() {
            Kind::Object if root.entries()?.iter().any(|(key, _)| key == "particles_sequence") => {
                root.fields(|ability| sequence.read_ability(ability))?
            }
            Kind::Object | Kind::List => root.one_or_more(MAX_EMITTERS)?,
            _ => return Err(root.expected("a particle configuration or an ability")),
        };
        for configuration in configurations {
            configuration.fields(|fields| sequence.read_configuration(fields, &configuration))?;
        }
        if sequence.emitters.is_empty() {
            return Err(sequence.at.error("there is no emitter to import"));
        }
        Ok(sequence)
    }

    fn read_ability<'a>(&mut self, ability: &mut Fields<'a>) -> Result<Vec<Node<'a>>> {
        let list = ability.required("particles_sequence", |list| Ok(list.clone()))?;
        self.element = ability.optional("element", |element| element.word(&ELEMENTS))?;
        self.at = list.at.clone();
        ability.take_rest().for_each(|node| node.warn("this is not about particles, so it is left out"));
        list.list(MAX_EMITTERS)
    }

    fn read_configuration(&mut self, fields: &mut Fields<'_>, node: &Node<'_>) -> Result<()> {
        let emitters = fields.required("emitters", |list| list.list(MAX_EMITTERS))?;
        let mut library = Library { data: Shelf::of(fields, "data")?, zones: Shelf::of(fields, "zones")? };
        let groups = [("lower", Layer::Behind), ("middle", Layer::Between), ("over", Layer::Over)];
        let window = Window {
            delay: fields.optional("emission_delay", |delay| delay.at_least(0.0))?.unwrap_or(0.0),
            finish: fields.optional("emission_finish", |finish| finish.at_least(0.0))?,
            layer: fields.optional("group_type", |group| group.word(&groups))?,
        };
        if window.finish.is_none() {
            node.warn("`emission_finish` is missing, so nothing cuts these emitters short");
        }
        for emitter in emitters {
            if self.emitters.len() == MAX_EMITTERS {
                return Err(emitter.at.error(format!("the limit is {MAX_EMITTERS} emitters in a file")));
            }
            self.emitters.push(Emitter::read(&emitter, window, &mut library)?);
        }
        library.data.warn_of_unused();
        library.zones.warn_of_unused();
        Ok(())
    }
}

/// What the emitters of one configuration can name.
struct Library<'a> {
    data: Shelf<'a, Rc<Particle>>,
    zones: Shelf<'a, Zone>,
}

/// Named things, each of which is read when it is first used.
struct Shelf<'a, T> {
    key: &'static str,
    written: Vec<(String, Node<'a>)>,
    read: HashMap<String, T>,
}

impl<'a, T: Clone> Shelf<'a, T> {
    fn of(fields: &mut Fields<'a>, key: &'static str) -> Result<Self> {
        Ok(Self {
            key,
            written: fields.optional(key, Node::entries)?.unwrap_or_default(),
            read: HashMap::new(),
        })
    }

    fn get(&mut self, reference: &Node<'_>, read: impl FnOnce(&Node<'a>) -> Result<T>) -> Result<T> {
        let name = reference.text()?;
        if let Some(known) = self.read.get(&name) {
            return Ok(known.clone());
        }
        let Some((_, node)) = self.written.iter().find(|(key, _)| *key == name) else {
            return Err(reference.at.error(format!("`{}` has no `{}`", self.key, excerpt(&name))));
        };
        let value = read(node)?;
        self.read.insert(name, value.clone());
        Ok(value)
    }

    fn warn_of_unused(&self) {
        let unused = self.written.iter().filter(|(name, _)| !self.read.contains_key(name));
        unused.for_each(|(_, node)| node.warn("no emitter uses this, so it is left out"));
    }
}
