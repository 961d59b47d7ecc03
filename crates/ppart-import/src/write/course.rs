//! What becomes of a particle's velocity over its life: the factor on it, and the stretches in which it is replaced.

use super::{channel::factor, page::Page, stage::FLIP};
use crate::{
    config::{Control, Target},
    expr::{Expr, name, pair, until},
    frames::PER_SECOND,
};

pub(super) struct Course([Track; 2]);

/// One axis of a course.
#[derive(Clone, PartialEq)]
struct Track {
    factor: Expr,
    /// Each with the part of the life at which it starts, in order. The particle is free before the first.
    legs: Vec<(f64, Steering)>,
}

#[derive(Clone, PartialEq)]
enum Steering {
    Free,
    /// At this velocity, whatever pushes it.
    Held(Expr),
    /// Fast enough to reach a point in some seconds, from wherever it is.
    Aimed {
        goal: Expr,
        seconds: Expr,
    },
}

pub(super) fn travel_time(duration: Option<f64>) -> Expr {
    duration.map_or(name("lifetime"), |duration| (duration / 1000.0).into())
}

impl Course {
    pub fn of(controls: [Option<&Control>; 2]) -> Self {
        Self(controls.map(|control| Track::new(control, Vec::new())))
    }

    pub fn towards(target: &Target, goal: &Expr) -> Self {
        let points = target.control.as_ref().map_or(&[][..], Control::points);
        let (mut legs, mut duration) = (Vec::new(), target.duration);
        for point in points.iter().take(points.len().saturating_sub(1)).filter(|point| point.x < 1.0) {
            duration = point.duration.or(duration);
            let aimed = Steering::Aimed { goal: goal.clone(), seconds: travel_time(duration) };
            legs.push((point.x, if point.aims { aimed } else { Steering::Free }));
        }
        let track = Track::new(target.control.as_ref(), legs);
        Self([track.clone(), track])
    }

    /// This course up to a part of the life, and another from there, whose velocity has been `unsteered` so far.
    pub fn then(self, switch: f64, next: Self, unsteered: Expr) -> Self {
        let joined = |axis: usize| {
            let (first, second) = (&self.0[axis], &next.0[axis]);
            let opening = second.steering_at(switch).cloned().unwrap_or(Steering::Held(unsteered.clone()));
            let earlier = first.legs.iter().filter(|(from, _)| *from < switch).cloned();
            let later = second.legs.iter().filter(|(from, _)| *from > switch).cloned();
            Track {
                factor: until("t", switch, first.factor.clone(), second.factor.clone()),
                legs: earlier.chain([(switch, opening)]).chain(later).collect(),
            }
        };
        Self([0, 1].map(joined))
    }

    /// Whether the velocity simply moves the particle.
    pub fn is_plain(&self) -> bool {
        self.0.iter().all(|track| track.factor.is(1.0) && track.legs.is_empty())
    }

    pub fn is_steered_at(&self, t: f64) -> bool {
        self.0[0].steering_at(t).is_some()
    }

    pub fn aims(&self) -> bool {
        self.0[0].legs.iter().any(|(_, steering)| matches!(steering, Steering::Aimed { .. }))
    }

    /// Writes `accel` and `speed_scale`, given the acceleration of a free particle and its position.
    pub fn write(&self, mut push: Expr, here: &Expr, page: &mut Page) {
        let [x, y] = &self.0;
        if self.0.iter().any(|track| !track.legs.is_empty()) {
            push = page.share("push", push);
            page.comment("`(wanted - motion) * 60` sets the velocity in one tick.");
        }
        let accel = if x.legs == y.legs {
            x.accel(&push, here, Expr::clone)
        } else {
            pair(x.accel(&push, here, |whole| whole.part(0)), y.accel(&push, here, |whole| whole.part(1)))
        };
        page.set_unless_zero("accel", accel);
        let scale =
            if x.factor == y.factor { x.factor.clone() } else { pair(x.factor.clone(), y.factor.clone()) };
        if !scale.is(1.0) {
            page.set("speed_scale", scale);
        }
    }
}

impl Track {
    fn new(control: Option<&Control>, mut legs: Vec<(f64, Steering)>) -> Self {
        // After a list's last point, the engine moves the particle by that point's `y` in each frame. The factor
        // stays at that `y`, so the velocity to hold is one pixel a frame.
        if let Some(end) = control.and_then(Control::early_end).filter(|end| end.y != 0.0) {
            legs.push((end.x, Steering::Held(pair(FLIP[0], FLIP[1]) * PER_SECOND)));
        }
        let mut before = Steering::Free;
        legs.retain(|(_, steering)| std::mem::replace(&mut before, steering.clone()) != *steering);
        Self { factor: factor(control), legs }
    }

    fn steering_at(&self, t: f64) -> Option<&Steering> {
        let (_, steering) = self.legs.iter().rfind(|(from, _)| *from <= t)?;
        Some(steering).filter(|steering| **steering != Steering::Free)
    }

    /// `part` takes this track's share of a vector.
    fn accel(&self, push: &Expr, here: &Expr, part: impl Fn(&Expr) -> Expr) -> Expr {
        let reaching = |wanted: &Expr| (part(wanted) - part(&name("motion"))) * PER_SECOND;
        let accel_of = |steering: &Steering| match steering {
            Steering::Free => part(push),
            Steering::Held(velocity) => reaching(velocity),
            Steering::Aimed { goal, seconds } => reaching(&((goal.clone() - here.clone()) / seconds.clone())),
        };
        let steerings = [&Steering::Free].into_iter().chain(self.legs.iter().map(|(_, steering)| steering));
        let mut accels: Vec<Expr> = steerings.map(accel_of).collect();
        let last = accels.pop().unwrap_or_else(|| part(push));
        (self.legs.iter().zip(accels).rev())
            .fold(last, |after, ((from, _), before)| until("t", *from, before, after))
    }
}
