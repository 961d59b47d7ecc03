//! What a snapshot holds.
//!
//! A stored snapshot must pass in every later release. So whatever decides its contents, given its times and its trials,
//! is part of the format: the keys, the columns, the totals, the rounding, the choice of samples and the fingerprints.
//! A change to any of them needs a new [`VERSION`], with the old behaviour kept for old files. A new key or column
//! needs none, as long as it is left out for each asset that does not use it.

use std::{
    fmt::{self, Display, LowerExp},
    ops::{Index, IndexMut},
};

use crate::Trial;

/// The version that is written. Every earlier one is still read and compared.
pub const VERSION: u32 = 2;

/// What an asset showed.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// The version of the format.
    pub version: u32,
    /// The emitter flags that it is played with.
    pub flags: Vec<String>,
    /// The frames that are totalled together.
    pub sweep: Sweep,
    /// The other ways in which it is played.
    pub trials: Vec<Trial>,
    /// What belongs to no single emitter.
    pub keys: Vec<KeyLine>,
    /// In the order that they are drawn in.
    pub emitters: Vec<Section>,
}

impl Snapshot {
    /// Whether both have one version, and look at their assets at the same times and in the same trials.
    pub fn is_planned_like(&self, other: &Self) -> bool {
        let moments = |snapshot: &Self| -> Vec<Vec<Millis>> {
            snapshot.emitters.iter().map(|section| section.moments().collect()).collect()
        };
        self.version == other.version
            && self.sweep == other.sweep
            && self.trials == other.trials
            && moments(self) == moments(other)
    }

    /// Adds a trial with each emitter's means. An emitter on which it had no effect gets no row.
    pub(crate) fn add_trial(&mut self, trial: Trial, means: Vec<Values>) {
        for (section, values) in self.emitters.iter_mut().zip(means) {
            let label = Label::Trial(trial.clone());
            if section.values(&label) != Some(&values) {
                section.rows.push(Row { label, values });
            }
        }
        self.trials.push(trial);
    }
}

/// A time in whole milliseconds, which text holds exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Millis(pub u32);

impl Millis {
    /// No snapshot looks further than this.
    pub const LATEST: Self = Self(1_000_000);

    /// The nearest to some seconds.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 1000.0).round() as u32)
    }

    /// In seconds.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / 1000.0
    }
}

impl Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.seconds(), f)
    }
}

/// Evenly spaced frames whose particles are totalled together, to catch what happens between the moments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sweep {
    pub frames: u32,
    pub every: Millis,
}

impl Sweep {
    pub fn times(self) -> impl Iterator<Item = Millis> {
        (1..=self.frames).map(move |frame| Millis(frame * self.every.0))
    }

    /// The time of its last frame.
    pub fn end(self) -> Millis {
        Millis(self.frames * self.every.0)
    }
}

/// One emitter. A lone profile's has an empty name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    /// The name of its block.
    pub name: String,
    /// Its settings.
    pub keys: Vec<KeyLine>,
    /// Its table.
    pub rows: Vec<Row>,
}

impl Section {
    /// The value of a key, as the file spells it.
    pub fn key(&self, wanted: &str) -> Option<&str> {
        let mut pairs = self.keys.iter().flat_map(|line| &line.pairs);
        pairs.find(|(key, _)| key == wanted).map(|(_, value)| value.as_str())
    }

    /// The values under a label. A trial that has no row has the sweep's means.
    pub fn values(&self, label: &Label) -> Option<&Values> {
        let find = |label: &Label| self.rows.iter().find(|row| row.label == *label).map(|row| &row.values);
        match label {
            Label::Trial(_) => find(label).or_else(|| find(&Label::Sweep(Statistic::Mean))),
            _ => find(label),
        }
    }

    /// The times that have rows.
    pub fn moments(&self) -> impl Iterator<Item = Millis> {
        self.rows.iter().filter_map(|row| if let Label::Mean(time) = row.label { Some(time) } else { None })
    }

    /// Whether a column has anything but zeros.
    pub fn shows(&self, column: Column) -> bool {
        self.rows.iter().any(|row| row.values[column] != 0.0)
    }
}

/// Declares an enum whose variants the file spells as words.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $word:literal),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $(#[doc = $word] $variant),+ }

        impl $name {
            /// Every one, in the order of the file.
            pub const ALL: [Self; [$($word),+].len()] = [$(Self::$variant),+];

            /// How the file spells it.
            pub fn word(self) -> &'static str {
                [$($word),+][self as usize]
            }

            /// The one that is spelt so.
            pub fn from_word(word: &str) -> Option<Self> {
                Self::ALL.into_iter().find(|known| known.word() == word)
            }
        }
    };
}

words! {
    /// What a line of keys is about.
    Topic {
        Draw "draw", Texture "texture", Play "play", Burst "burst",
        Emit "emit", Place "place", Param "param", Source "source"
    }
}

words! {
    /// A total over the sweep.
    Statistic { Mean "mean", Spread "spread", Min "min", Max "max" }
}

