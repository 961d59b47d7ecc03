//! Notes which entities no camera sees, so that their frames are not computed.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::{
    camera::visibility::{NoCpuCulling, NoFrustumCulling},
    ecs::query::QueryData,
    prelude::*,
};

use crate::{ParticlePlayer, culling::is_collapsed, player::Active};

/// What the last check of visibility made of an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sight {
    Seen,
    /// Its `Visibility` or an ancestor's hides it.
    Hidden,
    /// It is in no camera's view.
    Culled,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Checked {
    player: &'static mut ParticlePlayer,
    place: &'static GlobalTransform,
    inherited: &'static InheritedVisibility,
    in_view: &'static ViewVisibility,
    has_no_frustum_culling: Has<NoFrustumCulling>,
    has_no_cpu_culling: Has<NoCpuCulling>,
}

impl CheckedItem<'_, '_> {
    fn sight(&self) -> Sight {
        if self.has_no_frustum_culling || self.has_no_cpu_culling {
            Sight::Seen
        } else if !self.inherited.get() {
            Sight::Hidden
        } else if self.in_view.get() || is_collapsed(&self.place.affine()) {
            Sight::Seen
        } else {
            Sight::Culled
        }
    }
}

impl Active {
    /// Whether the coming frame can be left out. Without it, only a forecast can tell when the particles come into view.
    pub(crate) fn can_go_unseen(&self) -> bool {
        match self.sight {
            Sight::Seen => false,
            Sight::Hidden => true,
            Sight::Culled => self.foresight.known_extent().is_some(),
        }
    }
}

/// Computes the frame of each entity that has just come into view, and prepares those that are out of it to go without.
pub(crate) fn reveal(mut all: Query<Checked>) {
    // A forecast costs as much as hundreds of frames, so a turn of the camera must not start them all at once.
    let has_forecast = AtomicBool::new(false);
    all.par_iter_mut().for_each(|mut one| {
        let sight = one.sight();
        let Some(active) = &mut one.player.bypass_change_detection().active else { return };
        active.sight = sight;
        if sight == Sight::Seen && std::mem::take(&mut active.is_unseen) {
            active.playing.reveal();
        } else if sight == Sight::Culled
            && active.foresight.awaits_forecast(&active.playing)
            && !has_forecast.swap(true, Ordering::Relaxed)
        {
            active.foresight.forecast(&active.playing);
        }
    });
}
