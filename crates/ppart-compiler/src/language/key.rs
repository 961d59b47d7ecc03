//! The keys of a profile.

use std::f32::consts::{FRAC_PI_3, PI, TAU};

use ppart_asset::{Align, Blend, Choice, Dimension, Filter, Outline, SizeUnit};

/// What a key takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The name of a [`Preset`](super::Preset).
    Preset,
    /// One number.
    Number,
    /// One number for every side, or one for each: two for a quad, and three for a mesh.
    Factor,
    /// An angle, or a vector to turn about by its length.
    Turn,
    /// A colour, or one number for the coverage of white.
    Paint,
    /// The name of a mesh that is built in, or a file's path in quotes.
    Mesh,
    /// The path of an image or a mesh in quotes, the name of a mesh that is built in, or `game`.
    Source,
    /// Three numbers, or two with z = 0.
    Vector,
    /// Three numbers.
    Rgb,
    /// Four numbers, or three for an opaque colour.
    Rgba,
    /// Two numbers.
    Pair,
    /// One number for all three axes, or one for each. A z that is left out is 1.
    Stretch,
    /// True or false.
    Condition,
    /// One of these words.
    Word(&'static [&'static str]),
    /// An image's path, in quotes.
    Image,
    /// `(columns, rows)`, a list of rectangles, or a list of images.
    Frames,
    /// A plane or a sphere, or a list of them.
    Colliders,
}

/// When a key is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    /// By the compiler, so it must be a constant.
    Once,
    /// At each particle's birth, so changing a param never makes a live particle jump.
    AtBirth,
    /// For each particle, each tick.
    EachTick,
    /// For each particle, each frame.
    EachFrame,
    /// For each pixel that it covers.
    EachPixel,
}

impl Read {
    /// Its name in the reference.
    pub fn name(self) -> &'static str {
        match self {
            Self::Once => "once",
            Self::AtBirth => "at birth",
            Self::EachTick => "each tick",
            Self::EachFrame => "each frame",
            Self::EachPixel => "each pixel",
        }
    }
}

use Read::{AtBirth, EachFrame, EachPixel, EachTick, Once};
use Shape::{Colliders, Condition, Factor, Frames, Image, Number, Pair, Rgb, Rgba, Stretch, Vector, Word};

