//! The keys of an emitter block, and those at the top of a file.

use std::ops::RangeInclusive;

use glam::Vec3;
use ppart_asset::{Bounds, Burst, EmitterSettings, Formula};
use ppart_syntax::{Block, Code, Dialect, Entry, ExprKind, Name, Role, excerpt};

use super::{
    Reader,
    nodes::{TRANSFORM_KEYS, report_stray},
    profiles::Checked,
    triggers::Link,
    values::Field,
};
use crate::{
    check::{self, closest, normalized},
    language::{EmitterKey, Key},
};

pub(super) const SECONDS: RangeInclusive<f64> = 0.0..=1e9;
pub(super) const COUNTS: RangeInclusive<f64> = 0.0..=EmitterSettings::DEFAULT_MAX_PARTICLES as f64;
pub(super) const FACTORS: RangeInclusive<f64> = -1e9..=1e9;

/// An emitter while its file is being read.
pub(super) struct Draft<'a, 's> {
    pub name: Name<'s>,
    pub node: usize,
    pub two_d: bool,
    /// The value of each key that it has, by [`EmitterKey`].
    fields: Vec<Option<Field<'a, 's>>>,
    pub settings: EmitterSettings,
    pub spawn_rate: Option<Formula>,
    pub params: (Vec<usize>, Formula),
    /// `None` if it has a mistake.
    pub profile: Option<Checked>,
    pub links: Vec<Link<'a, 's>>,
}

impl<'a, 's> Draft<'a, 's> {
    pub fn field(&self, key: EmitterKey) -> Option<Field<'a, 's>> {
        self.fields[key as usize]
    }

    /// Gives it the defaults of an emitter that has another source of births than a steady rate.
    pub fn default_to_one_shot(&mut self) {
        if self.field(EmitterKey::SpawnRate).is_none() {
            self.settings.spawn_rate = 0.0;
        }
        self.settings.looping &= self.field(EmitterKey::Looping).is_some();
    }
}

impl<'a, 's> Reader<'a, 's> {
    /// Reads the entries outside every block, and returns the effect's `max_particles`.
    pub(super) fn top_level(&mut self, root: &'a Block<'s>) -> Option<u32> {
        let (key, mut limit) = (EmitterKey::MaxParticles, None);
        for entry in root.entries.iter().filter(|entry| !entry.key.text.starts_with('$')) {
            if check::declare(&mut self.cx, &mut self.scope, entry) {
                continue;
            } else if entry.key.text == key.name() {
                limit =
                    self.whole(Field { key: key.name(), expr: &entry.value, example: key.example() }, COUNTS);
            } else {
                report_stray(&mut self.cx, entry, &[key.name()]);
            }
        }
        limit.map(|limit| limit as u32)
    }

    pub(super) fn emitter(&mut self, node: usize) -> Draft<'a, 's> {
        let (name, two_d, errors) = (self.nodes[node].name, self.nodes[node].two_d, self.cx.out.errors());
        self.cx.options.two_d = two_d;
        let mut draft = Draft {
            name,
            node,
            two_d,
            fields: vec![None; EmitterKey::ALL.len()],
            settings: EmitterSettings::default(),
            spawn_rate: None,
            params: Default::default(),
            profile: None,
            links: Vec::new(),
        };
        let entries = self.nodes[node].emitter.iter().flat_map(|block| &block.entries);
        for entry in entries.filter(|entry| !TRANSFORM_KEYS.contains(&entry.key.text)).collect::<Vec<_>>() {
            let Some(key) = self.key_of(entry) else { continue };
            let field =
                Field { key: key.name(), expr: self.nodes.resolve(&entry.value), example: key.example() };
            self.note_repeat(draft.fields[key as usize].replace(field), entry);
        }
        // An unknown key may be the misspelling of this one.
        if draft.field(EmitterKey::Profile).is_none() && self.cx.out.errors() == errors {
            let message = format!("`{}` has no profile", excerpt(name.text));
            self.cx.out.report(
                Code::MissingKey,
                name.span,
                message,
                "add a line such as `profile = \"spark.ppart\"`",
            );
        }
        for &key in EmitterKey::ALL {
            draft.field(key).and_then(|field| self.apply(&mut draft, key, field));
        }
        self.fill_params(&mut draft);
        self.check_together(&draft);
        draft
    }

    fn key_of(&mut self, entry: &Entry<'s>) -> Option<EmitterKey> {
        let Name { text, span } = entry.key;
        if entry.role != Role::Key {
            let help = "move it to the top of the file, or into the profile";
            self.cx.out.report(
                Code::BadEntry,
                span,
                "a `let` or a `param` cannot stand in an emitter block",
                help,
            );
            return None;
        }
        let key = EmitterKey::named(text);
        match key {
            Some(key) if self.request.portable && key as usize > EmitterKey::SimMode as usize => {
                self.cx.out.report(
                    Code::NotPortable,
                    span,
                    format!("Perro ignores `{text}`"),
                    "delete this line",
                );
            }
            Some(_) => {}
            None => self.report_unknown_key(entry.key),
        }
        key
    }

