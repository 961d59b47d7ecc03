//! A comparison is fair only if every contestant computes the same thing.

use ppart::{Backend, Instance};
use ppart_bench::{
    DT, HandWritten, Workload,
    expressions::{self, Expression, POINTS},
    scalar, stepped, straight_line,
};
use ppart_simd::Isa;

/// Long enough for deaths, and for the pools to slide.
fn compare(
    workload: Workload,
    mut by_hand: Box<dyn HandWritten>,
    check: impl Fn(&[Instance], &[Instance]) -> bool,
) {
    let mut ours = workload.emitters(Backend::Vm, 1000, 1).remove(0);
    for frame in 0..400 {
        ours.advance(DT).unwrap();
        assert!(check(ours.instances(), by_hand.advance()), "{workload}, frame {frame}");
    }
}

#[test]
fn the_straight_line_code_gives_our_bits() {
    for (workload, isa) in
        Workload::ALL.into_iter().flat_map(|workload| Isa::available().map(move |isa| (workload, isa)))
    {
        compare(workload, straight_line::emitter(workload, 1000, isa), |ours, theirs| {
            bytemuck::cast_slice::<_, u32>(ours) == bytemuck::cast_slice::<_, u32>(theirs)
        });
    }
}

#[test]
fn the_scalar_code_gives_nearly_our_particles() {
    let close = |(a, b): &(&Instance, &Instance)| {
        (0..3).all(|axis| (a.position[axis] - b.position[axis]).abs() < 0.01)
            && a.color[3].abs_diff(b.color[3]) <= 1
    };
    for workload in Workload::ALL {
        // A hash that is one step from wrapping can land on the other side.
        compare(workload, scalar::emitter(workload, 1000), |ours, theirs| {
            ours.len() == theirs.len() && ours.iter().zip(theirs).filter(|pair| !close(pair)).count() <= 5
        });
    }
}

#[test]
fn the_stepped_scalar_code_gives_the_same_cloud() {
    let (mut ours, mut theirs) = (stepped::ours(Backend::Vm, 40_000), stepped::scalar(40_000));
    for _ in 0..120 {
        ours.advance(DT).unwrap();
        theirs.advance();
    }
    let totals = |instances: &[Instance]| {
        let parts: [fn(&Instance) -> f32; 4] =
            [|_| 1.0, |one| one.position[0].abs(), |one| one.position[1], |one| one.color[3].into()];
        parts.map(|part| instances.iter().map(part).sum::<f32>())
    };
    let (ours, theirs) = (totals(ours.instances()), totals(theirs.advance()));
    assert!(
        ours.iter().zip(theirs).all(|(ours, theirs)| (ours / theirs - 1.0).abs() < 0.03),
        "{ours:?}, {theirs:?}"
    );
}

#[test]
fn every_evaluator_gives_the_same_numbers() {
    let (inputs, isa) = (expressions::inputs(), Isa::widest(None));
    for expression in Expression::ALL {
        let [mut expected, mut results] = [(); 2].map(|()| vec![f32::NAN; POINTS]);
        expressions::reference(expression)(&inputs, &mut expected);
        let ours = [expressions::vm, expressions::jit].map(|new| new(expression, isa));
        for mut evaluate in [expressions::fidget, expressions::exmex, expressions::fasteval]
            .map(|new| new(expression))
            .into_iter()
            .chain(ours)
        {
            results.fill(f32::NAN);
            evaluate(&inputs, &mut results);
            assert!(
                results.iter().zip(&expected).all(|(result, expected)| (result - expected).abs() < 1e-5),
                "{expression}"
            );
        }
    }
}
