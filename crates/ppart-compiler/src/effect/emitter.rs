//! The keys of an emitter block, and those at the top of a file.

use std::{ops::RangeInclusive, rc::Rc};

use ppart_asset::{Bounds, Burst, Dimension, EmitterSettings, Param, RenderMode};
use ppart_ir::Value;
use ppart_syntax::{Code, Entry, ExprKind, Name, NodeKey, Role};

use super::{
    Reader,
    followers::Followers,
    params::Assignment,
    profiles::Checked,
    strays::{self, GivenKeys},
    sweep::Limit,
    triggers::Link,
    values::Field,
    world_colliders::WorldCollider,
};
use crate::{
    Lowered, check,
    check::{Bindings, DefinitionId},
    language::EmitterKey,
    lints,
};

pub(super) const SECONDS: RangeInclusive<f64> = 0.0..=1e9;
pub(super) const COUNTS: RangeInclusive<f64> = 0.0..=EmitterSettings::DEFAULT_MAX_PARTICLES as f64;
pub(super) const FACTORS: RangeInclusive<f64> = -1e9..=1e9;

/// An emitter while its file is being read.
pub(super) struct Draft<'a, 's> {
    pub name: String,
    pub node: usize,
    pub dimension: Dimension,
    /// The values of each [`EmitterKey`]. There are several where a scene lays a table over one that it includes.
    layers: Vec<Vec<Field<'a, 's>>>,
    pub settings: EmitterSettings,
    pub followers: Followers,
    /// The params of its profile that stand for the effect's.
    pub borrowed_params: Vec<(DefinitionId, Param)>,
    /// The values in its `params`.
    pub given_params: Vec<Assignment<'a, 's>>,
    /// `None` if there is none to be read.
    pub profile: Option<Rc<Checked<'s>>>,
    pub links: Vec<Link<'a, 's>>,
    /// Values in its triggers' `params` that have no param to go to. They are only checked.
    pub unmatched: Vec<Field<'a, 's>>,
    pub is_triggered: bool,
    pub colliders: Vec<WorldCollider>,
    /// Its `collide` has `world`.
    pub meets_world: bool,
}

impl<'a, 's> Draft<'a, 's> {
    pub fn field(&self, key: EmitterKey) -> Option<Field<'a, 's>> {
        self.layers(key).last().copied()
    }

    /// A key's values, from the bottom up.
    pub fn layers(&self, key: EmitterKey) -> &[Field<'a, 's>] {
        &self.layers[key as usize]
    }

    pub fn has_steady_births(&self) -> bool {
        self.settings.spawn_rate > 0.0
            || self.settings.spawn_per_distance > 0.0
            || self.followers.spawn_rate.is_some()
    }

    /// Whether all its particles come from other emitters' triggers.
    pub fn is_only_triggered(&self) -> bool {
        self.is_triggered
            && !self.has_steady_births()
            && self.field(EmitterKey::Burst).is_none()
            && !self.settings.editable
    }

