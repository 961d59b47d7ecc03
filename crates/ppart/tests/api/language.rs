//! What expressions and birth keys compute.

use std::f32::consts::{FRAC_PI_4, PI};

use crate::*;

/// An expression's value, both folded by the compiler and computed by a kernel. In it, `u` is 0.25.
fn value(expression: &str) -> f32 {
    let [folded, computed] = ["0.25", "life"].map(|u| {
        let text = format!("let u = {u}\nlifetime = 1\nx = {expression}");
        at(emitter(&text, burst(1)), 0.25).instances()[0].position[0]
    });
    assert_eq!(folded.to_bits(), computed.to_bits(), "{expression}");
    computed
}

#[test]
fn operators_and_functions_have_their_usual_meanings() {
    for (expression, expected) in [
        ("(u - 2) % 1.5", 1.25),
        ("(u + 2) % -1.5", -0.75),
        ("if u < 0 or not u > 1 and u != 0 then 1 else 2", 1.0),
        ("if u >= 1 then 1 else if u == 0.25 then 2 else 3", 2.0),
        ("floor(-u) + ceil(u) * 10 + round(u * 10) * 100", 309.0),
        ("fract(-u) + sign(-u)", -0.25),
        ("log(exp(u))", 0.25),
        ("asin(u * 2) + acos(u * 2)", PI / 2.0),
        ("atan2(u, -u)", 3.0 * FRAC_PI_4),
        ("deg(u * 720)", PI),
        ("mix(2, 6, u) + step(0.25, u) + step(1, u)", 4.0),
        ("smoothstep(0, 0.5, u)", 0.5),
        ("length((3, 4) * u) + normalize((0, u, 0)).y + length(normalize((0, 0) * u))", 2.25),
        ("dot((1, 2, 3), u) + cross((u, 0, 0), (0, 4, 0)).z", 2.5),
        ("curve(u, (0, 1), (0.5, 3), (1, 0))", 2.0),
        ("curve(u, (0.5, 7), (1, 0)) + curve(u, (-1, 0), (0, 1))", 8.0),
        ("gradient(u, (0, #ff0000), (1, #0000ff00)).a", 0.75),
        ("rgb(255 * u, 0, 0, 0.5).r + rgb(0, 0, 0).a", 1.25),
        ("dot(hsv(u * 360, 1, 1), (1, 10, 100, 0))", 10.5),
        ("ease_in(u) + ease_out(u)", 0.5),
        ("ease_out_back(u * 4) + ease_out_elastic(u * 9) + ease_out_bounce(u * 4) + ease_in_cubic(-u)", 3.0),
    ] {
        assert!((value(expression) - expected).abs() < 1e-5, "{expression} is {}", value(expression));
    }
}

fn draws(origin: &str, two_d: bool) -> Vec<Vec3> {
    let new = if two_d { emitter_2d } else { emitter };
    positions(&at(new(&format!("origin = {origin}"), burst(20_000)), 0.0))
}

#[test]
fn shapes_are_filled_evenly() {
    type Test = fn(Vec3) -> bool;
    // Each has a test that every point passes, and one that about half do.
    let shapes: [(&str, bool, Test, Test); 12] = [
        ("rect(2, 1)", true, |p| p.x.abs() <= 2.0 && p.y.abs() <= 1.0, |p| p.x.abs() < 1.0),
        ("rect(2, 1)", false, |p| p.y == 0.0 && p.z.abs() <= 1.0, |p| p.z > 0.0),
        (
            "ellipse(2, 1)",
            true,
            |p| (p.x / 2.0).hypot(p.y) <= 1.0001,
            |p| (p.x / 2.0).hypot(p.y).powi(2) < 0.5,
        ),
        ("disk(1)", false, |p| p.y == 0.0 && p.length() <= 1.0001, |p| p.length_squared() < 0.5),
        ("ring(2, 0.5)", true, |p| (0.9999..2.0001).contains(&p.length()), |p| p.length_squared() < 2.5),
        ("gaussian(1, 1, 0.25)", true, |p| p.length() <= 1.0001, |p| p.length() < 0.25 * 1.1774),
        ("line((1, 2, 0), (3, 6, 0))", false, |p| (p.y - 2.0 * p.x).abs() < 1e-5, |p| p.x < 2.0),
        ("box(1, 2, 3)", false, |p| p.abs().cmple(Vec3::new(1.0, 2.0, 3.0)).all(), |p| p.z.abs() < 1.5),
        ("sphere(1)", false, |p| p.length() <= 1.0001, |p| p.length() < 0.7937),
        ("shell(2)", false, |p| (p.length() - 2.0).abs() < 1e-4, |p| p.x.abs() < 1.0),
        ("cone((2, 0, 0), deg(60))", false, |p| p.is_normalized() && p.x > 0.4999, |p| p.x > 0.75),
        ("arc(0, pi / 2)", true, |p| p.is_normalized() && p.min_element() > -1e-6, |p| p.y > p.x),
    ];
    for (shape, two_d, all, half) in shapes {
        let points = draws(shape, two_d);
        let count = points.iter().filter(|&&point| half(point)).count();
        assert!(points.iter().all(|&point| all(point)) && count.abs_diff(10_000) < 300, "{shape}: {count}");
    }
}

