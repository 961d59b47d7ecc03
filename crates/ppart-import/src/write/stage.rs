//! The effect's own params, and places in terms of them. From here on, y points up.

use super::page::Page;
use crate::{
    Anchor,
    config::{Coordinate, ELEMENTS, Place},
    expr::{Expr, name, pair},
    remark::{At, Log},
};

/// What turns the engine's x and y into ours.
pub(super) const FLIP: [f64; 2] = [1.0, -1.0];

pub(super) struct Stage<'a> {
    given: &'a [(Anchor, [f64; 2])],
    log: &'a Log,
    anchors: Vec<Anchor>,
    /// Those of them that some place is in terms of.
    read: Vec<Anchor>,
    events: Vec<At>,
    element: [u8; 3],
    has_element: bool,
}

/// A place on the stage, or the way from one to another.
#[derive(Clone)]
pub(super) struct Vector {
    /// On each axis, what is added and what is taken away.
    plus: [Coordinate; 2],
    minus: [Coordinate; 2],
    offset: [f64; 2],
}

impl Vector {
    pub fn to(place: &Place) -> Self {
        Self {
            plus: place.from.clone().map(|from| from.unwrap_or(Coordinate::Screen)),
            minus: [Coordinate::Screen, Coordinate::Screen],
            offset: [0, 1].map(|axis| place.offset[axis] * FLIP[axis]),
        }
    }

    pub fn between(from: &Place, to: &Place) -> Self {
        let (from, mut way) = (Self::to(from), Self::to(to));
        for (axis, start) in from.plus.into_iter().enumerate() {
            way.offset[axis] -= from.offset[axis];
            if way.plus[axis] == start {
                way.plus[axis] = Coordinate::Screen;
            } else {
                way.minus[axis] = start;
            }
        }
        way
    }
}

impl<'a> Stage<'a> {
    pub fn new(given: &'a [(Anchor, [f64; 2])], element: Option<[u8; 3]>, log: &'a Log) -> Self {
        // These are always there, so that a game can set them on any imported effect.
        let mut anchors = vec![Anchor::Caster, Anchor::Targets];
        anchors.extend(given.iter().map(|&(anchor, _)| anchor));
        let [.., (_, plain)] = ELEMENTS;
        Self {
            given,
            log,
            anchors,
            read: Vec::new(),
            events: Vec::new(),
            element: element.unwrap_or(plain),
            has_element: false,
        }
    }

    /// A vector in terms of the effect's params. `at` is who asks.
    pub fn express(&mut self, vector: &Vector, at: &At) -> Expr {
        let [plus, minus] = [&vector.plus, &vector.minus].map(|axes| match axes {
            [Coordinate::Anchor(x), Coordinate::Anchor(y)] if x == y => self.anchor(*x, at),
            [x, y] => pair(self.coordinate(x, 0, at), self.coordinate(y, 1, at)),
        });
        plus - minus + pair(vector.offset[0], vector.offset[1])
    }

    /// The same, with the params at their defaults.
    pub fn evaluate(&self, vector: &Vector) -> Expr {
        let value = |coordinate: &Coordinate, axis: usize| match coordinate {
            Coordinate::Anchor(anchor) => self.place_of(*anchor)[axis],
            Coordinate::Screen | Coordinate::Event(_) => 0.0,
        };
        let [x, y] = [0, 1].map(|axis| {
            value(&vector.plus[axis], axis) - value(&vector.minus[axis], axis) + vector.offset[axis]
        });
        pair(x, y)
    }

    /// The `element` param, and its default.
    pub fn element(&mut self) -> (Expr, Expr) {
        self.has_element = true;
        (name("element"), Expr::Color(self.element))
    }

    fn place_of(&self, anchor: Anchor) -> [f64; 2] {
        let given = self.given.iter().rfind(|(known, _)| *known == anchor);
        let [x, y] = given.map_or(anchor.usual_place(), |&(_, place)| place);
        [x, -y]
    }

    fn anchor(&mut self, anchor: Anchor, at: &At) -> Expr {
        if !self.anchors.contains(&anchor) {
            self.anchors.push(anchor);
            let (name, [x, y]) = (anchor.name(), anchor.usual_place());
            self.log
                .warn(at, format!("`{name}` is at ({x}, {y}) until it is set; try `--anchor {name}=X,Y`"));
        }
        self.read.extend(Some(anchor).filter(|anchor| !self.read.contains(anchor)));
        name(anchor.name())
    }

    fn coordinate(&mut self, coordinate: &Coordinate, axis: usize, at: &At) -> Expr {
        match coordinate {
            Coordinate::Screen => Expr::Number(0.0),
            Coordinate::Anchor(anchor) => self.anchor(*anchor, at).part(axis),
            Coordinate::Event(event) => {
                if !self.events.contains(event) {
                    self.events.push(event.clone());
                }
                let number = self.events.iter().take_while(|&known| known != event).count() + 1;
                self.log.warn(
                    event,
                    format!(
                        "an event's value becomes the param `event_{number}`, which is 0 until it is set"
                    ),
                );
                name(&format!("event_{number}"))
            }
        }
    }

    pub fn declare(&self, page: &mut Page) {
        for anchor in Anchor::ALL.into_iter().filter(|anchor| self.anchors.contains(anchor)) {
            let [x, y] = self.place_of(anchor);
            if !self.read.contains(&anchor) {
                page.comment("ppart: allow(no-effect) so that a game can set it on any imported effect");
            }
            page.set(&format!("param {}", anchor.name()), pair(x, y));
        }
        for (number, event) in (1..).zip(&self.events) {
            page.line(format!("param event_{number} = 0 # {}", event.path));
        }
        if self.has_element {
            let colors = ELEMENTS.map(|(element, color)| format!("{element} {}", Expr::Color(color)));
            page.gap();
            page.comment(format!("The elements are {}.", colors.join(", ")));
            page.set("param element", Expr::Color(self.element));
        }
    }
}
