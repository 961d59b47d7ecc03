//! Every kind of diagnostic, declared once. `ppartc explain` and the book are both fed from this table.

/// Whether a diagnostic stops a file from compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not, but the file probably does something that its author did not mean.
    Warning,
}

/// A small file that draws one code and no other, and the same file put right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Example {
    pub wrong: &'static str,
    pub right: &'static str,
}

impl Example {
    /// Whether it is an effect, and not a profile.
    pub fn is_effect(self) -> bool {
        self.wrong.starts_with('[')
    }
}

macro_rules! codes {
    ($(
        $(#[doc = $doc:literal])+ $severity:ident $code:ident $name:literal,
        why $why:literal $(, wrong $wrong:expr, right $right:expr)?;
    )+) => {
        /// A kind of diagnostic. Names are stable, because scripts filter on them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code {
            $($(#[doc = $doc])+ $code,)+
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$code),+];

            /// The name in reports.
            pub fn name(self) -> &'static str {
                match self { $(Code::$code => $name,)+ }
            }

            /// How serious it is.
            pub fn severity(self) -> Severity {
                match self { $(Code::$code => Severity::$severity,)+ }
            }

            /// What it means, in one line of Markdown.
            pub fn explanation(self) -> &'static str {
                match self { $(Code::$code => concat!($($doc),+).trim_start(),)+ }
            }

            /// Why it matters and what to do, in Markdown.
            pub fn rationale(self) -> &'static str {
                match self { $(Code::$code => $why,)+ }
            }

            /// A file that draws it, where a short one can.
            pub fn example(self) -> Option<Example> {
                match self { $(Code::$code => None $(.or(Some(Example { wrong: $wrong, right: $right })))?,)+ }
            }
        }
    };
}

/// An effect of one emitter with these lines.
macro_rules! effect {
    ($($line:literal),+) => {
        concat!("[Sparks]\n    [ParticleEmitter3D]\n", $("        ", $line, "\n",)+ "    [/ParticleEmitter3D]\n[/Sparks]")
    };
}

impl Code {
    /// The code of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// Whether a comment can silence it. That goes for every warning but those about such comments.
    pub fn can_be_silenced(self) -> bool {
        self.severity() == Severity::Warning && !matches!(self, Self::BadAllow | Self::UnusedAllow)
    }

    /// All that there is to say about it, in Markdown without a heading.
    pub fn article(self) -> String {
        let mut article = format!("{}\n\n{}\n", self.explanation(), self.rationale());
        if let Some(example @ Example { wrong, right }) = self.example() {
            let language = if example.is_effect() { "peffect" } else { "ppart" };
            article +=
                &format!("\nWrong:\n\n```text\n{wrong}\n```\n\nRight:\n\n```{language}\n{right}\n```\n");
        }
        article
    }
}