    /// Its profile, unless that has an error.
    pub fn lowered(&self) -> Option<&Lowered> {
        self.profile.as_ref()?.lowered.as_ref()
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
    pub(super) fn top_level(&mut self) -> Option<u32> {
        let (key, entries) = (EmitterKey::MaxParticles, &self.document().whole.entries);
        let (mut given, mut limit, mut others) = (None, None, Vec::new());
        // All that a scene has there belongs to Perro.
        let (is_scene, mut shared) = (self.is_scene(), Bindings::default());
        for entry in entries.iter().filter(|entry| !is_scene && !entry.key.text.starts_with('$')) {
            if check::declare_shared(&mut self.cx, &mut self.scope, entry, &mut shared) {
                lints::check_value(&mut self.cx, "", &entry.value);
            } else if entry.key.text == key.name() {
                let field = self.field(key.name(), &entry.value, key.example());
                self.note_repeat(given.replace(field), entry);
                limit = self.whole(field, COUNTS);
            } else {
                others.push(entry);
            }
        }
        self.shared = shared.into();
        if let Some(field) = given.filter(|_| limit == Some(0.0)) {
            let message = "`max_particles` leaves no room for a particle, so nothing can be seen";
            self.warn(field, Code::NeverSeen, message, "raise it, or delete this line for no limit");
        }
        strays::outside_emitter(&mut self.cx, &others, &[key.name()], &mut GivenKeys::of(entries));
        limit.map(|limit| limit as u32)
    }

    /// Reads all of an emitter's block that does not need its profile.
    pub(super) fn emitter(&mut self, node: usize) -> Draft<'a, 's> {
        let dimension = self.nodes.typed_block(node).dimension;
        self.cx.options.dimension = dimension;
        let mut draft = Draft {
            name: if self.effort.is_spent() { String::new() } else { self.nodes.full_name(node) },
            node,
            dimension,
            layers: vec![Vec::new(); EmitterKey::ALL.len()],
            settings: EmitterSettings::default(),
            followers: Followers::default(),
            borrowed_params: Vec::new(),
            meets_world: false,
            given_params: Vec::new(),
            profile: None,
            links: Vec::new(),
            unmatched: Vec::new(),
            is_triggered: false,
            colliders: Vec::new(),
        };
        self.effort.spend(draft.name.len());
        for layer in self.nodes.layers(node) {
            self.collect_fields(&mut draft, layer);
        }
        if self.is_scene() && !dimension.is_2d() {
            draft.settings.render_mode = RenderMode::Point;
        }
        for &key in EmitterKey::ALL {
            if let Some(field) = draft.field(key) {
                self.enter(field.origin);
                self.apply(&mut draft, key, field);
            }
        }
        draft
    }

    /// Reads its profile and the rest of its block. It has at most `largest_burst` births at once, if that is known.
    pub(super) fn fill(&mut self, draft: &mut Draft<'a, 's>, largest_burst: Option<u32>) {
        self.cx.options.dimension = draft.dimension;
        self.fill_profile(draft, largest_burst);
        draft.followers.params = self.fill_params(draft);
        let of_colliders = self.fill_colliders(draft);
        draft.followers.params.extend(of_colliders.unwrap_or_default());
        if self.is_scene() && self.portable {
            self.check_perro_emitter(draft);
        }
    }

    /// Lays the entries of one node's emitter block over those that the draft has.
    fn collect_fields(&mut self, draft: &mut Draft<'a, 's>, node: usize) {
        let (block, dialect) = (self.nodes.block(node), self.dialect);
        let Some(emitter) = block.emitter.filter(|_| !self.effort.is_spent()) else { return };
        self.enter(self.nodes.origin(node));
        if self.origin.file != 0 {
            self.effort.spend((block.extent.end.min(self.cx.source.text().len()) - block.extent.start) / 4);
        }
        let mut given = GivenKeys::in_block(block.whole);
        for entry in emitter.entries.iter().filter(|entry| NodeKey::named(entry.key.text, dialect).is_none())
        {
            let Some(key) = self.key_of(entry, &mut given) else { continue };
            let (field, layers) =
                (self.field(key.name(), &entry.value, key.example()), &mut draft.layers[key as usize]);
            let repeated = layers.pop_if(|last| last.origin == field.origin);
            self.note_repeat(repeated, entry);
            let is_table = |field: &Field<'_, '_>| matches!(field.expr.kind, ExprKind::Table(_));
            if !is_table(&field) || !layers.iter().all(is_table) {
                layers.clear();
            }
            layers.extend(Some(field).filter(|_| !self.is_unset(&entry.value)));
        }
    }

    /// Whether a mistake in a node's blocks may be why a key seems to be missing from them.
    pub(super) fn may_hide_key(&mut self, node: usize) -> bool {
        self.nodes.with_bases(node).collect::<Vec<_>>().into_iter().any(|layer| {
            self.enter(self.nodes.origin(layer));
            self.cx.out.may_hide_key(self.nodes.block(layer).extent)
        })
    }

    fn key_of(&mut self, entry: &Entry<'s>, given: &mut GivenKeys<'s>) -> Option<EmitterKey> {
        let Name { text, span } = entry.key;
        if entry.role != Role::Key {
            self.scope.recovery.excuse(text);
            let help = "move it to the top of the file, or into the profile";
            self.cx.out.report(
                Code::BadEntry,
                span,
                if entry.role == Role::Import {
                    "an `import` cannot stand in an emitter block"
                } else {
                    "a `let` or a `param` cannot stand in an emitter block"
                },
                help,
            );
            return None;
        }
        check::refuse_range(&mut self.cx, entry);
        let key = EmitterKey::named(text);
        match key {
            Some(key) if self.portable && !key.is_portable() => {
                self.cx.out.report(
                    Code::NotPortable,
                    span,
                    format!("Perro ignores `{text}`"),
                    "delete this line",
                );
            }
            Some(_) => {}
            None => strays::in_emitter(&mut self.cx, entry.key, self.dialect, given),
        }
        key
    }

    fn apply(&mut self, draft: &mut Draft<'a, 's>, key: EmitterKey, field: Field<'a, 's>) -> Option<()> {
        use EmitterKey as K;
        let settings = &mut draft.settings;
        match key {
            K::Active => settings.active = self.flag(field)?,
            K::Looping => settings.looping = self.flag(field)?,
            K::Prewarm => settings.prewarm = self.flag(field)?,
            K::SpawnRate => self.spawn_rate(draft, field)?,
            K::SpawnPerDistance => {
                settings.spawn_per_distance = self.number(field, 0.0..=1e5)? as f32;
                if draft.field(K::SpawnRate).is_none() {
                    draft.settings.spawn_rate = 0.0;
                }
            }
            K::Seed if self.is_scene() => settings.seed = self.perro_seed(field)?,
            K::Seed => settings.seed = self.seed(field)?,
            K::RenderMode => settings.render_mode = self.choice(field)?,
            K::SimMode => settings.sim_mode = self.choice(field)?,
            K::Start => settings.start = self.number(field, SECONDS)?,
            K::Burst => {
                draft.default_to_one_shot();
                let (bursts, counts): (_, Vec<Value>) = self.bursts(field)?.into_iter().unzip();
                (draft.settings.bursts, draft.followers.burst_counts) =
                    (bursts, self.unless_constant(counts));
            }
            K::Duration => {
                settings.duration = Some(self.number(field, Burst::MIN_INTERVAL..=*SECONDS.end())?)
            }
            K::End => settings.end = Some(self.number(field, SECONDS)?),
            K::MaxParticles => {
                (settings.max_particles, settings.skip_when_full) = (self.whole(field, COUNTS)? as u32, true)
            }
            K::Space => settings.space = Some(self.choice(field)?),
            K::Gravity => {
                let (b, parts) = (self.cx.b, self.varying(field)?);
                let parts = self.three(field, &parts, b.float(0.0), |z| b.constant(z) == Some(0.0))?;
                settings.gravity = glam::Vec3::from_slice(&self.at_first(&parts));
                draft.followers.gravity = self.unless_constant(parts.into());
            }
            K::InheritVelocity => settings.inherit_velocity = self.number(field, FACTORS)? as f32,
            K::Bounds => settings.bounds = Some(self.bounds(field)?),
            K::BoundsMargin => settings.bounds_margin = self.each_axis(field, 0.0)?,
            K::Clip => settings.clip = self.flag(field)?,
            K::Order => settings.order = self.whole(field, FACTORS)? as i32,
            K::Sort => settings.sort = self.choice(field)?,
            K::Tint => {
                let parts = self.varying(field)?;
                let parts = self.four(field, &parts, self.cx.b.float(1.0))?;
                settings.tint = self.at_first(&parts).try_into().ok()?;
                draft.followers.tint = self.unless_constant(parts.into());
            }
            K::Events => settings.events = self.flag(field)?,
            K::Editable => settings.editable = self.flag(field)?,
            // These need the other keys, or the profiles' params.
            K::Profile | K::Params | K::Collide | K::OnBirth | K::OnDeath | K::OnCollide | K::WhileAlive => {}
        }
        Some(())
    }

    fn spawn_rate(&mut self, draft: &mut Draft<'a, 's>, field: Field<'a, 's>) -> Option<()> {
        let parts = if self.is_scene() { self.timeless(field) } else { self.following_params(field) }?;
        let rate = self.one(field, &parts)?;
        if self.is_scene() && self.cx.b.constant(rate).is_some_and(|rate| rate < 0.0) {
            self.warn(field, Code::OutOfRange, "a rate cannot be negative, so 0 is used", "write 0 or more");
            draft.settings.spawn_rate = 0.0;
        } else if self.cx.b.constant(rate).is_some() {
            draft.settings.spawn_rate = self.number(field, SECONDS)? as f32;
        } else {
            self.check_extremes(field, &parts, Limit::Rate);
            draft.settings.spawn_rate = self.at_first(&parts)[0].max(0.0);
            draft.followers.spawn_rate = Some(parts);
        }
        Some(())
    }

    fn bursts(&mut self, field: Field<'a, 's>) -> Option<Vec<(Burst, Value)>> {
        let items = self.tables(field);
        if items.len() > EmitterSettings::MAX_BURSTS {
            return self.refuse(
                field,
                Code::TooComplex,
                &format!("takes at most {} items", EmitterSettings::MAX_BURSTS),
            );
        }
        let bursts: Vec<_> =
            items.iter().map(|expr| self.burst(Field { expr: self.resolve(expr), ..field })).collect();
        bursts.into_iter().collect()
    }

    /// A burst's `count` at first, and its value. Only one that follows params is rounded.
    fn burst_count(&mut self, field: Field<'a, 's>) -> Option<(u32, Value)> {
        let parts = self.varying(field)?;
        let count = self.one(field, &parts)?;
        if self.cx.b.constant(count).is_some() {
            return Some((self.whole(field, COUNTS)? as u32, count));
        }
        Some((Burst::count_for(self.at_first(&parts)[0]), count))
    }

    /// A burst, with the value of its count.
    fn burst(&mut self, field: Field<'a, 's>) -> Option<(Burst, Value)> {
        if let ExprKind::Number(_) = field.expr.kind {
            return self.refuse_short_form(field, "count");
        }
        let keys = [("count", "40"), ("at", "0.5"), ("repeat", "2"), ("every", "0.25")];
        let [count, at, repeat, every] = self.table(field, keys, 1)?;
        let is_complete = !self.cx.out.may_hide_key(field.expr.span);
        let count = count.and_then(|count| self.burst_count(count));
        let at = at.map_or(Some(0.0), |at| self.number(at, SECONDS));
        let repeats = repeat.map_or(Some(0), |repeat| match repeat.expr.kind {
            ExprKind::Name("forever") | ExprKind::Text("forever") => Some(Burst::FOREVER),
            // What other engines write for no end.
            _ if matches!(&self.cx.source.text()[repeat.expr.span], "true" | "-1") => self.refuse(
                Field { example: "forever", ..repeat },
                Code::BadValue,
                "is a number of times, or `forever`",
            ),
            _ => self.whole(repeat, SECONDS).map(|times| times as u32),
        });
        let every = match (every, repeats) {
            (Some(every), Some(0)) if is_complete => {
                let (reason, help) = match repeat {
                    None => ("there is no `repeat`", "add `repeat = forever`, or a number of times"),
                    Some(_) => ("`repeat` is 0", "raise `repeat`, or delete both"),
                };
                self.note_names(every.expr);
                self.cx.out.report(
                    Code::NoEffect,
                    every.expr.span,
                    format!("`every` has no effect, because {reason}"),
                    help,
                );
                0.0
            }
            (_, Some(0)) => 0.0,
            (Some(every), _) => self.number(every, Burst::MIN_INTERVAL..=*SECONDS.end())?,
            (None, Some(_)) if is_complete => {
                return self.refuse(field, Code::MissingKey, "needs `every` beside `repeat`");
            }
            (None, _) => return None,
        };
        Some((Burst::new(count?.0).at(at?).repeating(repeats?, every), count?.1))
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
        let open = if self.cx.options.is_2d() { 0.0 } else { f32::MAX };
        let [min, max] =
            [(min?, -open), (max?, open)].map(|((parts, field), z)| self.vector_of(field, &parts, z));
        let (min, max) = (min?, max?);
        if min.cmple(max).all() {
            Some(Bounds { min, max })
        } else {
            self.refuse(field, Code::BadOrder, "has a `min` above its `max`")
        }
    }
}
