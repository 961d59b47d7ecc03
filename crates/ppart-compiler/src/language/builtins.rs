//! The names that an expression can use.

use ppart_ir::Rate;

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
    /// Between `speed_min` and `speed_max`.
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
    /// Its y.
    DirY "dir_y" Rate::Birth;
    /// Its z.
    DirZ "dir_z" Rate::Birth;
    /// `dir_x * speed`.
    VelX "vel_x" Rate::Birth;
    /// `dir_y * speed`.
    VelY "vel_y" Rate::Birth;
    /// `dir_z * speed`.
    VelZ "vel_z" Rate::Birth;
    /// The emitter's x: at the particle's birth in 3D, and now in 2D.
    EmitterX "emitter_x" Rate::Birth;
    /// Its y.
    EmitterY "emitter_y" Rate::Birth;
    /// Its z.
    EmitterZ "emitter_z" Rate::Birth;
    /// `emitter_x` plus the x that the preset and the force gave one step ago.
    PrevX "prev_x" Rate::Particle;
    /// The same for y.
    PrevY "prev_y" Rate::Particle;
    /// The same for z.
    PrevZ "prev_z" Rate::Particle;
}

table! {
    /// A function. Given tuples, it works on each part.
    Function { parameters: &'static [&'static str] }
    /// The sine, within 1e-6 for arguments up to 1e6.
    Sin "sin" &["radians"];
    /// The cosine, within 1e-6 for arguments up to 1e6.
    Cos "cos" &["radians"];
    /// `sin` divided by `cos`.
    Tan "tan" &["radians"];
    /// `a` without its sign.
    Abs "abs" &["a"];
    /// The square root, or 0 below zero.
    Sqrt "sqrt" &["a"];
    /// The smaller. When one is NaN, the other.
    Min "min" &["a", "b"];
    /// The larger. When one is NaN, the other.
    Max "max" &["a", "b"];
    /// `a` held between the two limits, in whichever order they come.
    Clamp "clamp" &["a", "low", "high"];
    /// A pseudo-random number from 0 up to 1, always the same for the same `a`.
    Hash "hash" &["a"];
}

impl Function {
    /// How a call looks.
    pub fn signature(self) -> String {
        format!("{}({})", self.name(), self.parameters().join(", "))
    }
}