codes! {
    /// The file is over 1 MiB.
    Error FileTooLarge "file-too-large",
    why "A profile is a few lines, so a file this large is most likely something else under the wrong name. \
        None of it is read. If a tool writes it, name what repeats with `let`, or split the effect.";

    /// The file is not UTF-8, and has no byte-order mark to say what it is. Stray bytes in comments are let through.
    Error BadEncoding "bad-encoding",
    why "An editor that saves in a legacy code page writes `×` or `é` as a byte that could stand for several \
        characters. Reports show it as `\u{fffd}`. Type the character again, and save the file as UTF-8.",
    wrong "x = t \u{fffd} 2", right "x = t * 2";

    /// A `.ppartb` is cut short, damaged, or from a later release.
    Error BadCompiledFile "bad-compiled-file",
    why "A game could not load it. Build it again from its text, and keep version control and file transfers from \
        converting its line endings.";

    /// Brackets, signs and conditions nest more than 128 deep.
    Error TooDeep "too-deep",
    why "The limit keeps any file from overflowing the stack of the game that loads it. A flat sum or a chain of \
        `else if` does not nest, and `let` takes a deep expression apart.";

    /// The file needs more operations, params or frozen values than the limits allow.
    Error TooComplex "too-complex",
    why "The limits bound the time that loading takes and the memory of each particle. The message names the one \
        that was passed. Work out what is repeated once, with `let`, or split the effect into several.";

    /// A character that the language does not have, such as a typographic minus from a word processor.
    Error BadCharacter "bad-character",
    why "Text from a web page, a chat or an input method can hold characters that look like ASCII, or that cannot \
        be seen at all. The message gives the character's number where its looks would mislead.",
    wrong "x = 1 − t", right "x = 1 - t";

    /// A number with a suffix, a unit, a decimal comma or a second point, or one that is not finite.
    Error BadNumber "bad-number",
    why "Numbers carry no type and no unit. Times are in seconds and angles in radians, so `1500ms` is `1.5` and \
        `90°` is `deg(90)`. A comma always separates two values.",
    wrong "size = 2.5f", right "size = 2.5";

    /// A colour that is not `#rrggbb` or `#rrggbbaa`.
    Error BadColor "bad-color",
    why "`#` also starts a comment, so only six or eight hexadecimal digits where a value is wanted make a colour. \
        The short forms of CSS would turn comments such as `#add` into values.",
    wrong "color_start = #f80", right "color_start = #ff8800";

    /// A line that is not one `key = value`.
    Error BadEntry "bad-entry",
    why "Each line sets one key, or declares one `let` or `param`. A value goes on to the next line only while a \
        bracket is open, and a note needs a `#` before it.",
    wrong "size: 4", right "size = 4";

    /// In an effect or a scene: a block's tag that is malformed, or that has no partner.
    Error BadBlock "bad-block",
    why "Tags, and not indentation, decide which emitter a key belongs to. Each `[Name]` needs a `[/Name]` in the \
        same spelling, and inner blocks close first.",
    wrong "[Sparks]\n    [ParticleEmitter3D]\n        profile = { size = 4 }\n[/Sparks]",
    right effect!("profile = { size = 4 }");

    /// Something that another language writes this way, and this one writes differently.
    Error ForeignSyntax "foreign-syntax",
    why "There is one way to write each thing: `^` for a power, `and`, `or` and `not`, `if … then … else …`, tuples \
        in round brackets, and nothing at the end of a line. Only paths take quotes.",
    wrong "x = t ** 2", right "x = t ^ 2";

    /// A bracket without its partner, or a tuple without its brackets.
    Error BadBracket "bad-bracket",
    why "Where a bracket closes changes the value: `sin(t) * 2` is not `sin(t * 2)`. The report points at the one \
        that is alone, which may be some way from where the other belongs.",
    wrong "x = sin(t * 2", right "x = sin(t * 2)";

    /// A key, an operator or a comma with no value after it.
    Error MissingValue "missing-value",
    why "It is usually left over from an edit. To give a key its default, delete the whole line. An `if` always \
        needs an `else`, since every particle needs a value.",
    wrong "y = t +", right "y = t + 1";

    /// Two values with nothing between them.
    Error MissingOperator "missing-operator",
    why "Values side by side are not multiplied, because what is missing could as well be a comma, or the `#` of a \
        comment.",
    wrong "x = 2t", right "x = 2 * t";

    /// A key that does not exist, or that belongs somewhere else.
    Error UnknownKey "unknown-key",
    why "If it were passed over, the key that was meant would keep its default without a word. A profile says how \
        one particle behaves; how many there are, and where, are keys of an emitter. To name a value, use `let`.",
    wrong "lifetime_mn = 0.5", right "lifetime_min = 0.5";

    /// A preset that does not exist.
    Error UnknownPreset "unknown-preset",
    why "A preset is one of a few built-in motions, and not a whole effect. For any other motion, write `velocity` \
        and `force`, or `x`, `y` and `z`. `ppartc new` has whole effects to start from.",
    wrong "preset = spirall", right "preset = spiral";

    /// An input, a function, a param or a block that does not exist. Letter case matters inside expressions.
    Error UnknownName "unknown-name",
    why "An expression can read the built-in inputs, and the `let`s and `param`s above it. It cannot read a key. \
        A profile in a file of its own cannot read the names of the effect that plays it, which hands them over in `params`.",
    wrong "x = sin(lfie)", right "x = sin(life)";

    /// A function with too many or too few arguments, or brackets after something that takes none.
    Error WrongArguments "wrong-arguments",
    why "Arguments go by position, so one that is left out would shift the rest. The help shows the whole call. \
        Inputs such as `rand` are values, and `params` takes square brackets.",
    wrong "y = clamp(t, 1)", right "y = clamp(t, 0, 1)";

    /// A value with too many or too few parts for where it stands.
    Error WrongType "wrong-type",
    why "Only a missing z or alpha is filled in, since any other part would be a guess. A condition is not a number \
        either: `if … then 1 else 0` makes one of it.",
    wrong "color_end = (1.0, 0.4)", right "color_end = (1.0, 0.4, 0.0)";

    /// Something that must be a constant, such as a param's default, reads a value that changes.
    Error NotConstant "not-constant",
    why "It is worked out once, when the file is loaded, and there is no particle then. For a value that differs \
        between particles, use `let`.",
    wrong "param lift = rand\ny = lift * t", right "let lift = rand\ny = lift * t";

    /// A key that is read at birth, or `at_birth`, is given something that changes with age.
    Error ChangesWithAge "changes-with-age",
    why "At birth every particle's age is 0, so the value would never change as it seems to. Other keys follow age: \
        `scale` for `size`, `accel` for `force`, and `rotation` for `spin`.",
    wrong "size = 8 * (1 - t)", right "size = 8\nscale = 1 - t";

    /// A key reads an input that is worked out from that key, a function calls itself, or `parent`s, sub-emitters, imports or nested effects go round in a circle.
    Error Cycle "cycle",
    why "Each would have to be known before the other. Name the shared value with `let`, and read that in both \
        places. For sub-emitters, end the chain with an emitter that triggers nothing.",
    wrong "preset = ballistic\nspeed_max = speed * 2",
    right "preset = ballistic\nlet slowest = 2\nspeed_min = slowest\nspeed_max = slowest * 2";

    /// Two keys that do the same job, or two params of one name.
    Error Conflict "conflict",
    why "One of the two would have to be passed over, and an edit to it would then seem to do nothing. Keep one, \
        and write into it what the other was for.",
    wrong "color = #ff8800\ncolor_end = #ff0000", right "color = mix(#ff8800, #ff0000, t)";

    /// The longest lifetime cannot be worked out, and prewarming, seeking and the particle budget need it.
    Error UnboundedLifetime "unbounded-lifetime",
    why "It sets how much memory an emitter takes, and how far back a seek has to look. Give a range to each param \
        that `lifetime` reads, or cap it with `lifetime_max`.",
    wrong "lifetime = params[0]", right "param seconds = 1 in 0.5..3\nlifetime = seconds";

    /// The ends of a range, or the points of a curve, do not rise.
    Error BadOrder "bad-order",
    why "Each point of a curve is `(position, value)`, and they are read from left to right. They are not sorted for \
        you, because points out of order often have their two parts swapped.",
    wrong "y = curve(t, (1, 0), (0, 1))", right "y = curve(t, (0, 1), (1, 0))";

    /// A word that a key does not take, or a number that it cannot use.
    Error BadValue "bad-value",
    why "There is no nearest value to fall back on, as there is for a number that is only out of range. The help \
        says what the key takes.",
    wrong "blend = additive", right "blend = add";

    /// A key that another needs is not there.
    Error MissingKey "missing-key",
    why "Most keys have a default, but nothing can stand in for an emitter's `profile`, a burst's `count`, or the \
        image that a sprite sheet is cut from.",
    wrong "frames = (2, 1)\nframe = life * 8", right "texture = \"leaf.png\"\nframes = (2, 1)\nframe = life * 8";

    /// A profile, an image or a mesh that cannot be found or read.
    Error MissingFile "missing-file",
    why "A path starts from the folder of the file that names it, and `res://` from the nearest `res` folder or \
        from `--root`. Letter case matters on Linux, so a path that works on Windows or macOS can fail in CI.",
    wrong "texture = \"laef.png\"", right "texture = \"leaf.png\"";

    /// An effect's rates, bursts and sub-emitters multiply to more particles than the limit, or than `--max-particles`.
    Error TooManyParticles "too-many-particles",
    why "An emitter has about its rate times its longest lifetime alive, and a sub-emitter multiplies that by its \
        `count`. The report is at the emitter that takes the sum past the limit. A fixed pool caps it.",
    wrong effect!("profile = { lifetime = 10 }", "burst = { count = 50000, repeat = forever, every = 0.1 }"),
    right effect!("profile = { lifetime = 10 }", "burst = { count = 500, repeat = forever, every = 0.1 }");

    /// Prewarming an effect is more work than one frame may take, so it could not start.
    Error TooMuchToPrewarm "too-much-to-prewarm",
    why "Particles that have step keys, a trail or bounds are prewarmed tick by tick, through one longest lifetime. \
        The work is their number times the ticks, so halving the lifetime takes away three quarters of it.",
    wrong effect!("profile = { lifetime = 60, velocity = disk(1), accel = -pos }", "spawn_rate = 20000", "prewarm = true"),
    right effect!("profile = { lifetime = 6, velocity = disk(1), accel = -pos }", "spawn_rate = 20000", "prewarm = true");

    /// With `--portable`: something that Perro would reject or silently misread.
    Error NotPortable "not-portable",
    why "Perro reads a smaller language, and uses a key's default for whatever it cannot read, without a word. The \
        file would play here and look different there.",
    wrong "size = 5 # pixels", right "# pixels\nsize = 5";

    /// A later line replaces this key's value.
    Warning RepeatedKey "repeated-key",
    why "The last one counts, so an edit to the first seems to do nothing. Often one of the two is a copy that was \
        meant to become another key.",
    wrong "size_min = 0.5\nsize_min = 1.2", right "size_min = 0.5\nsize_max = 1.2";

    /// A value outside its key's range. It is corrected before use.
    Warning OutOfRange "out-of-range",
    why "What plays is not what the file says, and the message gives the value that is used. The usual causes are \
        the wrong unit, and one end of a range that has passed the other's default.",
    wrong "color_start = (255, 120, 40, 255)", right "color_start = rgb(255, 120, 40)";

    /// A number that looks to be in the wrong unit: degrees for radians, 0..255 for 0..1, or world units for pixels.
    Warning WrongUnit "wrong-unit",
    why "The number is legal, but 90 radians is over fourteen turns. `deg` takes degrees, and `rgb` takes parts in \
        0..255. Sizes are in screen pixels unless there is `size_unit = world`, so `width = 0.3` alone is a speck.",
    wrong "rotation = 90", right "rotation = deg(90)";

    /// `-a^b` is `(-a)^b` and `a^b^c` is `(a^b)^c` here, unlike in mathematics.
    Warning SurprisingPower "surprising-power",
    why "Perro reads them so, and its files must play the same here. So `-t^2` is never negative, and a particle \
        that was meant to fall rises. Brackets say which is meant.",
    wrong "y = -t^2", right "y = -(t^2)";

    /// A value that nothing reads, or one that always reads as 0.
    Warning NoEffect "no-effect",
    why "Tuning it changes nothing. It usually means that another key is missing, or that the profile was written \
        for the other dimension. In a profile, most keys are let through at their defaults, since tools write every \
        key out.",
    wrong "preset_param_a = 3", right "preset = spiral\npreset_param_a = 3";

    /// A subtraction in a tuple that looks like two numbers.
    Warning MissingComma "missing-comma",
    why "`(0 -9.8, 0)` is the valid pair `(-9.8, 0)`, so gravity pulls sideways. To subtract, put a space on both \
        sides of the `-`. `ppartc fmt` keeps the spacing as it is, since it cannot know which was meant.",
    wrong "force = (0 -9.8, 0)", right "force = (0, -9.8, 0)";

    /// A file with named params also reads `params[i]`, which are the same slots.
    Warning MixedParams "mixed-params",
    why "Named params take the slots from 0 on, in order. An index beside them reads one of those, and reads another \
        as soon as a `param` is added above.",
    wrong "param lift = 1\ny = lift * params[0]", right "param lift = 1\nparam gain = 1\ny = lift * gain";

    /// A value that is infinite or NaN for some particle, given the ranges of the inputs and of declared params.
    Warning NotFinite "not-finite",
    why "In a position or a size it hides the particle, which shows as a flicker, and in `pos` it does so for good. A \
        fault is reported only if a particle with it can be made up, and never if it depends on a param without a range.",
    wrong "y = 1 / t", right "y = 1 / (t + 0.1)";

    /// Every particle is invisible all its life, or there can be none.
    Warning NeverSeen "never-seen",
    why "The effect costs time and shows nothing. The report is at the key that hides it, whatever its inputs are \
        within their ranges.",
    wrong "alpha = t - 1", right "alpha = 1 - t";

    /// A division by zero, or a position that is never finite.
    Warning NeverFinite "never-finite",
    why "Arithmetic never fails. A particle whose position is infinite or NaN is left out of the frame, so the \
        effect plays and shows nothing.",
    wrong "x = 1 / 0", right "x = 1 / 2";

    /// A `# ppart: allow(…)` comment that is malformed, or that names an error or an unknown code.
    Warning BadAllow "bad-allow",
    why "It silences nothing. The comment takes the codes of warnings, with commas between them, and any reason after \
        the bracket. An error cannot be silenced, because the file would still not load.",
    wrong "# ppart: allow(wrong-units)\nrotation = 1", right "# ppart: allow(wrong-unit)\nrotation = 90";

    /// A `# ppart: allow(…)` comment for a warning that its line does not have.
    Warning UnusedAllow "unused-allow",
    why "It is left over from an edit or stands by the wrong line, and would hide a real mistake later. A comment in \
        a profile counts as used if either a 2D or a 3D emitter needs it.",
    wrong "y = -(t^2) # ppart: allow(surprising-power)", right "y = -(t^2)";
}
