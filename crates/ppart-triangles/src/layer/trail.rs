//! The smooth curve behind a particle. It narrows and fades with the distance along it on the screen, so it comes to a point even
//! while a young particle's oldest points all lie where it was born.

use glam::Vec3A;

use super::{
    Layer, SMOKE_WRAP,
    pass::Pass,
    strip::{Joint, band},
};

/// How far a straight piece may stray from the curve, in pixels.
const TOLERANCE: f32 = 0.5;

/// The most straight pieces between two of a trail's points.
const MAX_PIECES: usize = 8;

/// Working memory for one trail.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curve {
    /// The particle and the distinct places that it has been, from the head to the tail.
    path: Vec<Vec3A>,
    /// The ends of the straight pieces that follow the curve through those.
    points: Vec<Vec3A>,
}

/// The slope that a curve needs against the unit direction `own`, to meet `other` half way. It falls to 0 past a right angle, so a bounce
/// stays sharp.
fn bend(own: Vec3A, other: Vec3A) -> Vec3A {
    let cosine = own.dot(other);
    (other - own * cosine) * if cosine > 0.0 { 1.0 / (1.0 + cosine) } else { 1.0 + cosine }
}

impl Curve {
    /// Joins the places with cubics. `pixel` is how much of the world a pixel takes.
    fn fit(&mut self, places: impl Iterator<Item = Vec3A>, pixel: f32) {
        let Self { path, points } = self;
        path.clear();
        path.extend(places.filter(|place| place.is_finite()));
        path.dedup();
        points.clear();
        let direction = |first: usize| (*path.get(first + 1)? - path[first]).try_normalize();
        for (first, ends) in path.windows(2).enumerate() {
            let Some(own) = direction(first) else { continue };
            let before = first.checked_sub(1).and_then(direction).map(|other| bend(own, other));
            let after = direction(first + 1).map(|other| bend(own, other));
            // An end with no neighbour bends as the other does.
            let start = before.or(after.map(|slope| -slope)).unwrap_or_default();
            let end = after.unwrap_or(-start);
            let length = ends[0].distance(ends[1]);
            // The curve bows by at most this much, and cutting it into n pieces leaves 1/n² of that.
            let bow = length * start.length().max(end.length()) / 4.0;
            let pieces = ((bow / (pixel * TOLERANCE)).sqrt().ceil() as usize).clamp(1, MAX_PIECES);
            points.extend((0..pieces).map(|piece| {
                let share = piece as f32 / pieces as f32;
                let rest = 1.0 - share;
                ends[0].lerp(ends[1], share) + (start * rest - end * share) * (length * share * rest)
            }));
        }
        points.extend(path.last());
    }

    /// The step to the point at `index` from the one before, or zero if there is none.
    fn step_to(&self, index: usize) -> Vec3A {
        if (1..self.points.len()).contains(&index) {
            self.points[index] - self.points[index - 1]
        } else {
            Vec3A::ZERO
        }
    }
}

impl Layer<'_> {
    pub(super) fn trail(&self, pass: &mut Pass<'_>, index: usize, curve: &mut Curve) {
        let (head, instance) = (self.position(index), &self.frame.instances[index]);
        let places =
            [head].into_iter().chain(self.frame.trail(index).iter().map(|&point| self.lifted(point)));
        // It ends where it passes behind the viewer.
        curve.fit(places.take_while(|&place| self.camera.pixel_at(place) > 0.0), self.camera.pixel_at(head));
        let pixels_to = |place: usize| {
            let point = curve.points[place];
            self.facing_at(point).cross(curve.step_to(place)).length() / self.camera.pixel_at(point).abs()
        };
        let length: f32 = (0..curve.points.len()).map(pixels_to).sum();
        if !length.is_normal() {
            return;
        }

        let (radius, mut ink) = (instance.width.abs().min(instance.height.abs()) / 2.0, self.ink(index));
        if self.frame.style.look.lit {
            ink = ink.lit(&self.camera.lighting, head, self.facing_at(head), SMOKE_WRAP);
        }
        let joint = |place: usize, strength: f32| {
            let position = curve.points[place];
            Joint {
                position,
                steps: [curve.step_to(place), curve.step_to(place + 1)],
                normal: self.facing_at(position),
                half_width: radius * strength * self.unit_at(position),
                widest_mitre: 1.1,
                u: 0.5,
                ink: ink.faded(strength),
            }
        };

        // The round head is the left half of the shape. It fades as the trail does.
        let first = joint(0, 1.0);
        let ahead = -first.steps[1].reject_from_normalized(first.normal).normalize_or_zero();
        let strength = 1.0 / (1.0 + first.half_width / (length * self.camera.pixel_at(head)));
        let position = head + ahead * first.half_width * strength;
        let nose = Joint { position, u: 0.0, ink: ink.faded(strength), ..first };
        let (mut before, mut travelled) = (self.rung(pass, nose, false), 0.0);
        for place in 0..curve.points.len() {
            travelled += pixels_to(place);
            let rung = self.rung(pass, joint(place, (1.0 - travelled / length).max(0.0)), false);
            // Where it turns sharply, a band of two triangles would fold over and show its bright middle as a spike.
            let (from, to) = (before[2].position - before[0].position, rung[2].position - rung[0].position);
            band(pass, index, [&before, &rung], from.dot(to) < 0.98 * from.length() * to.length());
            before = rung;
        }
    }
}
