// The buffers, and the one particle that a thread has.

@group(0) @binding(0) var<uniform> dispatch: Start;
@group(0) @binding(1) var<storage, read> orders: array<u32>;
@group(1) @binding(0) var<storage, read_write> pool: array<u32>;
@group(1) @binding(1) var<storage, read_write> tally: array<u32>;
@group(1) @binding(2) var<storage, read_write> instances: array<vec4<u32>>;

var<private> batch: Header;
var<private> slot: u32;
var<private> own: array<u32, COLUMNS>;

struct Thread {
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
}

// Reads the batch, and returns the thread's workgroup. A long pass is split into several dispatches.
fn begin(thread: Thread) -> u32 {
    zero = dispatch.zero;
    batch = read_header(dispatch.header);
    return dispatch.first_group + thread.group.x;
}

// Takes the particle at `index`, counted from the oldest.
fn choose(index: u32) {
    let unwrapped = batch.first_slot + index;
    slot = select(unwrapped, unwrapped - batch.capacity, unwrapped >= batch.capacity);
}

fn load(column: u32) { own[column] = pool[column * batch.capacity + slot]; }
fn store(column: u32) { pool[column * batch.capacity + slot] = own[column]; }

fn load_all() {
    load_rest();
    if batch.shares_pose != 0u { share_pose(); } else { load_pose(); }
}

fn shared_value(index: u32) -> u32 { return orders[batch.uniforms + index]; }
fn input(instant: u32, index: u32) -> u32 { return orders[instant + INSTANT_WORDS + index]; }

fn param(index: u32) -> u32 {
    if is_less(index, bits(f32(batch.param_count))) & !is_less(index, 0u) {
        return orders[batch.params + u32(number(index))];
    }
    return 0u;
}

// The texels follow the side vectors.
fn texel(index: u32) -> u32 {
    if is_less(index, bits(f32(TEXELS))) & !is_less(index, 0u) {
        return pool[(COLUMNS + 3u * SIDES) * batch.capacity + u32(number(index))];
    }
    return 0u;
}

// A difference of times, in seconds.
fn seconds(span: vec2<u32>) -> u32 {
    let sign_bit = span.y & SIGN;
    return long_to_float(select(span, long_sub(vec2(0u), span), sign_bit != 0u), -i32(FRACTION)) | sign_bit;
}

fn age_at(instant: u32) -> u32 {
    let span = long_sub(read_instant(instant).clock, vec2(own[BORN], own[BORN + 1u]));
    // The two times were rounded apart, so a particle that is born this very instant may seem a little off it.
    let is_new = (span.y == 0xffffffffu) | ((span.y == 0u) & (span.x < 4u));
    return select(long_to_float(span, -i32(FRACTION)), 0u, is_new);
}

fn is_dead(age: u32) -> bool { return is_less(own[LIFETIME], age); }
