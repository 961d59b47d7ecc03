//! Where a particle starts and how it moves. A tick here is a frame there: accelerate, and then move.

use super::{
    channel::{Reading, drawn},
    course::{Course, travel_time},
    profile::Profile,
    stage::{FLIP, Stage, Vector},
    timing::Moments,
};
use crate::{
    config::{Channel, Emitter, Flight, Place, Range, Target, Well, Zone},
    expr::{Expr, call, name, pair},
    frames::{FRAME, PER_SECOND},
    remark::Log,
};

/// From pixels a frame squared.
const ACCELERATION: f64 = PER_SECOND * PER_SECOND;

pub(super) struct Motion<'a, 's> {
    pub emitter: &'a Emitter,
    pub moments: &'a Moments,
    pub stage: &'a mut Stage<'s>,
    pub profile: &'a mut Profile,
    pub log: &'a Log,
}

impl Motion<'_, '_> {
    pub fn write(mut self) {
        let Emitter { particle, force: [force_x, force_y], .. } = self.emitter;
        let origin = self.emitter.zone.map_or(pair(0.0, 0.0), scatter) + self.slide();
        self.profile.body.set_unless_zero("origin", origin.clone());
        let origin = if origin.is_zero() { origin } else { name("origin") };

        let (mut velocity, course) = self.set_out(&particle.flight, &origin);
        let mut drift = self.velocity_part("drift", |channel| channel.initial, PER_SECOND);
        if course.is_plain() {
            velocity = velocity + std::mem::replace(&mut drift, pair(0.0, 0.0));
        }
        let force = pair(*force_x, -force_y);
        let mut push = self.acceleration(&particle.flight) + force.clone() * ACCELERATION;
        // The frame in which a waiting particle appears adds the force, though nothing moves yet.
        velocity = velocity + force * PER_SECOND * self.moments.waited.clone();
        let drift_time = match &particle.flight.handover {
            Some(handover) => call("min", [name("life"), name("lifetime") * handover.value]),
            None => name("life"),
        };
        // Where the last tick left the particle, if anything steers by that.
        let mut here = name("pos");
        if !drift.is_zero() && (self.emitter.well.is_some() || course.aims()) {
            drift = self.profile.body.define("steady", drift);
            let lag = if particle.flight.handover.is_some() { 0.0 } else { 1.0 };
            here = here + drift.clone() * (drift_time.clone() - Expr::Number(lag) / PER_SECOND);
        }
        if let Some(well) = &self.emitter.well {
            let (gained, pull) = self.pull_of(well, origin, here.clone());
            (velocity, push) = (velocity + gained, push + pull);
        }

        let page = &mut self.profile.body;
        page.set_unless_zero("velocity", velocity);
        course.write(push, &here, page);
        for (axis, key) in ["x", "y"].into_iter().enumerate() {
            page.set_unless_zero(key, drift.part(axis) * drift_time.clone());
        }
    }

    /// The first velocity, and what becomes of it.
    fn set_out(&mut self, flight: &Flight, origin: &Expr) -> (Expr, Course) {
        let own = Course::of(
            flight.own.each_ref().map(|own| own.control.as_ref().or(flight.shared.control.as_ref())),
        );
        let Some(target) = &flight.target else { return (self.launch(flight), own) };
        let goal = self.goal(target);
        let straight = (goal.clone() - origin.clone()) * target.haste / travel_time(target.duration);
        let homing = Course::towards(target, &goal);
        let Some(handover) = &flight.handover else {
            return (straight, if target.control.is_some() { homing } else { own });
        };
        if !homing.is_steered_at(handover.value) {
            self.log.warn(
                &handover.at,
                "after the switch, nothing accelerates a particle that flies straight to its target",
            );
        }
        (self.launch(flight), own.then(handover.value, homing, straight))
    }

    /// The velocity that a well gives a particle while it waits, and the acceleration from then on.
    fn pull_of(&mut self, well: &Well, origin: Expr, here: Expr) -> (Expr, Expr) {
        let center = self.way_to("well", &well.place, "where the well is");
        let mut pull_from = |called: &str, place: Expr| {
            let way = self.profile.body.share(called, center.clone() - place);
            let distance = call("dot", [way.clone(), way.clone()]).at_least(well.epsilon * well.epsilon);
            call("normalize", [way]) * (well.strength * FRAME * ACCELERATION) / distance
        };
        let wait = self.moments.wait.clone();
        (if wait.is_zero() { wait } else { pull_from("first_way", origin) * wait }, pull_from("way", here))
    }

    /// A param for the way from the emitter to a place.
    fn way_to(&mut self, param: &str, place: &Place, meaning: &str) -> Expr {
        self.vector_param(
            param,
            &Vector::between(&self.emitter.place, place),
            place,
            &format!("{meaning}, from the emitter"),
        )
    }

