//! The tree that each construct gives, written out with its grouping made plain.

use ppart_syntax::{Block, Diagnostics, Dialect, Entry, Expr, ExprKind, Role, Source, parse, parse_scene};

fn joined<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn expr(value: &Expr<'_>) -> String {
    match &value.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::Color(bytes) => format!("#{:08x}", u32::from_be_bytes(*bytes)),
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Text(text) => format!("'{text}'"),
        ExprKind::Reference(name) => format!("@{name}"),
        ExprKind::Call(name, arguments) => format!("{}({})", name.text, joined(arguments, expr)),
        ExprKind::Index(name, index) => format!("{}[{}]", name.text, expr(index)),
        ExprKind::Field(whole, field) => format!("{}.{}", expr(whole), field.text),
        ExprKind::Group(inner) => format!("Group({})", expr(inner)),
        ExprKind::Tuple(parts) => format!("({})", joined(parts, expr)),
        ExprKind::BareList(parts) => format!("Bare({})", joined(parts, expr)),
        ExprKind::List(items) => format!("[{}]", joined(items, expr)),
        ExprKind::Table(entries) => format!("{{{}}}", joined(entries, entry)),
        ExprKind::Not(inner) => format!("Not({})", expr(inner)),
        ExprKind::Signed(sign, inner) => format!("{sign:?}({})", expr(inner)),
        ExprKind::If(arms, last) => {
            format!("If({}, {})", joined(arms, |arm| joined(arm, expr)), expr(last))
        }
        ExprKind::Chain(first, links) => {
            let links = joined(links, |link| format!("{:?} {}", link.op, expr(&link.operand)));
            format!("<{} {links}>", expr(first))
        }
        ExprKind::Broken(_) => "Broken".into(),
    }
}

fn entry(entry: &Entry<'_>) -> String {
    let role = match entry.role {
        Role::Key => "",
        Role::Let => "let ",
        Role::Param => "param ",
        Role::Import => return format!("import {}", expr(&entry.value)),
    };
    let range = entry.range.as_deref().map(|[low, high]| format!(" in {}..{}", expr(low), expr(high)));
    format!("{role}{} = {}{}", entry.key.text, expr(&entry.value), range.unwrap_or_default())
}

fn lines(block: &Block<'_>) -> Vec<String> {
    let blocks = block.blocks.iter().flat_map(|inner| {
        let body = lines(inner).into_iter().map(|line| format!("  {line}"));
        [format!("[{}]", inner.name.text)].into_iter().chain(body)
    });
    block.entries.iter().map(entry).chain(blocks).collect()
}

/// A scene's tree, and how many errors it has.
fn scene(text: &str, dialect: Dialect) -> (String, usize) {
    let (source, mut out) = (Source::decode(text.as_bytes()), Diagnostics::default());
    (lines(&parse_scene(&source, dialect, &mut out)).join("\n"), out.errors())
}

#[test]
fn profile_entries() {
    for (text, expected) in [
        ("x = 1 - 2 + 3 * 4 % -5", "x = <1 Subtract 2, Add <3 Multiply 4, Remainder Minus(5)>>"),
        ("x = -t^2", "x = <Minus(t) Power 2>"),
        ("x = a or not b<-1 and c", "x = <a Or <Not(<b Less Minus(1)>) And c>>"),
        ("x = if a then 1 else if b then 2 else 3 + 4", "x = If(a, 1, b, 2, <3 Add 4>)"),
        (
            "x = (1, 2,).y * f().r * (params[(0)])",
            "x = <(1, 2).y Multiply f().r, Multiply Group(params[Group(0)])>",
        ),
        ("x = 1, 2", "x = Bare(1, 2)"),
        ("let a = #ff8800 # orange", "let a = #ff8800ff"),
        ("param a = 4. in 0..5", "param a = 4 in 0..5"),
        ("Texture = \"a #1//b.png\"", "Texture = 'a #1//b.png'"),
        ("frames = (4, 2)", "frames = (4, 2)"),
        ("frames = [\n  \"a.png\",\n  (0, 0, 8, 8),\n]", "frames = ['a.png', (0, 0, 8, 8)]"),
        ("collide = [plane((0, 1), 0)]", "collide = [plane((0, 1), 0)]"),
    ] {
        let (source, mut out) = (Source::decode(text.as_bytes()), Diagnostics::default());
        assert_eq!(joined(&parse(&source, &mut out).entries, entry), expected);
        assert_eq!(out.into_sorted(), []);
    }
}

