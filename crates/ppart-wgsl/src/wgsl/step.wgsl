// Births and ticks. No particle depends on another, so each thread takes its own through the whole batch.

// A pose that is some of the way from one to another. Each is given as the word of the orders where its parts start.
struct Between {
    first: u32,
    last: u32,
    weight: f32,
}

// In place of such a word, the pose that the particle has stored.
const OWN_POSE = 0xffffffffu;

// Everything about one birth, but for the id and the cycle.
struct Birth {
    clock: vec2<u32>,
    between: Between,
    rotation: vec4<f32>,
    velocity: vec3<f32>,
    // Its place in the budget or in its burst, and the size of that burst or 0.
    slot: u32,
    burst: u32,
    // The tick that it is brought to.
    tick: u32,
}

fn tick_at(index: u32) -> u32 { return batch.ticks + index * TICK_WORDS; }

// The time of a birth since `epoch`, less the frame's time.
fn since_frame(birth: Birth, epoch: vec2<u32>) -> vec2<u32> {
    return long_sub(long_add(birth.clock, batch.epoch), long_add(read_instant(batch.frame).clock, epoch));
}

// The time of a birth since `epoch`. Where that could have wrapped, it is counted back from the frame, whose own `f32` is
// by then good only to half a second.
fn birth_time(birth: Birth, epoch: vec2<u32>) -> u32 {
    let now = input(batch.frame, INPUT_TIME);
    return select(seconds(long_sub(birth.clock, epoch)), add(now, seconds(since_frame(birth, epoch))), number(now) > 8e6);
}

// The same time as whole seconds and the rest, which are precise. In the first hour it is all in the rest.
fn birth_time_parts(birth: Birth, epoch: vec2<u32>) -> vec2<u32> {
    let rough = birth_time(birth, epoch);
    let span = since_frame(birth, epoch);
    let whole = bitcast<u32>(bitcast<i32>(span.y) >> (FRACTION - 32u));
    let fraction = seconds(vec2(span.x, span.y - (whole << (FRACTION - 32u))));
    let parts = vec2(input(batch.frame, INPUT_TIME_BASE) + whole, add(input(batch.frame, INPUT_TIME_REST), fraction));
    return select(vec2(0u, rough), parts, number(rough) > f32(FIRST_HOUR));
}

fn run_with(birth: u32) -> u32 {
    var low = 0u;
    var high = batch.run_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if read_run(batch.runs + middle * RUN_WORDS).start <= birth { low = middle; } else { high = middle; }
    }
    return batch.runs + low * RUN_WORDS;
}

fn pose_part(between: Between, part: u32) -> f32 {
    if between.first == OWN_POSE {
        return number(own_pose(part));
    }
    let first = number(orders[between.first + part]);
    var change = number(orders[between.last + part]) - first;
    if part == POSE_ANGLE {
        change -= round(change / 6.2831855) * 6.2831855;
    }
    return select(first + change * between.weight, first, between.weight == 0.0);
}

fn rotation_in(pose: u32) -> vec4<f32> {
    let at = pose + POSE_ROTATION;
    return bitcast<vec4<f32>>(vec4(orders[at], orders[at + 1u], orders[at + 2u], orders[at + 3u]));
}

fn rotation_between(between: Between) -> vec4<f32> {
    let first = rotation_in(between.first);
    let last = rotation_in(between.last);
    if between.weight == 0.0 || all(first == last) {
        return first;
    }
    return normalize(mix(first, last * select(1.0, -1.0, dot(first, last) < 0.0), between.weight));
}

fn birth_in(run: Run, at: u32, index: u32) -> Birth {
    let last = at + RUN_ENDS + POSE_WORDS;
    var between = Between(last, last, 0.0);
    var velocity = run.last_velocity;
    if index + 1u < run.count {
        between = Between(at + RUN_ENDS, last, f32(index) / f32(run.count - 1u));
        velocity = run.first_velocity + (run.last_velocity - run.first_velocity) * between.weight;
    }
    let whole = long_product(index, run.interval.y) + vec2(0u, index * run.interval.z);
    let since_first = long_add(whole, vec2(long_product(index, run.interval.x).y, 0u));
    let place_in_budget = select(index, (run.slot + index) % batch.budget, run.burst == 0u);
    let clock = long_add(run.clock, since_first);
    return Birth(clock, between, rotation_between(between), velocity, place_in_budget, run.burst, tick_at(run.tick));
}

// The next cycle of a particle, at the start of a tick.
fn rebirth(start: u32, tick: u32) -> Birth {
    let pose = tick + INSTANT_WORDS + INPUT_POSE;
    let velocity = read_instant(tick).velocity;
    return Birth(read_instant(start).clock, Between(pose, pose, 0.0), rotation_in(pose), velocity, own[ID] % batch.budget, 0u, tick);
}

fn judge_and_kill(tick: u32, life: u32) {
    judge(tick, life);
    if fate() == KILLED {
        // It lives until any strike in this tick.
        let strike = select(bits(-1.0), add(life, impact() ^ SIGN), is_finite(impact()));
        own[LIFETIME] = select(own[LIFETIME], strike, is_less(strike, own[LIFETIME]));
    }
}

// Makes the particle, and brings it to its tick unless it is born on that.
fn be_born(birth: Birth, is_early: bool) {
    own[BORN] = birth.clock.x;
    own[BORN + 1u] = birth.clock.y;
    own[BURST] = select(0u, (birth.slot << 16u) | birth.burst, birth.burst != 0u && birth.burst <= 0xffffu);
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
        let at = run_with(index + batch.birth_offset);
        let run = read_run(at);
        let index_in_run = index + batch.birth_offset - run.start;
        own[ID] = run.id + index_in_run;
        tick = run.tick;
        be_born(birth_in(run, at, index_in_run), index_in_run < run.early);
    } else {
        if any(batch.shift != vec3(0.0)) {
            shift_birthplace();
        }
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
