//! The constants and inputs that an expression can read.

use ppart_ir::{Range, Rate};

table! {
    /// A constant or an input. Its rate is the one that it has in 3D.
    Variable { rate: Rate }
    /// Half a turn in radians.
    Pi "pi" Rate::Constant;
    /// A whole turn in radians.
    Tau "tau" Rate::Constant;
    /// The age from 0 at birth to 1 at death: `life / lifetime`.
    T "t" Rate::Particle;
    /// The same as `t`.
    Age01 "age01" Rate::Particle;
    /// Seconds since birth.
    Life "life" Rate::Particle;
    /// Seconds from birth to death.
    Lifetime "lifetime" Rate::Birth;
    /// Seconds until death.
    AgeLeft "age_left" Rate::Particle;
    /// The moment of birth. A prewarmed emitter's clock starts at `lifetime_max`.
    SpawnTime "spawn_time" Rate::Birth;
    /// Seconds since the emitter started.
    EmitterTime "emitter_time" Rate::Frame;
    /// Between `speed_min` and `speed_max`, or the length of `velocity`.
    Speed "speed" Rate::Birth;
    /// The birth number, wrapping at 2^24.
    Id "id" Rate::Birth;
    /// The same as `id`.
    Seed "seed" Rate::Birth;
    /// The particle's slot in the emitter's budget, in 0..1.
    Index01 "index01" Rate::Birth;
    /// Random in 0..1. It also chooses the lifetime.
    Rand "rand" Rate::Birth;
    /// Random in 0..1. It also chooses the speed.
    Rand2 "rand2" Rate::Birth;
    /// Random in 0..1. In 3D it also chooses the size.
    Rand3 "rand3" Rate::Birth;
    /// In 0..1, for laying out rings: evenly spread in 3D, and random in 2D.
    RingU "ring_u" Rate::Birth;
    /// The x of the unit direction at birth.
    DirX "dir_x" Rate::Birth;
    /// The y of the unit direction at birth.
    DirY "dir_y" Rate::Birth;
    /// The z of the unit direction at birth.
    DirZ "dir_z" Rate::Birth;
    /// `dir_x * speed`.
    VelX "vel_x" Rate::Birth;
    /// `dir_y * speed`.
    VelY "vel_y" Rate::Birth;
    /// `dir_z * speed`.
    VelZ "vel_z" Rate::Birth;
    /// The emitter's x: at the particle's birth in world `space`, and now in local `space`.
    EmitterX "emitter_x" Rate::Birth;
    /// The same as `emitter_x`, for y.
    EmitterY "emitter_y" Rate::Birth;
    /// The same as `emitter_x`, for z.
    EmitterZ "emitter_z" Rate::Birth;
    /// `emitter_x` plus the x that the particle had one step ago, before `x` and `spin`.
    PrevX "prev_x" Rate::Particle;
    /// The same as `prev_x`, for y.
    PrevY "prev_y" Rate::Particle;
    /// The same as `prev_x`, for z.
    PrevZ "prev_z" Rate::Particle;
    /// The vector that the `origin` key gave.
    Origin "origin" Rate::Birth;
    /// The vector where `origin`, the velocity and the forces have taken the particle, in the emitter's frame: before `x`, `y`, `z`, `spin` and any preset but `ballistic`.
    Pos "pos" Rate::Particle;
    /// The velocity of `pos`, as a vector.
    Motion "motion" Rate::Particle;
    /// A condition that holds from the particle's first collision on.
    Collided "collided" Rate::Particle;
    /// The particle's place in its burst, from 0. It is 0 for a steady birth.
    BurstIndex "burst_index" Rate::Birth;
    /// The size of the particle's burst. It is 1 for a steady birth.
    BurstCount "burst_count" Rate::Birth;
    /// How often `recycle` has had it born again.
    Cycle "cycle" Rate::Birth;
    /// The vector from the emitter to the lowest corner of its `bounds`.
    BoundsMin "bounds_min" Rate::Frame;
    /// The vector from the emitter to the highest corner of its `bounds`.
    BoundsMax "bounds_max" Rate::Frame;
    /// The particle's point of the `source`, as a vector. An image is centred in XY and one unit wide, and a mesh has its file's units.
    SourcePosition "source_position" Rate::Birth;
    /// The unit vector that the source faces at the particle's point. An image faces +z.
    SourceNormal "source_normal" Rate::Birth;
    /// The colour of the source at the particle's point. That of a mesh comes from its vertices and its materials' base colours.
    SourceColor "source_color" Rate::Birth;
    /// The place in the image, or the mesh's own `uv`, each part in 0..1 from the bottom left.
    SourceUv "source_uv" Rate::Birth;
    /// The vector of a pixel's place, each part in 0..1: across a quad from its bottom left, along and across a ribbon, or a mesh's own. Only `paint` may depend on it.
    Uv "uv" Rate::Pixel;
    /// A `lifetime` that never ends. `t` then stays 0.
    Forever "forever" Rate::Constant;
    /// A condition that always holds.
    True "true" Rate::Constant;
    /// A condition that never holds.
    False "false" Rate::Constant;
}

impl Variable {
    /// How many numbers it is.
    pub fn parts(self) -> usize {
        match self {
            Self::Origin | Self::Pos | Self::Motion | Self::BoundsMin | Self::BoundsMax => 3,
            Self::SourcePosition | Self::SourceNormal => 3,
            Self::SourceColor => 4,
            Self::Uv | Self::SourceUv => 2,
            _ => 1,
        }
    }

    /// What it stays within, whatever the file says.
    pub fn range(self) -> Range {
        match self {
            Self::T | Self::Age01 | Self::Index01 | Self::Rand | Self::Rand2 | Self::Rand3 | Self::RingU => {
                Range::UNIT
            }
            Self::SourceColor | Self::SourceUv => Range::UNIT,
            Self::DirX | Self::DirY | Self::DirZ | Self::SourceNormal => Range::SIGNED_UNIT,
            _ => Range::ANY,
        }
    }

    /// Whether it is a part of the particle's point of the `source`.
    pub fn is_of_source(self) -> bool {
        matches!(self, Self::SourcePosition | Self::SourceNormal | Self::SourceColor | Self::SourceUv)
    }

    /// Whether Perro has it. The table lists those first.
    pub fn is_portable(self) -> bool {
        self as usize <= Self::PrevZ as usize
    }
}
