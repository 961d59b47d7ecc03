fn without_nan(words: vec4<u32>) -> vec4<f32> {
    // It multiplies, since WebGL 2 has no `select` between vectors of integers.
    return bitcast<vec4<f32>>(words * vec4<u32>((words & vec4(~SIGN)) <= vec4(INFINITY)));
}

// The GPU's own `pow` is undefined unless its base is above zero.
fn signed_pow(base: f32, exponent: f32) -> f32 {
    let size = select(pow(abs(base), exponent), select(3e38, 0.0, exponent > 0.0), base == 0.0);
    let whole = select(size, -size, fract(exponent / 2.0) != 0.0);
    let of_negative = select(number(bits(size) | 0x7FC00000u), whole, fract(exponent) == 0.0);
    return select(select(size, of_negative, base < 0.0), 1.0, exponent == 0.0);
}