#[test]
fn an_effect_is_read_whole() {
    let expected = "\
param height = 200 in 50..400
let half = <height Divide 2>
max_particles = 4000
[Rocket]
  [ParticleEmitter2D]
    profile = 'rocket.ppart'
    burst = [{count = 4, at = 0, repeat = 9, every = 2.5}, {count = 1, at = 1}]
    on_death = {emitter = @Big Sparks, count = 80, params = {hue = hue}}
    [Node2D]
      position = (0, Minus(half))
[Big Sparks]
  [ParticleEmitter2D]
    params = []
    profile = {param hue = 0 in 0..360, let fade = If(<t Less 0.5>, 1, <2 Subtract <2 Multiply t>>), \
color = mix(#ffb347ff, hsv(hue, 1, 1), t), alpha = fade, frames = ['a.png', 'b.png']}
    [Node2D]";
    let text = include_str!("files/fireworks.peffect");
    for text in [text, &text.replace('\n', "\r\n"), &text.replace("    ", "")] {
        assert_eq!(scene(text, Dialect::Effect), (expected.into(), 0));
    }
}

#[test]
fn a_perro_scene_gives_only_emitters_and_what_places_them() {
    let expected = "\
$root = @Camp
$smoke = 'res://smoke.ppart'
[Camp]
  [Node3D]
[Sign]
  parent = @Camp
  [Label3D]
    position = Broken
    [Node3D]
      position = (1, 0.5, Minus(2))
      visible = yes
      rotation_deg = (0, 90, 0)
      scale = Broken
[Smoke]
  parent = $root
  [ParticleEmitter3D]
    profile = $smoke
    seed = 41
    sim_mode = 'cpu'
    params = []
    [Node3D]
      position = (0, 1, 0)";
    assert_eq!(scene(include_str!("files/camp.scn"), Dialect::PerroScene), (expected.into(), 0));
}

#[test]
fn the_root_holds_every_comment() {
    let source = Source::decode(include_bytes!("files/fireworks.peffect"));
    let root = parse_scene(&source, Dialect::Effect, &mut Diagnostics::default());
    let comments: Vec<&str> = root.comments.iter().map(|&span| &source.text()[span]).collect();
    assert_eq!(comments, ["# Rockets that burst into sparks.", "// a straggler", "# to nothing"]);
}

#[test]
fn a_table_may_open_on_the_next_line() {
    assert_eq!(scene("a =\n{\n  b = 1\n}", Dialect::Effect), ("a = {b = 1}".into(), 0));
}

#[test]
fn what_follows_a_mistake_keeps_its_place() {
    for (text, expected) in [
        ("[A]\n  a = 1\n[B]\n  b = 2\n[/B]", "[A]\n  a = 1\n[B]\n  b = 2"),
        ("[A]\n  a = 1\n[/Z]\n[B/]", "[A]\n  a = 1\n[B]"),
        ("[A]\na = (1, 2\n[/A]\n[B/]", "[A]\n  a = Broken\n[B]"),
        ("a = { b = 1\nc = 2", "a = {b = 1}\nc = 2"),
        ("a = { b = sin(1, c = 2 }", "a = {b = Broken, c = 2}"),
        ("a = { b = 1 +, c = 2 }", "a = {b = Broken, c = 2}"),
    ] {
        assert_eq!(scene(text, Dialect::Effect), (expected.into(), 1), "{text}");
    }
}
