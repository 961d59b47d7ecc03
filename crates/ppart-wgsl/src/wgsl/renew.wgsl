// Gives live particles the columns of the code that a reload has brought. Those that are the same have been copied.

const FLIES_AGAIN = 0u;
const STARTS_TRAILS = 1u;
const IS_COPIED = 2u;

fn renewal(word: u32) -> bool { return orders[batch.renewal + word] != 0u; }

fn own_birth() -> Birth {
    let rotation = vec4(own_pose(POSE_ROTATION), own_pose(POSE_ROTATION + 1u), own_pose(POSE_ROTATION + 2u), own_pose(POSE_ROTATION + 3u));
    let burst = own[BURST] & 0xffffu;
    let slot = select(own[BURST] >> 16u, own[ID] % batch.budget, burst == 0u);
    let clock = vec2(own[BORN], own[BORN + 1u]);
    return Birth(clock, Between(OWN_POSE, OWN_POSE, 0.0), bitcast<vec4<f32>>(rotation), own_velocity(), slot, burst, tick_at(0u));
}

@compute @workgroup_size(GROUP)
fn renew(thread: Thread) {
    let index = begin(thread) * GROUP + thread.lane;
    if index >= batch.old {
        return;
    }
    choose(index);
    load_rest();
    load_pose();
    // Where the old code kept no such part of the pose, the emitter's present one stands in.
    fill_pose();
    let birth = own_birth();
    let cycle = own[CYCLE];
    var copied = own;
    // A later cycle reads what it has kept from the first.
    own[CYCLE] = 0u;
    bear(birth);
    own[CYCLE] = cycle;
    if RECYCLES && cycle != 0u {
        bear(birth);
    }
    for (var column = 0u; column < BORN; column++) {
        if renewal(IS_COPIED + column) {
            own[column] = copied[column];
        }
    }
    let life = age_at(birth.tick);
    if renewal(FLIES_AGAIN) {
        move_first(birth.tick, life);
    }
    if fate() == KILLED || renewal(FLIES_AGAIN) {
        judge_and_kill(birth.tick, life);
    }
    for (var point = 0u; renewal(STARTS_TRAILS) && TRAIL_POINTS > 0u && point <= TRAIL_POINTS; point++) {
        judge(batch.renewal_tick, life);
    }
    store_all();
}