pub fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let centred = |values: &[f32]| {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        values.iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let (a, b) = (centred(a), centred(b));
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

/// How many of one list's numbers are anywhere in the other.
pub fn shared(a: &[f32], b: &[f32]) -> usize {
    a.iter().filter(|value| b.contains(value)).count()
}

#[test]
fn each_call_site_and_each_part_is_a_stream_of_its_own() {
    for origin in
        ["(random(0, 1), random(0, 1), rand)", "random((0, 0, 0), 1)", "(pick(0, 1), pick(0, 1), rand2)"]
    {
        let points = draws(origin, false);
        let [x, y, z] = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).collect::<Vec<_>>());
        assert!(
            [(&x, &y), (&x, &z), (&y, &z)].iter().all(|(a, b)| correlation(a, b).abs() < 0.03),
            "{origin}"
        );
    }
}

#[test]
fn editing_one_line_leaves_the_draws_of_the_others() {
    let xs =
        |text| positions(&at(emitter(text, burst(50)), 0.0)).iter().map(|point| point.x).collect::<Vec<_>>();
    assert_eq!(
        xs("x = random(0, 1)"),
        xs("let a = random(0, 1)\ny = pick(a, random(1, 2))\n\nx = random(0, 1)")
    );
}

#[test]
fn equal_seeds_repeat_and_neighbouring_seeds_share_nothing() {
    let xs = |seed| -> Vec<f32> {
        positions(&at(emitter("x = random(0, 1)", burst(2000).seed(seed)), 0.0))
            .iter()
            .map(|point| point.x)
            .collect()
    };
    assert_eq!(xs(7), xs(7));
    for seed in 0..20 {
        let (a, b) = (xs(seed), xs(seed + 1));
        assert!(correlation(&a, &b).abs() < 0.08 && shared(&a, &b) < 4, "seed {seed}");
    }
}

#[test]
fn noise_is_smooth_and_curl_has_no_divergence() {
    let line = positions(&at(emitter("x = noise((burst_index * 0.01, 3.3, -7.1))", burst(5000)), 0.0));
    assert!(line.windows(2).all(|pair| pair[0].x.abs() <= 1.0 && (pair[0].x - pair[1].x).abs() < 0.04));
    assert!(line.iter().any(|point| point.x > 0.5) && line.iter().any(|point| point.x < -0.5));

    let text = "let p = box(5, 5, 5)
        let slopes = (
            curl(p + (0.01, 0, 0)).x - curl(p - (0.01, 0, 0)).x,
            curl(p + (0, 0.01, 0)).y - curl(p - (0, 0.01, 0)).y,
            curl(p + (0, 0, 0.01)).z - curl(p - (0, 0, 0.01)).z)
        origin = slopes * 50";
    let slopes = positions(&at(emitter(text, burst(500)), 0.0));
    assert!(
        slopes.iter().all(|slopes| slopes.element_sum().abs() < 0.03)
            && slopes.iter().any(|slopes| slopes.x > 1.0)
    );
}

#[test]
fn force_and_drag_are_solved_exactly() {
    for drag in [0.0_f32, 1e-4, 0.3, 0.34, 40.0] {
        let text =
            format!("lifetime = 2\norigin = (1, 0)\nvelocity = (0, 5, 0)\nforce = (0, 0, -2)\ndrag = {drag}");
        let (k, age) = (f64::from(drag).max(1e-9), 1.5);
        let glide = -(-k * age).exp_m1() / k;
        let expected = [1.0, (5.0 * glide) as f32, (-2.0 * (age - glide) / k) as f32];
        assert_near(positions(&at(emitter(&text, burst(1)), age))[0], expected, 1e-5);
    }
}

#[test]
fn a_velocity_can_aim_at_a_target_and_is_not_counted_twice() {
    let text = "param goal = (4, 5, 6)\npreset = ballistic\nlifetime = random(1, 2)\norigin = sphere(3)
        velocity = (goal - origin) / lifetime\nlet rest = (vel_x, vel_y, vel_z) * age_left\nx = rest.x\ny = rest.y\nz = rest.z";
    positions(&at(emitter(text, burst(20)), 0.7))
        .into_iter()
        .for_each(|point| assert_near(point, [4.0, 5.0, 6.0], 1e-4));
}

#[test]
fn a_param_that_is_read_at_birth_never_moves_a_live_particle() {
    let text = "param lift = 1 in 0..5\nlifetime = 9\nvelocity = (lift, 0, 0)\ny = lift\nz = at_birth(lift + emitter_time)";
    let mut emitter = emitter(text, settings().spawn_rate(1.0));
    emitter.advance(0.5).unwrap();
    emitter.set_named_param("lift", 3.0).unwrap();
    emitter.advance(1.0).unwrap();
    assert_eq!(positions(&emitter), [Vec3::new(1.5, 3.0, 1.0), Vec3::new(1.5, 3.0, 4.0)]);
    assert!(emitter.set_named_param("lfit", 1.0).unwrap_err().to_string().contains("lift"));
    assert!(emitter.set_named_param("lift", Vec3::ONE).is_err());
}

#[test]
fn a_delay_hides_a_particle_until_its_age_starts() {
    let staggered = emitter("delay = burst_index / burst_count\nlifetime = 0.5\nx = t", burst(4));
    let seen = |time| {
        particles(&at(staggered.clone(), time))
            .iter()
            .map(|p| (p.id, p.life, p.position().x))
            .collect::<Vec<_>>()
    };
    assert_eq!(seen(0.375), [(0, 0.375, 0.75), (1, 0.125, 0.25)]);
    assert_eq!(seen(1.125), [(3, 0.375, 0.75)]);
    assert!(at(staggered, 1.3).is_finished());
}
