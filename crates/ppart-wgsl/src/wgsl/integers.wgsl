// 64-bit integers as two words, the low one first. Times are kept in them, and so is the sine behind `hash`.

fn long_add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn long_sub(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return vec2(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

// The word of `low` and `high` that starts at this bit, which is below 32.
fn word_from(low: u32, high: u32, bit: u32) -> u32 {
    return (low >> bit) | ((high << 1u) << (31u - bit));
}

fn long_double(a: vec2<u32>) -> vec2<u32> {
    return vec2(a.x << 1u, word_from(a.x, a.y, 31u));
}

fn long_product(a: u32, b: u32) -> vec2<u32> {
    let halves = vec4(a & 0xffffu, a >> 16u, b & 0xffffu, b >> 16u);
    let first = halves.y * halves.z + ((halves.x * halves.z) >> 16u);
    let second = halves.x * halves.w + (first & 0xffffu);
    return vec2(a * b, halves.y * halves.w + (first >> 16u) + (second >> 16u));
}

// `a * b / 2^64`, right in its top 46 bits.
fn long_fraction(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let across = long_add(vec2((a.y >> 16u) * (b.x >> 16u), 0u), vec2((a.x >> 16u) * (b.y >> 16u), 0u));
    return long_add(long_product(a.y, b.y), across);
}

// The bits of the `f32` nearest to `value * 2^exponent`.
fn long_to_float(value: vec2<u32>, exponent: i32) -> u32 {
    let is_short = value.y == 0u;
    let words = select(value, vec2(0u, value.x), is_short);
    let shift = countLeadingZeros(words.y) & 31u;
    let top = (words.y << shift) | ((words.x >> 1u) >> (31u - shift));
    let rest = (top & 0xffu) | u32((words.x << shift) != 0u);
    let rounded = (top >> 8u) + u32(rest + ((top >> 8u) & 1u) > 0x80u);
    let biased = exponent + select(63, 31, is_short) - i32(shift) + 126;
    return select((u32(biased) << 23u) + rounded, 0u, words.y == 0u);
}

// A sine that nearly always rounds as the CPU's does. `hash` multiplies its last bit by 43,758.
fn precise_sin(angle: u32) -> u32 {
    // From 2^-12 to 1e15. A smaller angle is its own sine.
    let size = clamp(angle & ~SIGN, 0x39800000u, 0x58635fa9u);
    let mantissa = (size & 0x7fffffu) | 0x800000u;
    // The 64 bits of 1/pi that bring this mantissa to half turns, modulo two.
    let shift = 183u - (size >> 23u);
    let digits = vec3(0xfe13abe8u, 0x27220a94u, 0x517cc1b7u);
    let words = select(select(digits, vec3(digits.yz, 0u), shift >= 32u), vec3(digits.z, 0u, 0u), shift >= 64u);
    let factor = vec2(word_from(words.x, words.y, shift & 31u), word_from(words.y, words.z, shift & 31u));
    let half_turns = long_product(mantissa, factor.x) + vec2(0u, mantissa * factor.y);
    let within = long_double(half_turns);
    let quarters = long_double(select(within, ~within, within.y >= SIGN));

    let square = long_fraction(quarters, quarters);
    var sum = long_sub(SINE_4, long_fraction(SINE_5, square));
    sum = long_sub(SINE_3, long_fraction(sum, square));
    sum = long_sub(SINE_2, long_fraction(sum, square));
    sum = long_sub(SINE_1, long_fraction(sum, square));
    sum = long_sub(SINE_0, long_fraction(sum, square));
    let sine = long_to_float(long_fraction(sum, quarters), -63) | ((angle ^ half_turns.y) & SIGN);
    return select(sine, angle, is_nan(angle) | ((angle & ~SIGN) < size));
}