    fn vector_param(&mut self, param: &str, vector: &Vector, place: &Place, meaning: &str) -> Expr {
        let value = self.stage.express(vector, &place.at);
        self.profile.given(param, &value, self.stage.evaluate(vector), meaning)
    }

    /// How far a tween has taken the emitter at the particle's birth.
    fn slide(&mut self) -> Expr {
        let Some(tween) = &self.emitter.tween else { return pair(0.0, 0.0) };
        let mut end = tween.place.clone();
        let way = if tween.is_relative {
            Vector::to(&end)
        } else {
            for axis in (0..2).filter(|&axis| tween.place.from[axis].is_none()) {
                end.from[axis].clone_from(&self.emitter.place.from[axis]);
                end.offset[axis] += self.emitter.place.offset[axis];
            }
            Vector::between(&self.emitter.place, &end)
        };
        let slide = self.vector_param("slide", &way, &end, "how far the source travels");
        // A frame's births come before its step of the tween.
        let elapsed = self.moments.born.clone() - Expr::Number(1.0) / PER_SECOND;
        slide * call("clamp", [elapsed / (tween.duration / 1000.0), 0.0.into(), 1.0.into()])
    }

    fn goal(&mut self, target: &Target) -> Expr {
        let mut goal = self.way_to("goal", &target.place, "where the particles fly to");
        let aims_again = target.control.iter().flat_map(|control| control.points()).any(|point| point.aims);
        if aims_again && self.emitter.place.is_dynamic {
            // `pos` is measured from where the emitter was at birth, and `goal` from where it is now.
            let place = &self.emitter.place;
            let source = self.vector_param("source", &Vector::to(place), place, "where the emitter is");
            goal = goal + source.clone() - call("at_birth", [source]);
        }
        if let Some(zone) = &target.zone {
            goal = goal + scatter(zone.value);
            if aims_again {
                self.log.warn(
                    &zone.at,
                    "the engine picks a new point whenever it aims again; here a particle keeps one",
                );
            }
        }
        let is_read_again = aims_again || self.emitter.particle.flight.handover.is_some();
        if is_read_again { self.profile.body.share("aim", goal) } else { goal }
    }

    /// The velocity that a `control` scales.
    fn launch(&mut self, flight: &Flight) -> Expr {
        let Some(arc) = flight.arc else {
            return self.velocity_part("launch", |channel| channel.value, PER_SECOND);
        };
        let ends = [90.0 - arc.high, 90.0 - arc.low].map(|degrees| call("deg", [degrees.into()]));
        let speed = drawn(flight.shared.value) * PER_SECOND;
        let radial = if speed.is_zero() { pair(0.0, 0.0) } else { call("arc", ends) * speed };
        if flight.own.iter().all(|own| own.value.is_none()) {
            return radial;
        }
        let [x, y] = [0, 1].map(|axis| match flight.own[axis].value {
            Some(value) => drawn(Some(value)) * (FLIP[axis] * PER_SECOND),
            None => radial.part(axis),
        });
        pair(x, y)
    }

    /// One part of the velocity's channels, times a `unit`. Axes that take it from `velocity` share one draw.
    fn velocity_part(&mut self, called: &str, part: fn(&Channel) -> Option<Range>, unit: f64) -> Expr {
        let flight = &self.emitter.particle.flight;
        let own = flight.own.each_ref().map(part);
        let mut shared = drawn(part(&flight.shared)) * unit;
        if own == [None; 2] {
            shared = self.profile.body.share(called, shared);
        }
        let [x, y] =
            [0, 1].map(|axis| own[axis].map_or(shared.clone(), |own| drawn(Some(own)) * unit) * FLIP[axis]);
        pair(x, y)
    }

    fn acceleration(&mut self, flight: &Flight) -> Expr {
        let gain = self.velocity_part("gain", |channel| channel.delta, ACCELERATION);
        let page = &mut self.profile.body;
        let [x, y] = [0, 1].map(|axis| {
            let unit = FLIP[axis] * ACCELERATION;
            Reading { name: ["ax", "ay"][axis], default: 0.0, most: None, unit, waited: None }
                .of(&flight.acceleration[axis], page)
        });
        pair(x, y) + gain
    }
}

/// A random point of a zone.
fn scatter(zone: Zone) -> Expr {
    let point = |[x, y]: [f64; 2]| pair(x, -y);
    let hanging =
        |shape, size: [f64; 2]| call(shape, size.map(|side| (side.abs() / 2.0).into())) + point(size) * 0.5;
    match zone {
        Zone::Circle { radius } => call("disk", [radius.into()]),
        Zone::Rectangle { size } => hanging("rect", size),
        Zone::Ellipse { size } => hanging("ellipse", size),
        Zone::Line { ends } => call("line", ends.map(point)),
        Zone::Point { offset } => point(offset),
    }
}
