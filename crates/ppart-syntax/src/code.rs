//! Every kind of diagnostic, declared once. The book's reference is generated from this table.

/// Whether a diagnostic stops a file from compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not, but the file probably does something that its author did not mean.
    Warning,
}

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $severity:ident $code:ident $name:literal, $example:literal;)+) => {
        /// A kind of diagnostic. Names are stable, because scripts filter on them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

            /// What it means, in Markdown.
            pub fn explanation(self) -> &'static str {
                match self { $(Code::$code => concat!($($doc),+).trim_start(),)+ }
            }

            /// A line that draws it, where one line can.
            pub fn example(self) -> Option<&'static str> {
                Some(match self { $(Code::$code => $example,)+ }).filter(|example| !example.is_empty())
            }
        }
    };
}

codes! {
    /// The file is over 1 MiB.
    Error FileTooLarge "file-too-large", "";
    /// The file is not UTF-8, and has no byte-order mark to say what it is. Stray bytes in comments are let through.
    Error BadEncoding "bad-encoding", "";
    /// Brackets, signs and conditions nest more than 128 deep.
    Error TooDeep "too-deep", "";
    /// The file needs more operations, params or frozen values than the limits allow.
    Error TooComplex "too-complex", "";
    /// A character that the language does not have, such as a typographic minus from a word processor.
    Error BadCharacter "bad-character", "x = 1 − t";
    /// A number with a suffix, a unit, a decimal comma or a second point, or one that is not finite.
    Error BadNumber "bad-number", "speed_max = 2.5f";
    /// A colour that is not `#rrggbb` or `#rrggbbaa`.
    Error BadColor "bad-color", "color_start = #f80";
    /// A line that is not one `key = value`.
    Error BadEntry "bad-entry", "size: 4";
    /// In an effect or a scene: a block's tag that is malformed, or that has no partner.
    Error BadBlock "bad-block", "";
    /// Something that another language writes this way, and this one writes differently.
    Error ForeignSyntax "foreign-syntax", "x = t ** 2";
    /// A bracket without its partner, or a tuple without its brackets.
    Error BadBracket "bad-bracket", "x = sin(t * 2";
    /// A key, an operator or a comma with no value after it.
    Error MissingValue "missing-value", "y = t +";
    /// Two values with nothing between them.
    Error MissingOperator "missing-operator", "x = 2t";
    /// A key that does not exist, or that belongs somewhere else.
    Error UnknownKey "unknown-key", "lifetime_mn = 0.5";
    /// A preset that does not exist.
    Error UnknownPreset "unknown-preset", "preset = spirall";
    /// An input, a function, a param or a block that does not exist. Letter case matters inside expressions.
    Error UnknownName "unknown-name", "x = sin(lfie)";
    /// A function with too many or too few arguments, or brackets after something that takes none.
    Error WrongArguments "wrong-arguments", "y = clamp(t, 1)";
    /// A value with too many or too few parts for where it stands.
    Error WrongType "wrong-type", "color_end = (1.0, 0.4)";
    /// Something that must be a constant, such as a param's default, reads a value that changes.
    Error NotConstant "not-constant", "param lift = rand";
    /// A key that is read at birth, or `at_birth`, is given something that changes with age.
    Error ChangesWithAge "changes-with-age", "lifetime = t";
    /// A key reads an input that is worked out from that key, or `parent`s or sub-emitters go round in a circle.
    Error Cycle "cycle", "speed_max = speed * 2";
    /// Two keys that do the same job, or two params of one name.
    Error Conflict "conflict", "";
    /// The longest lifetime cannot be worked out, and prewarming, seeking and the particle budget need it.
    Error UnboundedLifetime "unbounded-lifetime", "lifetime = params[0]";
    /// The ends of a range, or the points of a curve, do not rise.
    Error BadOrder "bad-order", "y = curve(t, (1, 0), (0, 1))";
    /// A word that a key does not take, or a number that it cannot use.
    Error BadValue "bad-value", "blend = additve";
    /// A key that another needs is not there.
    Error MissingKey "missing-key", "frames = (4, 2)";
    /// A profile or an image that cannot be found or read.
    Error MissingFile "missing-file", "texture = \"nowhere.png\"";
    /// An effect's rates, bursts and sub-emitters multiply to more particles than the limit.
    Error TooManyParticles "too-many-particles", "";
    /// With `--portable`: something that Perro would reject or silently misread.
    Error NotPortable "not-portable", "size = 5 # pixels";
    /// A later line replaces this key's value.
    Warning RepeatedKey "repeated-key", "";
    /// A value outside its key's range. It is corrected before use.
    Warning OutOfRange "out-of-range", "color_start = (255, 120, 40, 255)";
    /// A number that looks to be in the wrong unit: degrees for radians, or 0..255 for 0..1.
    Warning WrongUnit "wrong-unit", "rotation = 90";
    /// `-a^b` is `(-a)^b` and `a^b^c` is `(a^b)^c` here, unlike in mathematics.
    Warning SurprisingPower "surprising-power", "y = -t^2";
    /// A value that nothing reads, or one that always reads as 0.
    Warning NoEffect "no-effect", "preset_param_a = 3";
    /// A subtraction in a tuple that looks like two numbers.
    Warning MissingComma "missing-comma", "force = (0 -9.8, 0)";
    /// A file with named params also reads `params[i]`, which are the same slots.
    Warning MixedParams "mixed-params", "";
    /// A value that is infinite or NaN for some particle, given the ranges of the inputs and of declared params.
    Warning NotFinite "not-finite", "y = 1 / t";
    /// Every particle is invisible all its life, or there can be none.
    Warning NeverSeen "never-seen", "alpha = t - 1";
    /// A division by zero, or a position that is never finite.
    Warning NeverFinite "never-finite", "x = 1 / 0";
}