    fn report_unknown_key(&mut self, Name { text, span }: Name<'_>) {
        let renamed = match normalized(text).as_str() {
            "rate" | "emission_rate" => Some(EmitterKey::SpawnRate.name()),
            "delay" => Some(EmitterKey::Start.name()),
            "count" | "amount" => Some(EmitterKey::Burst.name()),
            "layer" | "z_index" => Some(EmitterKey::Order.name()),
            _ => None,
        };
        let misspelt = closest(text, EmitterKey::ALL.iter().map(|key| key.name()).chain(TRANSFORM_KEYS));
        let help = match misspelt.or(renamed) {
            // Perro's nodes have keys that are nothing to do with particles.
            _ if self.request.dialect == Dialect::PerroScene && misspelt.is_none() => return,
            _ if renamed.is_none() && Key::written(text).is_some() => {
                "that is a key of a profile; move it there".into()
            }
            Some(key) => format!("did you mean `{key}`?"),
            None => format!("the keys are {}", check::list(EmitterKey::ALL.iter().map(|key| key.name()))),
        };
        self.cx.out.report(
            Code::UnknownKey,
            span,
            format!("`{}` is not a key of an emitter", excerpt(text)),
            help,
        );
    }

    fn apply(&mut self, draft: &mut Draft<'a, 's>, key: EmitterKey, field: Field<'a, 's>) -> Option<()> {
        use EmitterKey as K;
        let settings = &mut draft.settings;
        match key {
            K::Profile => draft.profile = self.check_profile(field),
            K::Active => settings.active = self.flag(field)?,
            K::Looping => settings.looping = self.flag(field)?,
            K::Prewarm => settings.prewarm = self.flag(field)?,
            K::SpawnRate => self.spawn_rate(draft, field)?,
            K::Seed => settings.seed = self.whole(field, 0.0..=4_294_967_300.0)? as u32,
            K::RenderMode => settings.render_mode = self.choice(field)?,
            K::SimMode => settings.sim_mode = self.choice(field)?,
            K::Start => settings.start = self.number(field, SECONDS)?,
            K::Burst => {
                draft.default_to_one_shot();
                draft.settings.bursts = self.bursts(field)?;
            }
            K::Duration => {
                settings.duration = Some(self.number(field, Burst::MIN_INTERVAL..=*SECONDS.end())?)
            }
            K::End => settings.end = Some(self.number(field, SECONDS)?),
            K::MaxParticles => {
                (settings.max_particles, settings.skip_when_full) = (self.whole(field, COUNTS)? as u32, true)
            }
            K::Space => settings.space = Some(self.choice(field)?),
            K::Gravity => settings.gravity = self.vector(field)?,
            K::InheritVelocity => settings.inherit_velocity = self.number(field, FACTORS)? as f32,
            K::Bounds => settings.bounds = Some(self.bounds(field)?),
            K::BoundsMargin => settings.bounds_margin = self.each_axis(field, 0.0)?,
            K::Clip => settings.clip = self.flag(field)?,
            K::Order => settings.order = self.whole(field, FACTORS)? as i32,
            K::Sort => settings.sort = self.choice(field)?,
            K::Tint => settings.tint = self.color(field)?,
            K::Events => settings.events = self.flag(field)?,
            K::Editable => settings.editable = self.flag(field)?,
            // These need the profiles' params.
            K::Params | K::OnBirth | K::OnDeath | K::OnCollide | K::WhileAlive => {}
        }
        Some(())
    }

    fn spawn_rate(&mut self, draft: &mut Draft<'a, 's>, field: Field<'a, 's>) -> Option<()> {
        let parts = self.timeless(field)?;
        let rate = self.one(field, &parts)?;
        if self.cx.b.constant(rate).is_some() {
            draft.settings.spawn_rate = self.number(field, SECONDS)? as f32;
        } else {
            let formula = draft.spawn_rate.insert(self.formula(&parts));
            draft.settings.spawn_rate =
                formula.evaluate(&self.default_params(), 0.0, &mut Vec::new()).next()?.max(0.0);
        }
        Some(())
    }

