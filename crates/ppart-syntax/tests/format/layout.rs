//! The layout, case by case.

use ppart_syntax::{Code, Dialect};

use crate::{EFFECT, PROFILE, formatted, properties::assert_faithful};

#[track_caller]
fn assert_layout(dialect: Option<Dialect>, before: &str, after: &str) {
    assert_eq!(formatted(before, dialect).as_deref(), Ok(after));
    assert_faithful(before, after, dialect);
}

#[test]
fn tokens_are_spaced_and_keep_their_spelling() {
    for (before, after) in [
        ("  Size\t=4.", "Size = 4."),
        ("x=sin (t*+.50)^2%1E3-params [ 0 ]", "x = sin(t * +.50) ^ 2 % 1E3 - params[0]"),
        ("x=--t- -t+-+(t)", "x = - -t - -t + - +(t)"),
        ("spin = - 2", "spin = -2"),
        ("force=( 0 ,\n- 1,\u{a0}0, )", "force = (0, -1, 0)"),
        ("x=if(t>=1)and not(t!=2)then-1 else(t,)", "x = if (t >= 1) and not (t != 2) then -1 else (t)"),
        ("let  a=pos . x+(1,2) .y+#FFaa00 .r+1 . x", "let a = pos.x + (1, 2).y + #FFaa00.r + 1 .x"),
        ("param  a=1 in 0 .. 5", "param a = 1 in 0..5"),
        ("param a=1 in-1 .. - 0.5", "param a = 1 in -1..-0.5"),
        ("param a=1 in 0 .. .5", "param a = 1 in 0 .. .5"),
        ("param a=1 in 0.  ..5", "param a = 1 in 0. .. 5"),
        ("frames=[ \"a  #b.png\" ,\"c//d\",]", "frames = [\"a  #b.png\", \"c//d\"]"),
    ] {
        assert_layout(PROFILE, before, &format!("{after}\n"));
    }
}

#[test]
fn one_blank_line_stays_between_groups() {
    assert_layout(PROFILE, "\n\nx = 1\n \n\n\t\n# y\ny = (\n\n2)\n\n", "x = 1\n\n# y\ny = (2)\n");
    assert_layout(PROFILE, " \n\n", "");
    assert_layout(
        EFFECT,
        "[A]\n\na = 1\n\n\nb = 2\n\n[/A]\n\n\n[B/]",
        "[A]\n    a = 1\n\n    b = 2\n[/A]\n\n[B/]\n",
    );
    assert_layout(EFFECT, "a = [\n\n{},\n\n\n{}\n\n]", "a = [\n    {},\n\n    {},\n]\n");
}

#[test]
fn blocks_are_indented() {
    assert_layout(
        EFFECT,
        "$v=()\n  [ Big  One ] parent=@Other One [Node2D /][ / Big  One] // end",
        "$v = ()\n[Big  One]\n    parent = @Other One\n    [Node2D/]\n[/Big  One] // end\n",
    );
}

#[test]
fn a_table_is_tall_if_line_ends_part_its_entries() {
    assert_layout(EFFECT, "a =\n{\nb=1,\n\"c d\"={ },\n}", "a = { b = 1, \"c d\" = {} }\n");
    assert_layout(
        EFFECT,
        "a = [{b=1\nc=2,d=3}]",
        "a = [\n    {\n        b = 1\n        c = 2\n        d = 3\n    },\n]\n",
    );
}

#[test]
fn a_quoted_formula_is_text() {
    assert_layout(EFFECT, "profile={x=\"sin( t )*2\"}", "profile = { x = \"sin( t )*2\" }\n");
}

#[test]
fn comments_stay_where_they_are() {
    for (before, after) in [
        ("   #a  \nx=1//b\t\n#ff8800", "#a\nx = 1 //b\n#ff8800\n"),
        ("color=#ff8800#ff8800", "color = #ff8800 #ff8800\n"),
        (
            "x=min(# a\n# b\n1# c\n,2+# d\n3\n# e\n)# f",
            "x = min( # a\n    # b\n    1, # c\n    2 + # d\n    3,\n    # e\n) # f\n",
        ),
        ("x=f(# a\n)", "x = f( # a\n)\n"),
        ("x=params[0 # a\n]", "x = params[\n    0 # a\n]\n"),
    ] {
        assert_layout(PROFILE, before, after);
    }
    assert_layout(
        EFFECT,
        "[A]#a\nb=# c\n{#d\ne=1,#facade\n}\n#f\n[/A]",
        "[A] #a\n    b = # c\n    { #d\n        e = 1 #facade\n    }\n    #f\n[/A]\n",
    );
}

#[test]
fn a_comma_never_turns_a_comment_into_a_colour() {
    assert_layout(
        PROFILE,
        "x=(1 #facade\n,2\n#decade\n)",
        "x = (\n    1 #facade\n    ,\n    2\n    #decade\n)\n",
    );
}

#[test]
fn a_line_breaks_only_past_120_columns() {
    let [fits, over] = [109, 110].map(|length| "é".repeat(length));
    let line = format!("w = f(a{fits}, 1) # a comment does not count\n");
    assert_layout(PROFILE, &line, &line);
    assert_layout(PROFILE, &format!("w = f(a{over}, 1)"), &format!("w = f(\n    a{over},\n    1,\n)\n"));
}

