//! Takes the emitters of an ensemble through a frame together.

use super::{
    executor::Member,
    plan::{Ensemble, StepPlan},
    stepper::Stepper,
};
use crate::{path::EmitterPath, scratch::StepScratch};

/// Takes a frame along the `path` of whatever the game moves. Says whether every emitter has run out of particles and
/// of births. It draws nothing.
pub(crate) fn take_frame(
    members: &mut [impl Member],
    ensemble: Ensemble<'_>,
    plan: &StepPlan,
    path: EmitterPath<'_>,
    scratch: &mut StepScratch,
) -> bool {
    let path_of = |index| path.in_effect(ensemble.place_of(index));
    let (mut time, mut alive) = (plan.end(), 0);
    for (index, (state, particles)) in members.iter_mut().map(Member::parts).enumerate() {
        if state.settings.active {
            let horizon = plan.horizon(state);
            time = time.min(Stepper::new(state, particles, path_of(index), scratch).begin(horizon));
        }
        alive += particles.len();
    }

    loop {
        time = plan.stretch_from(time);
        for &index in ensemble.order() {
            aim_links(members, index, ensemble, plan);
            let (state, particles) = members[index].parts();
            let others = alive - particles.len();
            if state.settings.active {
                let room = ensemble
                    .max_particles()
                    .map_or(usize::MAX, |most| (most as usize).saturating_sub(others));
                Stepper::new(state, particles, path_of(index), scratch).run_to(time, room);
            }
            alive = others + particles.len();
            deliver(members, index);
        }
        if time >= plan.end() {
            break;
        }
    }

    let mut is_over = true;
    for (index, (state, particles)) in members.iter_mut().map(Member::parts).enumerate() {
        if state.settings.active {
            is_over &= Stepper::new(state, particles, path_of(index), scratch).finish();
        }
    }
    is_over
}

/// Tells an emitter's triggers which births their targets have a use for.
fn aim_links(members: &mut [impl Member], index: usize, ensemble: Ensemble<'_>, plan: &StepPlan) {
    for link in 0..members[index].parts().0.links().len() {
        let target = members[index].parts().0.links()[link].trigger().target;
        let target =
            members.get_mut(target).map(|target| target.parts().0).filter(|target| target.settings.active);
        let (room, horizon) =
            target.map_or((0, 0.0), |target| (ensemble.room_of(target), plan.horizon(target)));
        members[index].parts().0.links()[link].aim(room.into(), horizon);
    }
}

/// Hands the births that an emitter's particles have caused to its sub-emitters.
fn deliver(members: &mut [impl Member], index: usize) {
    let Some(mut listeners) = members[index].parts().0.listeners.take() else { return };
    for link in &mut listeners.links {
        let target = members.get_mut(link.trigger().target).map(|target| target.parts().0);
        match target.filter(|target| target.settings.active) {
            Some(target) => target.births.queue().append(link.outbox()),
            None => link.outbox().clear(),
        }
    }
    members[index].parts().0.listeners = Some(listeners);
}