    fn bursts(&mut self, field: Field<'a, 's>) -> Option<Vec<Burst>> {
        let items = field.expr.items();
        if items.len() > EmitterSettings::MAX_BURSTS {
            return self.refuse(
                field,
                Code::TooComplex,
                &format!("takes at most {} items", EmitterSettings::MAX_BURSTS),
            );
        }
        let bursts: Vec<_> = items.iter().map(|expr| self.burst(Field { expr, ..field })).collect();
        bursts.into_iter().collect()
    }

    fn burst(&mut self, field: Field<'a, 's>) -> Option<Burst> {
        let keys = [("count", "40"), ("at", "0.5"), ("repeat", "2"), ("every", "0.25")];
        let [count, at, repeat, every] = self.table(field, keys, 1)?;
        let count = self.whole(count?, COUNTS);
        let at = at.map_or(Some(0.0), |at| self.number(at, SECONDS));
        let repeats = repeat.map_or(Some(0), |repeat| match repeat.expr.kind {
            ExprKind::Name("forever") | ExprKind::Text("forever") => Some(Burst::FOREVER),
            _ => self.whole(repeat, SECONDS).map(|times| times as u32),
        });
        let every = match (every, repeats? > 0) {
            (Some(every), true) => self.number(every, Burst::MIN_INTERVAL..=*SECONDS.end())?,
            (None, true) => return self.refuse(field, Code::MissingKey, "needs `every` beside `repeat`"),
            (Some(every), false) if repeat.is_none() => {
                let help = "add `repeat = forever`, or a number of times";
                self.cx.out.report(
                    Code::NoEffect,
                    every.expr.span,
                    "`every` has no effect, because there is no `repeat`",
                    help,
                );
                0.0
            }
            (_, false) => 0.0,
        };
        Some(Burst::new(count? as u32).at(at?).repeating(repeats?, every))
    }

    /// `{ min = …, max = … }`, or the two corners as a pair.
    fn bounds(&mut self, field: Field<'a, 's>) -> Option<Bounds> {
        let corners = match &field.expr.kind {
            ExprKind::Tuple(pair) | ExprKind::List(pair) if pair.len() == 2 => {
                [0, 1].map(|end| Some(Field { expr: &pair[end], ..field }))
            }
            _ => self.table(field, [("min", "(-320, -200)"), ("max", "(320, 200)")], 2)?,
        };
        let [min, max] = corners.map(|corner| self.constants(corner?).zip(corner));
        // In 3D, corners without a z leave that axis open.
        let open = if self.cx.options.two_d { 0.0 } else { f32::MAX };
        let [min, max] = [(min?, -open), (max?, open)]
            .map(|((parts, field), z)| self.vector_of(field, &parts, z).map(Vec3::from));
        let (min, max) = (min?, max?);
        if min.cmple(max).all() {
            Some(Bounds { min, max })
        } else {
            self.refuse(field, Code::BadOrder, "has a `min` above its `max`")
        }
    }

    fn color(&mut self, field: Field<'a, 's>) -> Option<[f32; 4]> {
        match self.constants(field)?[..] {
            [red, green, blue] => Some([red, green, blue, 1.0]),
            [red, green, blue, alpha] => Some([red, green, blue, alpha]),
            _ => self.refuse(field, Code::WrongType, "takes a colour"),
        }
    }

    /// Warns of keys that another makes pointless.
    fn check_together(&mut self, draft: &Draft<'a, 's>) {
        use EmitterKey as K;
        let (settings, has_bounds) = (&draft.settings, draft.field(K::Bounds).is_some());
        let reads_bounds = draft.profile.as_ref().is_some_and(|profile| profile.lowered.reads_bounds);
        let cutoff = settings.duration.unwrap_or(f64::INFINITY).min(settings.end.unwrap_or(f64::INFINITY));
        let loops_on =
            settings.looping && draft.field(K::Looping).is_none() && draft.field(K::Burst).is_none();
        let warnings = [
            (
                K::BoundsMargin,
                !has_bounds,
                "there are no `bounds` for this margin",
                "add them, or delete this line",
            ),
            (
                K::Clip,
                settings.clip && !has_bounds,
                "there are no `bounds` to clip to",
                "add them, or delete this line",
            ),
            (
                K::Profile,
                reads_bounds && !has_bounds,
                "this profile reads the bounds, but the emitter has none",
                "add `bounds`",
            ),
            (
                K::Burst,
                settings.bursts.iter().any(|burst| burst.at >= cutoff),
                "a burst is due after the `duration` or the `end`",
                "make it earlier",
            ),
            (
                K::Duration,
                loops_on,
                "`duration` has no effect on steady births while the emitter loops",
                "add `looping = false`",
            ),
        ];
        for (key, applies, message, help) in warnings {
            if let Some(field) = draft.field(key).filter(|_| applies) {
                self.cx.out.report(Code::NoEffect, field.expr.span, message, help);
            }
        }
    }
}