words! {
    /// `count` is a frame's number of particles. The rest are a particle's.
    Column {
        Count "count", Life "life", Lifetime "lifetime", X "x", Y "y", Z "z",
        Width "width", Height "height", Rotation "rotation", Frame "frame", R "r", G "g", B "b", A "a",
        VelocityX "vx", VelocityY "vy", VelocityZ "vz", TrailX "trail_x", TrailY "trail_y", TrailZ "trail_z",
        RightX "right_x", RightY "right_y", RightZ "right_z", UpX "up_x", UpY "up_y", UpZ "up_z",
        NormalX "normal_x", NormalY "normal_y", NormalZ "normal_z",
        EmissiveR "emissive_r", EmissiveG "emissive_g", EmissiveB "emissive_b", Intensity "intensity", FrameBlend "frame_blend",
        PaintR "paint_r", PaintG "paint_g", PaintB "paint_b", PaintA "paint_a"
    }
}

impl Column {
    /// Where a particle is.
    pub const POSITION: [Self; 3] = [Self::X, Self::Y, Self::Z];
    /// How fast it goes.
    pub const VELOCITY: [Self; 3] = [Self::VelocityX, Self::VelocityY, Self::VelocityZ];
    /// Where the middle of its trail is, from it.
    pub const TRAIL: [Self; 3] = [Self::TrailX, Self::TrailY, Self::TrailZ];
    /// Its colour.
    pub const COLOR: [Self; 4] = [Self::R, Self::G, Self::B, Self::A];
    /// The edges of a quad in 3D, and then the Z of a mesh or the `facing` of a ribbon.
    pub const AXES: [[Self; 3]; 3] = [
        [Self::RightX, Self::RightY, Self::RightZ],
        [Self::UpX, Self::UpY, Self::UpZ],
        [Self::NormalX, Self::NormalY, Self::NormalZ],
    ];
    /// The light of its own.
    pub const EMISSIVE: [Self; 3] = [Self::EmissiveR, Self::EmissiveG, Self::EmissiveB];
    /// The mean colour of its `paint`.
    pub const PAINT: [Self; 4] = [Self::PaintR, Self::PaintG, Self::PaintB, Self::PaintA];
}

/// Settings that the particles do not show. Each value is as the file spells it.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyLine {
    pub topic: Topic,
    pub pairs: Vec<(String, String)>,
}

impl KeyLine {
    /// A line of those keys that have a value.
    pub fn new<const N: usize>(topic: Topic, pairs: [(&str, Option<String>); N]) -> Self {
        let pairs = pairs.into_iter().filter_map(|(key, value)| Some((key.into(), value?)));
        Self { topic, pairs: pairs.collect() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub label: Label,
    pub values: Values,
}

/// What a row is of.
#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    /// A total over the sweep.
    Sweep(Statistic),
    /// The count at a moment, and the mean of those particles.
    Mean(Millis),
    /// The particle with this id at a moment.
    Sample(Millis, u64),
    /// The means over a trial.
    Trial(Trial),
}

impl Label {
    /// Whether its row has a `-` in a column.
    pub(crate) fn omits(&self, column: Column) -> bool {
        match self {
            Self::Sample(..) => column == Column::Count,
            Self::Trial(trial) => trial.omits(column),
            Self::Sweep(_) | Self::Mean(_) => false,
        }
    }
}

/// A finite number for each column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Values(pub [f64; Column::ALL.len()]);

impl Default for Values {
    fn default() -> Self {
        Self([0.0; _])
    }
}

impl Index<Column> for Values {
    type Output = f64;

    fn index(&self, column: Column) -> &f64 {
        &self.0[column as usize]
    }
}

impl IndexMut<Column> for Values {
    fn index_mut(&mut self, column: Column) -> &mut f64 {
        &mut self.0[column as usize]
    }
}

impl Values {
    /// The values as a file would give them back.
    pub fn rounded(self) -> Self {
        Self(self.0.map(|value| number(value).parse().unwrap_or(value)))
    }
}

/// Above this, a number is written with an exponent.
const HUGE: f64 = 1e9;

/// How many decimals a number is stored with, and what the last of them is worth.
pub fn precision(value: f64) -> (usize, f64) {
    match value.abs() {
        ..10.0 => (4, 0.0001),
        ..100.0 => (3, 0.001),
        _ => (2, 0.01),
    }
}

/// A number as the file spells it. Rust's formatting is exact, so it is the same on every platform.
pub fn number(value: f64) -> String {
    if value.abs() >= HUGE {
        return format!("{value:.4e}");
    }
    let text = format!("{value:.*}", precision(value).0);
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        short => short.into(),
    }
}

/// The shortest text that reads back as the very same number.
pub fn exact(value: impl Copy + Display + LowerExp + Into<f64>) -> String {
    match value.into().abs() {
        0.0 => "0".into(),
        1e-6..HUGE => value.to_string(),
        _ => format!("{value:e}"),
    }
}

pub fn exact_list(numbers: &[f32]) -> String {
    numbers.iter().copied().map(exact).collect::<Vec<_>>().join(",")
}

/// The numbers of a key's value, if that is all it has.
pub fn numbers_in(value: &str) -> Option<Vec<f64>> {
    value.split(',').map(|part| part.parse().ok().filter(|number: &f64| number.is_finite())).collect()
}

/// A user's text as a JSON string, which escapes only quotes, backslashes and control characters.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