table! {
    /// A key of a profile. Keys ignore letter case.
    Key { facts: (Shape, Read, &'static [f32]) }
    /// The built-in motion.
    Preset "preset" (Shape::Preset, Once, &[]);
    /// The preset's first parameter.
    PresetParamA "preset_param_a" (Number, AtBirth, &[1.0]);
    /// The preset's second parameter.
    PresetParamB "preset_param_b" (Number, AtBirth, &[1.0]);
    /// No preset reads it.
    PresetParamC "preset_param_c" (Number, AtBirth, &[0.0]);
    /// No preset reads it.
    PresetParamD "preset_param_d" (Number, AtBirth, &[0.0]);
    /// Added to the x that the particle's other motion gives.
    X "x" (Number, EachFrame, &[]);
    /// Added to the y that the particle's other motion gives.
    Y "y" (Number, EachFrame, &[]);
    /// Added to the z that the particle's other motion gives. Ignored in 2D.
    Z "z" (Number, EachFrame, &[]);
    /// The shortest life in seconds; at least 0.001.
    LifetimeMin "lifetime_min" (Number, AtBirth, &[0.6]);
    /// The longest life in seconds; at least `lifetime_min`. Beside `lifetime`, a cap on that.
    LifetimeMax "lifetime_max" (Number, AtBirth, &[1.4]);
    /// The lowest `speed`; at least 0.
    SpeedMin "speed_min" (Number, AtBirth, &[1.0]);
    /// The highest `speed`; at least `speed_min`.
    SpeedMax "speed_max" (Number, AtBirth, &[3.0]);
    /// How widely `dir` varies: up to pi in 3D, and up to tau in 2D.
    Spread "spread_radians" (Number, AtBirth, &[FRAC_PI_3]);
    /// The width. In pixels it is at least 1.
    Size "size" (Number, AtBirth, &[6.0]);
    /// The lowest factor on `size`; at least 0.01.
    SizeMin "size_min" (Number, AtBirth, &[0.65]);
    /// The highest factor on `size`; at least `size_min`.
    SizeMax "size_max" (Number, AtBirth, &[1.35]);
    /// A constant acceleration. It sets `force_x`, `force_y` and `force_z`, and the later line wins.
    Force "force" (Vector, AtBirth, &[0.0; 3]);
    /// The force along x.
    ForceX "force_x" (Number, AtBirth, &[0.0]);
    /// The force along y.
    ForceY "force_y" (Number, AtBirth, &[0.0]);
    /// The force along z. Ignored in 2D.
    ForceZ "force_z" (Number, AtBirth, &[0.0]);
    /// The colour at birth, each part in 0..1.
    ColorStart "color_start" (Rgba, EachFrame, &[1.0, 1.0, 1.0, 1.0]);
    /// The colour at death, each part in 0..1.
    ColorEnd "color_end" (Rgba, EachFrame, &[1.0, 0.4, 0.1, 0.0]);
    /// Added to red, green and blue when drawn. Ignored in 2D.
    Emissive "emissive" (Rgb, EachFrame, &[0.0; 3]);
    /// Radians a second. In 3D it swings the position about the Y axis; in 2D it turns the sprite.
    Spin "spin" (Number, AtBirth, &[0.0]);
    /// Seconds of life, or `forever`, in place of `lifetime_min` and `lifetime_max`.
    Lifetime "lifetime" (Number, AtBirth, &[]);
    /// Where the particle starts, as an offset from the emitter.
    Origin "origin" (Vector, AtBirth, &[]);
    /// What gives each particle a point, as `source_position` and the like: an image or a `.glb` or `.gltf` file in quotes, a mesh that is built in, or `game` for none until the game supplies some.
    Source "source" (Shape::Source, Once, &[]);
    /// The velocity at birth, with or without a preset. `vel_*`, `dir_*` and `speed` then describe it.
    Velocity "velocity" (Vector, AtBirth, &[]);
    /// How quickly the velocity dies away: to 37% in `1 / drag` seconds. At least 0.
    Drag "drag" (Number, AtBirth, &[0.0]);
    /// The colour, in place of the fade from `color_start` to `color_end`.
    Color "color" (Rgba, EachFrame, &[]);
    /// A factor on the colour's alpha.
    Alpha "alpha" (Number, EachFrame, &[]);
    /// The width, in place of `size`, `size_min` and `size_max`, and with no minimum.
    Width "width" (Number, EachFrame, &[]);
    /// The height. Without it, a sprite is square, or has its texture's shape.
    Height "height" (Number, EachFrame, &[]);
    /// A factor on the size, or one each for width and height. A mesh may have a third, for its depth.
    Scale "scale" (Factor, EachFrame, &[]);
    /// The sprite's angle in radians, counter-clockwise. In 2D, `spin` adds to it. In 3D it may be a vector in the emitter's frame, to turn about by its length.
    Rotation "rotation" (Shape::Turn, EachFrame, &[]);
    /// The sprite's cell in its sheet, rounded down. Past the last cell, it starts again from the first.
    Frame "frame" (Number, EachFrame, &[]);
    /// Seconds hidden before age 0, from 0 to 600.
    Delay "delay" (Number, AtBirth, &[]);
    /// An acceleration that can follow `pos` and `motion`: an attractor, or turbulence.
    Accel "accel" (Vector, EachTick, &[]);
    /// A cap on the length of `motion`.
    MaxSpeed "max_speed" (Number, EachTick, &[]);
    /// A factor on how far the velocity moves the particle, or one for each axis.
    SpeedScale "speed_scale" (Stretch, EachTick, &[]);
    /// What `pos` bounces off: `plane(normal, offset)`, `plane(normal, point)`, `sphere(centre, radius)`, or a list of them in `[ ]`.
    Collide "collide" (Colliders, EachTick, &[]);
    /// The part of its speed into a collider that a particle gets back.
    Bounce "bounce" (Number, EachTick, &[0.5]);
    /// The part of its speed along a collider that a particle loses in each tick of contact.
    Friction "friction" (Number, EachTick, &[0.0]);
    /// Once this is true, the particle is gone.
    Kill "kill" (Condition, EachTick, &[]);
    /// Once this is true, the particle is born again with new random values and the same handle.
    Recycle "recycle" (Condition, EachTick, &[]);
    /// Ticks a second, from 1 to 1000.
    TickRate "tick_rate" (Number, Once, &[60.0]);
    /// How particles are combined with what is behind them: `alpha` (the default), `add`, `screen`, `multiply` or `opaque` (the default for a mesh).
    Blend "blend" (Word(Blend::NAMES), Once, &[]);
    /// `square` (the default in 3D), `circle` (the default in 2D) or `soft`.
    Shape "shape" (Word(Outline::NAMES), Once, &[]);
    /// A PNG or JPEG file, in quotes. With no colour key, the particle is white.
    Texture "texture" (Image, Once, &[]);
    /// The cells of a sprite sheet: `(columns, rows)`, a list of `(left, top, width, height)` in pixels, or a list of images.
    Frames "frames" (Frames, Once, &[]);
    /// The sprite's pivot, where `(0, 0)` is its bottom left and `(1, 1)` its top right.
    Anchor "anchor" (Pair, Once, &[0.5, 0.5]);
    /// The colour of a second shape, drawn on top, which fades with the particle's alpha. The trail keeps `color`.
    Core "core" (Rgba, Once, &[]);
    /// The size of the `core`, as a factor on the particle's.
    CoreScale "core_scale" (Number, Once, &[0.5]);
    /// What sizes are measured in: `pixels` (the default) or `world`.
    SizeUnit "size_unit" (Word(SizeUnit::NAMES), Once, &[]);
    /// Which way the sprite's top points: up the `view` (the default), along its `velocity`, or in 3D `upright`, along the world's Y.
    Align "align" (Word(Align::NAMES), Once, &[]);
    /// Seconds of fading trail, up to 60.
    Trail "trail" (Number, Once, &[0.0]);
    /// In 3D, the normal of a quad or a ribbon, or the Z of a mesh, in the emitter's frame. `rotation` rolls it about that.
    Facing "facing" (Vector, EachFrame, &[]);
    /// In 3D, what is drawn in place of a quad: `cube`, `ball`, `cone`, `tube`, or a `.glb` or `.gltf` file in quotes. It is `width` world units across.
    Mesh "mesh" (Shape::Mesh, Once, &[]);
    /// `true` joins the particles into strips, in order of birth: one for the steady births, one for each burst, and one for each parent.
    Ribbon "ribbon" (Word(bool::NAMES), Once, &[]);
    /// A factor on red, green and blue that may pass white, for bloom. At least 0.
    Intensity "intensity" (Number, EachFrame, &[1.0]);
    /// In 3D, the distance in front of whatever is behind it over which a particle fades. At least 0.
    SoftDepth "soft_depth" (Number, Once, &[0.0]);
    /// In 3D, `true` has it take the scene's light. That is the default for a mesh.
    Lit "lit" (Word(bool::NAMES), Once, &[]);
    /// How images are read: `linear` (the default), or `nearest` for pixel art.
    Filter "filter" (Word(Filter::NAMES), Once, &[]);
    /// `true` fades from each cell of a sheet to the next.
    FrameBlend "frame_blend" (Word(bool::NAMES), Once, &[]);
    /// The colour of each pixel, or a number for the coverage of white, in place of `shape` and `texture`. It can read `uv`, and `color` multiplies it.
    Paint "paint" (Shape::Paint, EachPixel, &[]);
}

impl Key {
    /// Whether a 2D profile cannot have it.
    pub fn needs_3d(self) -> bool {
        matches!(self, Self::Facing | Self::Mesh | Self::SoftDepth | Self::Lit)
    }

    /// The three keys that add to the position.
    pub const POSITIONS: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The keys that make a particle's path something to integrate.
    pub const INTEGRATED: [Self; 4] = [Self::Accel, Self::MaxSpeed, Self::SpeedScale, Self::Collide];

    /// What it takes.
    pub fn shape(self) -> Shape {
        self.facts().0
    }

    /// When it is read.
    pub fn read(self) -> Read {
        self.facts().1
    }

    /// Its default. A key without one does nothing until it is set.
    pub fn default_parts(self) -> &'static [f32] {
        self.facts().2
    }

    /// Whether Perro has it. The table lists those first.
    pub fn is_portable(self) -> bool {
        self as usize <= Self::Spin as usize
    }

    /// The keys that do the same job, and that a file cannot have beside it.
    pub fn replaces(self) -> &'static [Self] {
        match self {
            Self::Lifetime => &[Self::LifetimeMin],
            Self::Velocity => &[Self::SpeedMin, Self::SpeedMax, Self::Spread],
            Self::Color => &[Self::ColorStart, Self::ColorEnd],
            Self::Width => &[Self::Size, Self::SizeMin, Self::SizeMax],
            Self::Paint => &[Self::Shape, Self::Texture, Self::Frames],
            _ => &[],
        }
    }

    /// The parts of [`Key::Force`].
    pub const FORCES: [Self; 3] = [Self::ForceX, Self::ForceY, Self::ForceZ];

    /// The key that a file's spelling means, in any letter case.
    pub fn written(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(text))
    }

    /// The least value that it may have, where a smaller one is raised to that.
    pub fn floor(self) -> Option<f32> {
        match self {
            Self::LifetimeMin | Self::Lifetime => Some(0.001),
            Self::SpeedMin
            | Self::Spread
            | Self::Drag
            | Self::Delay
            | Self::MaxSpeed
            | Self::Bounce
            | Self::Friction
            | Self::CoreScale
            | Self::Trail
            | Self::Intensity
            | Self::SoftDepth => Some(0.0),
            Self::Size | Self::TickRate => Some(1.0),
            Self::SizeMin => Some(0.01),
            _ => None,
        }
    }

    /// The greatest value that it may have, where a greater one is lowered to that.
    pub fn ceiling(self) -> Option<f32> {
        match self {
            Self::Delay => Some(600.0),
            Self::Friction => Some(1.0),
            Self::TickRate => Some(1000.0),
            Self::Trail => Some(60.0),
            _ => None,
        }
    }

    /// The `_max` key of a `_min` key.
    pub fn upper_end(self) -> Option<Self> {
        match self {
            Self::LifetimeMin => Some(Self::LifetimeMax),
            Self::SpeedMin => Some(Self::SpeedMax),
            Self::SizeMin => Some(Self::SizeMax),
            _ => None,
        }
    }

    /// The most that [`Key::Spread`] may be.
    pub fn widest_spread(dimension: Dimension) -> f32 {
        if dimension.is_2d() { TAU } else { PI }
    }
}
