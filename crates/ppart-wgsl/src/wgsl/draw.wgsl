// Writes the instances of the particles that show, oldest first, and the arguments that draw that many.

const MASKS = GROUP / 32u;

var<workgroup> masks: array<atomic<u32>, MASKS>;
var<workgroup> sums: array<u32, GROUP>;

struct Drawn {
    position: vec3<u32>,
    width: u32,
    height: u32,
    rotation: u32,
    color: u32,
    frame: u32,
}

fn tally_of(group: u32) -> u32 { return TALLY_GROUPS + group * TALLY_EACH; }

// Notes which particles show, and how many those are in each workgroup.
@compute @workgroup_size(GROUP)
fn mark(thread: Thread) {
    let group = begin(thread);
    let index = group * GROUP + thread.lane;
    if index < batch.count {
        choose(index);
        load_times();
        let age = age_at(batch.frame);
        if !is_dead(age) && !is_less(age, delay()) {
            atomicOr(&masks[thread.lane / 32u], 1u << (thread.lane % 32u));
        }
    }
    workgroupBarrier();
    if thread.lane == 0u && index < batch.count {
        var total = 0u;
        for (var word = 0u; word < MASKS; word++) {
            let shown = atomicLoad(&masks[word]);
            tally[tally_of(group) + 1u + word] = shown;
            total += countOneBits(shown);
        }
        tally[tally_of(group)] = total;
    }
}

// One workgroup turns those counts into each one's first row.
@compute @workgroup_size(GROUP)
fn scan(thread: Thread) {
    _ = begin(thread);
    let groups = (batch.count + GROUP - 1u) / GROUP;
    let each = (groups + GROUP - 1u) / GROUP;
    let first = thread.lane * each;
    let end = min(first + each, groups);
    var sum = 0u;
    for (var group = first; group < end; group++) {
        sum += tally[tally_of(group)];
    }
    sums[thread.lane] = sum;
    workgroupBarrier();
    if first >= end {
        return;
    }
    var row = 0u;
    for (var lane = 0u; lane < thread.lane; lane++) {
        row += sums[lane];
    }
    for (var group = first; group < end; group++) {
        let count = tally[tally_of(group)];
        tally[tally_of(group)] = row;
        row += count;
    }
    if end == groups {
        tally[TALLY_SPRITES] = 4u;
        tally[TALLY_SPRITES + 1u] = row;
        tally[TALLY_TRAILS] = 6u * TRAIL_POINTS;
        tally[TALLY_TRAILS + 1u] = row;
        tally[TALLY_MESHES] = MESH_INDICES;
        tally[TALLY_MESHES + 1u] = row;
    }
}

fn all_finite(vector: vec3<u32>) -> bool { return is_finite(vector.x) & is_finite(vector.y) & is_finite(vector.z); }

fn tinted(color: u32) -> u32 {
    let shifts = vec4(0u, 8u, 16u, 24u);
    let bytes = vec4<f32>((vec4(color) >> shifts) & vec4(0xffu));
    let parts = vec4<u32>(clamp(bytes * batch.tint + 0.5, vec4(0.0), vec4(255.0))) << shifts;
    return parts.x | parts.y | parts.z | parts.w;
}

// Writes one of a row's side vectors. A point of its trail that is not finite gives way to its position, and any other number to 0.
fn write_side(row: u32, side: u32, vector: vec3<u32>, position: vec3<u32>) {
    let finite = select(vec3(0u), vector, vec3(is_finite(vector.x), is_finite(vector.y), is_finite(vector.z)));
    let kept = select(finite, position, side + TRAIL_POINTS >= SIDES && !all_finite(vector));
    let at = COLUMNS * batch.capacity + 3u * (row * SIDES + side);
    pool[at] = kept.x;
    pool[at + 1u] = kept.y;
    pool[at + 2u] = kept.z;
}

@compute @workgroup_size(GROUP)
fn draw(thread: Thread) {
    let group = begin(thread);
    let index = group * GROUP + thread.lane;
    if index >= batch.count {
        return;
    }
    let bit = 1u << (thread.lane % 32u);
    let shown = tally[tally_of(group) + 1u + thread.lane / 32u];
    if (shown & bit) == 0u {
        return;
    }
    var row = tally[tally_of(group)] + countOneBits(shown & (bit - 1u));
    for (var word = 0u; word < thread.lane / 32u; word++) {
        row += countOneBits(tally[tally_of(group) + 1u + word]);
    }
    choose(index);
    load_all();
    let life = age_at(batch.frame);
    let drawn = particle(batch.frame, life);
    // One that is not finite has its row by now, so it is made clear, which a renderer skips.
    let is_sound = all_finite(drawn.position) & all_finite(vec3(drawn.width, drawn.height, drawn.rotation));
    instances[2u * row] = vec4(drawn.position, drawn.width ^ (batch.mirrored << 31u));
    instances[2u * row + 1u] = vec4(drawn.height, drawn.rotation, select(0u, tinted(drawn.color), is_sound), drawn.frame);
    write_sides(batch.frame, life, row, drawn.position);
}
