// Arithmetic on the bits of `f32`s that rounds as a CPU does, as far as a GPU lets it.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;

// It is read from a buffer, so a driver cannot see through `bits`. That stops it from fusing a multiply with an add and
// from reordering sums, either of which would change a `hash` completely.
var<private> zero: u32;

fn number(word: u32) -> f32 { return bitcast<f32>(word); }
fn bits(value: f32) -> u32 { return bitcast<u32>(value) | zero; }
fn mask(holds: bool) -> u32 { return select(0u, 0xffffffffu, holds); }
fn is_finite(word: u32) -> bool { return (word & INFINITY) != INFINITY; }
fn is_nan(word: u32) -> bool { return (word & ~SIGN) > INFINITY; }

// A driver may assume that there are no NaNs, so those are found by their bits.
fn is_less(a: u32, b: u32) -> bool { return (number(a) < number(b)) & !is_nan(a) & !is_nan(b); }
fn is_equal(a: u32, b: u32) -> bool { return (number(a) == number(b)) & !is_nan(a) & !is_nan(b); }

fn add(a: u32, b: u32) -> u32 { return bits(number(a) + number(b)); }
fn sub(a: u32, b: u32) -> u32 { return bits(number(a) - number(b)); }
fn mul(a: u32, b: u32) -> u32 { return bits(number(a) * number(b)); }

// `a - b * c`, where the two are close. Each half of a factor has 12 bits, so each product is exact.
fn residual(a: u32, b: u32, c: u32) -> u32 {
    let high = vec2(b, c) & vec2(0xfffff000u);
    let low = vec2(sub(b, high.x), sub(c, high.y));
    return sub(sub(sub(sub(a, mul(high.x, high.y)), mul(high.x, low.y)), mul(low.x, high.y)), mul(low.x, low.y));
}

// One Newton step on a result that came from `a`, unless that is so small that the residual underflows.
fn corrected(rough: u32, correction: f32, a: u32) -> u32 {
    let better = add(rough, bits(correction));
    return select(rough, better, is_finite(better) & ((a & INFINITY) > 0x12800000u) & ((rough & ~SIGN) != 0u));
}

// A GPU may divide and take roots a few places out, and then `floor(3 / 3)` is 0.
fn refine_quotient(rough: u32, a: u32, b: u32) -> u32 {
    return corrected(rough, number(residual(a, rough, b)) / number(b), a);
}

fn refine_root(rough: u32, a: u32) -> u32 {
    return corrected(rough, number(residual(a, rough, rough)) / (2.0 * number(rough)), a);
}

fn div(a: u32, b: u32) -> u32 { return refine_quotient(bits(number(a) / number(b)), a, b); }

fn root(a: u32) -> u32 {
    return select(refine_root(bits(sqrt(number(a))), a), 0x7fc00000u, is_less(a, 0u));
}

// In place of an `f64`, a pair of `f32`s whose sum is good to about 44 bits. The first is that sum, rounded.
fn pair(high: u32, low: u32) -> vec2<u32> {
    let sum = add(high, low);
    let rest = sub(low, sub(sum, high));
    return select(vec2(high, 0u), vec2(sum, rest), is_finite(rest));
}

fn wide_add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let sum = add(a.x, b.x);
    let share = sub(sum, a.x);
    let lost = add(sub(a.x, sub(sum, share)), sub(b.x, share));
    return pair(sum, add(lost, add(a.y, b.y)));
}

fn wide_mul(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let product = mul(a.x, b.x);
    return pair(product, sub(add(mul(a.x, b.y), mul(a.y, b.x)), residual(product, a.x, b.x)));
}

fn wide_div(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let rough = bits(number(a.x) / number(b.x));
    let rest = wide_add(a, wide_mul(vec2(rough ^ SIGN, 0u), b));
    return pair(rough, bits(number(rest.x) / number(b.x)));
}
