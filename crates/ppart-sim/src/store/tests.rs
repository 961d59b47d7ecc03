use bytemuck::Zeroable;
use ppart_simd::{Isa, Task};

use super::*;

/// One column of lifetimes, in world space, for four births a second.
fn store() -> Store {
    Store::new(1, None, true, schedule(4.0))
}

fn schedule(rate: f32) -> Schedule {
    Schedule::new(rate, 1.0, 999, false).unwrap()
}

fn at(x: f32) -> Pose {
    Pose::IDENTITY.at([x, 0.0, 0.0])
}

/// Adds steady births at the emitter, each with the lifetime that `lifetime` gives its id.
fn add(store: &mut Store, ids: Range<u32>, lifetime: impl Fn(u32) -> f32) {
    let (pose, schedule) = (*store.pose(), store.schedule);
    let rest = &Newborn::new(0, 0.0, pose, [0.0; 3]);
    store.prepare(
        ids.clone().map(|id| Birth { id: id.into(), clock: schedule.birth_time(id.into()), rest }),
        4,
    );
    let mut lifetimes = Register::zeroed();
    lifetimes.0.iter_mut().zip(ids.clone()).for_each(|(lane, id)| *lane = lifetime(id).to_bits());
    store.set_kernel_columns(ppart_ir::math::Scalar, &[lifetimes]);
    store.admit(ids.len());
}

fn remove_dead(store: &mut Store, clock: f64) {
    struct Remove<'a>(&'a mut Store, f64);

    impl Task for Remove<'_> {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            self.0.remove_dead(simd, self.1, None, &mut Register::zeroed());
        }
    }
    Isa::widest(None).dispatch(Remove(store, clock));
    store.drop_unneeded_columns();
}

fn each<T>(store: &Store, read: impl Fn(&Store, usize) -> T) -> Vec<T> {
    (0..store.len()).map(|index| read(store, index)).collect()
}

#[test]
fn survivors_keep_their_order_through_deaths_slides_and_growth() {
    let mut store = store();
    for round in 0..20 {
        add(&mut store, round * 10..round * 10 + 10, |id| if id % 3 == 0 { 1000.0 } else { 0.0 });
        remove_dead(&mut store, 999.0);
    }
    assert_eq!(each(&store, Store::id), Vec::from_iter((0..200).step_by(3)));
}

#[test]
fn a_move_takes_columns_only_while_particles_from_before_it_live() {
    let mut store = store();
    add(&mut store, 0..2, |_| 1.0);
    assert_eq!(store.column_count(), 2);
    store.set_pose(&at(5.0), 0.3);
    add(&mut store, 2..4, |_| 1.0);
    assert_eq!(each(&store, |store, index| store.birthplace(index).position[0]), [0.0, 0.0, 5.0, 5.0]);
    assert_eq!((store.column_count(), store.posture()), (7, Posture::Upright));
    remove_dead(&mut store, 1.4);
    assert_eq!(
        (store.column_count(), each(&store, |store, index| store.birthplace(index).position)),
        (2, vec![[5.0, 0.0, 0.0]; 2])
    );
}

#[test]
fn a_change_of_rate_leaves_the_birth_times_of_live_particles() {
    let mut store = store();
    add(&mut store, 0..2, |_| 1.0);
    store.set_schedule(schedule(1.0).continuing(&schedule(4.0), 0.25, 2));
    add(&mut store, 2..3, |_| 1.0);
    assert_eq!(each(&store, Store::birth_time), [0.0, 0.25, 1.25]);
    remove_dead(&mut store, 1.3);
    assert_eq!((store.column_count(), each(&store, Store::birth_time)), (2, vec![1.25]));
}

#[test]
fn storing_ids_changes_no_particle() {
    let mut store = store();
    add(&mut store, 0..3, |id| id as f32);
    store.set_pose(&at(1.0), 1.0);
    let read = |store: &Store, index| {
        (
            store.id(index),
            store.birth_time(index),
            store.number(LIFETIME, index),
            store.birthplace(index).position,
        )
    };
    let before = each(&store, read);
    store.store_ids();
    assert_eq!(each(&store, read), before);
}

#[test]
fn memory_that_cannot_be_had_is_refused_and_nothing_is_lost() {
    let mut store = store();
    add(&mut store, 0..3, |_| 1.0);
    assert!(!store.try_reserve(usize::MAX / 4) && store.try_reserve(1000));
    assert_eq!(each(&store, Store::id), [0, 1, 2]);
}
