// Births and ticks. No particle depends on another, so each thread takes its own through the whole batch.

// Everything about one birth, but for the id and the cycle.
struct Birth {
    clock: vec2<u32>,
    place: Birthplace,
    // Its place in the budget or in its burst, and the size of that burst or 0.
    slot: u32,
    burst: u32,
    // The tick that it is brought to.
    tick: u32,
}

fn tick_at(index: u32) -> u32 { return batch.ticks + index * TICK_WORDS; }

// The time of a birth since `epoch`. Where that could have wrapped, it is counted back from the frame, whose own `f32` is
// by then good only to half a second.
fn birth_time(birth: Birth, epoch: vec2<u32>) -> u32 {
    let now = input(batch.frame, INPUT_TIME);
    let since_frame = long_sub(long_add(birth.clock, batch.epoch), long_add(read_instant(batch.frame).clock, epoch));
    return select(seconds(long_sub(birth.clock, epoch)), add(now, seconds(since_frame)), number(now) > 8e6);
}

fn run_with(birth: u32) -> Run {
    var low = 0u;
    var high = batch.run_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if read_run(batch.runs + middle * RUN_WORDS).start <= birth { low = middle; } else { high = middle; }
    }
    return read_run(batch.runs + low * RUN_WORDS);
}

fn place_in(run: Run, index: u32) -> Birthplace {
    if index + 1u == run.count {
        return run.last;
    }
    let weight = f32(index) / f32(run.count - 1u);
    var place = run.first;
    place.position += (run.last.position - place.position) * weight;
    place.velocity += (run.last.velocity - place.velocity) * weight;
    if index > 0u && any(place.rotation != run.last.rotation) {
        let shorter_way = select(1.0, -1.0, dot(place.rotation, run.last.rotation) < 0.0);
        place.rotation = normalize(mix(place.rotation, run.last.rotation * shorter_way, weight));
    }
    return place;
}

fn birth_in(run: Run, index: u32) -> Birth {
    let whole = long_product(index, run.interval.y) + vec2(0u, index * run.interval.z);
    let since_first = long_add(whole, vec2(long_product(index, run.interval.x).y, 0u));
    let place_in_budget = select(index, (run.slot + index) % batch.budget, run.burst == 0u);
    return Birth(long_add(run.clock, since_first), place_in(run, index), place_in_budget, run.burst, tick_at(run.tick));
}

// The next cycle of a particle, at the start of a tick.
fn rebirth(start: u32, tick: u32) -> Birth {
    let place = Birthplace(
        bitcast<vec3<f32>>(vec3(input(tick, INPUT_POSITION), input(tick, INPUT_POSITION + 1u), input(tick, INPUT_POSITION + 2u))),
        bitcast<vec4<f32>>(rotation_at(tick)),
        read_instant(tick).velocity,
    );
    return Birth(read_instant(start).clock, place, own[ID] % batch.budget, 0u, tick);
}

fn rotation_at(instant: u32) -> vec4<u32> {
    let at = INPUT_ROTATION;
    return vec4(input(instant, at), input(instant, at + 1u), input(instant, at + 2u), input(instant, at + 3u));
}

fn judge_and_kill(tick: u32, life: u32) {
    judge(tick, life);
    if fate() == KILLED {
        own[LIFETIME] = bits(-1.0);
    }
}

// Makes the particle, and brings it to its tick unless it is born on that.
fn be_born(birth: Birth, is_early: bool) {
    own[BORN] = birth.clock.x;
    own[BORN + 1u] = birth.clock.y;
    bear(birth);
    if TRAIL_POINTS > 0u && is_early {
        judge(birth.tick, 0u);
    }
    let life = select(0u, age_at(birth.tick), is_early);
    if is_early {
        move_first(birth.tick, life);
    }
    judge_and_kill(birth.tick, life);
}

@compute @workgroup_size(GROUP)
fn step(thread: Thread) {
    let group = begin(thread);
    let index = batch.skipped + group * GROUP + thread.lane;
    if index >= batch.count {
        return;
    }
    choose(index);
    var tick = 0u;
    var is_new = index >= batch.old;
    if is_new {
        let run = run_with(index + batch.birth_offset);
        let index_in_run = index + batch.birth_offset - run.start;
        own[ID] = run.id + index_in_run;
        tick = run.tick;
        be_born(birth_in(run, index_in_run), index_in_run < run.early);
    } else {
        load_all();
    }
    for (; IS_TICKED && tick + 1u < batch.tick_count && !is_dead(age_at(tick_at(tick))); tick++) {
        let next = tick_at(tick + 1u);
        let life = age_at(next);
        move_whole(next, life);
        judge_and_kill(next, life);
        if RECYCLES && fate() == RECYCLED {
            own[CYCLE] += 1u;
            is_new = true;
            be_born(rebirth(tick_at(tick), next), true);
        }
    }
    if is_new { store_all(); } else { store_ticked(); }
}