#[test]
fn the_widest_bracket_breaks() {
    let stop = "(0.125, #ff880000),";
    assert_layout(
        PROFILE,
        &format!("color = sin(t) * gradient(t, {}) * mix(1, 2, t)", stop.repeat(6)),
        &format!(
            "color = sin(t) * gradient(\n    t,\n{}) * mix(1, 2, t)\n",
            format!("    {stop}\n").repeat(6)
        ),
    );
}

#[test]
fn a_long_part_breaks_at_its_loosest_operators() {
    let name = "a".repeat(50);
    assert_layout(
        PROFILE,
        &format!("let b = ({name} * 2 + {name} / -3 - {name})"),
        &format!("let b = (\n    {name} * 2\n    + {name} / -3\n    - {name}\n)\n"),
    );
    assert_layout(
        PROFILE,
        &format!("let b = (if t < 1 then {name} else if t < 2 then {name} else 0)"),
        &format!("let b = (\n    if t < 1 then {name}\n    else if t < 2 then {name}\n    else 0\n)\n"),
    );
}

#[test]
fn short_parts_share_lines() {
    assert_layout(
        PROFILE,
        &format!("frame = pick({})", "-100,".repeat(25)),
        &format!("frame = pick(\n   {}\n   {}\n)\n", " -100,".repeat(19), " -100,".repeat(6)),
    );
}

#[test]
fn nothing_breaks_outside_brackets_or_where_perro_could_read_it() {
    let waves = "sin(t) * params[0] + ".repeat(10);
    for line in [
        format!("width = {}1\n", "t + ".repeat(40)),
        format!("X = {waves}1\n"),
        format!("force = (0.{0}, -0.{0}, 0)\n", "1".repeat(60)),
    ] {
        assert_layout(PROFILE, &line, &line);
    }
    for text in
        [format!("x = {waves}floor(t)"), format!("let a = 1\nx = {waves}a"), format!("width = {waves}1")]
    {
        assert!(formatted(&text, PROFILE).unwrap().lines().all(|line| line.len() <= 120), "{text}");
    }
    assert_layout(
        EFFECT,
        &format!("profile = {{ x = {waves}1 }}"),
        &format!("profile = {{\n    x = {waves}1\n}}\n"),
    );
}

#[test]
fn lines_end_as_the_first_did() {
    for ending in ["\n", "\r\n", "\r"] {
        let after = "x = 1\n\ny = ( # a\n    2\n)\n".replace('\n', ending);
        assert_layout(PROFILE, &format!("x=1{ending}{ending}y=(# a\n2)"), &after);
    }
    assert_layout(PROFILE, "x=1\r", "x = 1\r");
    assert_layout(EFFECT, "[A][/A]\r", "[A]\n[/A]\n");
}

#[test]
fn a_subtraction_that_looks_like_two_parts_keeps_that_look() {
    for (before, after) in [
        ("force=(0   -9.8,0)", "force = (0 -9.8, 0)\n"),
        ("force=(0\n-9.8*k,0)", "force = (0 -9.8 * k, 0)\n"),
        ("collide=[plane((0 -up,0),1 -2)]", "collide = [plane((0 -up, 0), 1 - 2)]\n"),
        ("force=(0-9.8,1- 2,3 --4)", "force = (0 - 9.8, 1 - 2, 3 - -4)\n"),
    ] {
        assert_layout(PROFILE, before, after);
    }
}

#[test]
fn an_entry_stays_as_written_where_an_allow_comment_would_reach_other_text() {
    for entry in ["x=mix(0, -t^2\n  + 1, # ppart: allow(a)\n  2)", "x=mix(-t^2, 1, # ppart: allow(a)\n2)"] {
        assert_layout(PROFILE, &format!("y=1\n  {entry} \nz=2"), &format!("y = 1\n{entry}\nz = 2\n"));
    }
    assert_layout(PROFILE, "# ppart: allow(a)\nx=mix(0,\n1,2)", "# ppart: allow(a)\nx = mix(0, 1, 2)\n");
    assert_layout(PROFILE, "x=mix(0,\n1,2) # ppart: allow(a)", "x = mix(0, 1, 2) # ppart: allow(a)\n");
}

#[test]
fn mistakes_are_refused() {
    for (text, code) in [
        ("x = sin(t", Code::BadBracket),
        ("a = { at = 0,5 }", Code::BadBracket),
        ("x = Math.PI", Code::UnknownName),
        ("speed max = 1", Code::UnknownKey),
        ("[A]", Code::BadBlock),
        // With one space, the block's name would be `A or b`.
        ("a = @A  or b", Code::TooComplex),
    ] {
        assert_eq!(formatted(text, EFFECT), Err(vec![code]), "{text}");
    }
}

#[test]
fn a_scene_comes_back_as_it_is() {
    let scene = "[A]\n  a=Vec2(1,2)   b=3\n[/A]";
    assert_eq!(formatted(scene, Some(Dialect::PerroScene)).as_deref(), Ok(scene));
}
