//! Each instruction set's shuffles against their definitions. `ppart`'s backend tests cover the arithmetic.

use ppart_simd::{Divisor, Isa, Level, MAX_WIDTH, Row, Simd, Task};

struct Shuffles;

impl Task for Shuffles {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let numbers: Vec<u32> = (100..400).collect();
        let lanes = |word| {
            let mut lanes = vec![0; S::WIDTH];
            simd.store(&mut lanes, word);
            lanes
        };

        for keep in 0..1 << S::WIDTH {
            let is_kept = |lane: &usize| keep >> lane & 1 == 1;
            let mask: Vec<u32> =
                (0..S::WIDTH).map(|lane| if is_kept(&lane) { u32::MAX } else { 0 }).collect();
            assert_eq!(simd.mask_bits(simd.load(&mask)), keep);
            let kept: Vec<u32> = (0..S::WIDTH).filter(is_kept).map(|lane| numbers[lane]).collect();
            assert!(
                lanes(simd.reorder(simd.load(&numbers), simd.pack_order(keep))).ends_with(&kept),
                "{keep:#b}"
            );
        }

        let mut rows = [Row([0; 8]); MAX_WIDTH];
        simd.transpose(std::array::from_fn(|word| simd.load(&numbers[20 * word..])), &mut rows);
        for (lane, row) in rows[..S::WIDTH].iter().enumerate() {
            assert_eq!(row.0, std::array::from_fn(|word| numbers[20 * word + lane]));
        }

        let signed = simd.int_add(simd.load(&numbers), simd.splat(-102_i32 as u32));
        assert_eq!(lanes(simd.narrow(simd.signed_to_wide(signed))), lanes(simd.signed_to_float(signed)));

        let doubles: Vec<f64> = (0..S::WIDTH).map(|lane| 1e6 + lane as f64 / 7.0).collect();
        let half = |shift: u32| {
            simd.load(&doubles.iter().map(|double| (double.to_bits() >> shift) as u32).collect::<Vec<_>>())
        };
        let fractions = simd.narrow(simd.wide_sub(simd.join(half(0), half(32)), simd.wide_splat(1e6)));
        assert_eq!(
            lanes(fractions),
            doubles.iter().map(|double| ((double - 1e6) as f32).to_bits()).collect::<Vec<_>>()
        );
    }
}

#[test]
fn shuffles_match_their_definitions() {
    for isa in Isa::available() {
        println!("{}", isa.level());
        isa.dispatch(Shuffles);
    }
}

struct Quotients;

impl Task for Quotients {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let mut state = 1_u64;
        for turn in 0..300_000_u64 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let divisor = if turn % 2 == 0 {
                (turn % 5000 + 1) as f32
            } else {
                f32::from_bits((state >> 33) as u32 % 0x7F00_0000 + 1)
            };
            let dividend = (state >> (14 + turn % 50)) as f64
                + if turn % 3 == 0 { (state % 1000) as f64 / 1000.0 } else { 0.0 };
            let quotient = simd.wide_div_by(simd.wide_splat(dividend), Divisor::new(divisor));
            let exact = dividend / f64::from(divisor);
            // Scaled up, a difference of one unit in the last place survives narrowing.
            let difference =
                simd.wide_mul(simd.wide_sub(quotient, simd.wide_splat(exact)), simd.wide_splat(1e200));
            let equal = simd.mask_bits(simd.equal(simd.narrow(difference), simd.splat(0)));
            assert_eq!(equal.count_ones() as usize, S::WIDTH, "{dividend} / {divisor}");
        }
    }
}

#[test]
fn the_quick_division_is_correctly_rounded() {
    Isa::available().for_each(|isa| isa.dispatch(Quotients));
}

#[test]
fn a_cap_limits_the_width() {
    assert_eq!(Isa::widest(Some(Level::Scalar)).level(), Level::Scalar);
    assert!(Isa::widest(Some(Level::Sse2)).level().width() <= 4);
    assert_eq!(Isa::widest(Some(Level::Avx512)).level(), Isa::widest(None).level());
}
