//! Keys of a profile that do nothing unless its emitter gives them a use, such as `drag` without `gravity`.

use std::collections::BTreeMap;

use ppart_syntax::Code;

use super::{Reader, emitter::Draft};
use crate::{
    language::EmitterKey,
    lints::{IdleKey, Remedy},
};

impl<'a, 's> Reader<'a, 's> {
    /// Warns of each such key, unless any emitter that plays the same profile has a use for it.
    pub(super) fn check_idle_keys(&mut self, drafts: &[Draft<'a, 's>]) {
        if self.has_errors() {
            return;
        }
        let mut by_profile = BTreeMap::new();
        for (index, draft) in drafts.iter().enumerate() {
            let Some(profile) = &draft.profile else { continue };
            let is_idle = |key: &&IdleKey| !provides(drafts, index, key.remedy);
            let idle: Vec<&IdleKey> = profile.idle_keys.iter().filter(is_idle).collect();
            let so_far = by_profile
                .entry((profile.file.id, profile.surroundings.extent))
                .or_insert_with(|| idle.clone());
            so_far.retain(|key| idle.contains(key));
        }
        for ((file, _), idle) in by_profile {
            for key in idle {
                self.cx.out.of(file).report(Code::NoEffect, key.span, &key.message, key.help);
            }
        }
    }
}

/// Whether the emitter at `index` has what would give a key its use.
fn provides(drafts: &[Draft<'_, '_>], index: usize, remedy: Remedy) -> bool {
    let has = |key| drafts[index].field(key).is_some();
    match remedy {
        Remedy::Ticks => has(EmitterKey::Bounds) || has(EmitterKey::Collide),
        Remedy::Colliders => has(EmitterKey::Collide),
        Remedy::Motion => {
            let mut triggers = drafts.iter().flat_map(|parent| &parent.links).map(|link| &link.trigger);
            has(EmitterKey::Gravity)
                || has(EmitterKey::InheritVelocity)
                || triggers.any(|trigger| trigger.target == index && trigger.inherit_velocity != 0.0)
        }
    }
}
