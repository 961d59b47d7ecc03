//! The keys of an emitter block.

table! {
    /// A key of a `[ParticleEmitter2D]` or `[ParticleEmitter3D]` block.
    EmitterKey { example: &'static str }

    /// A `.ppart` file, or a profile's lines in `{ }`.
    Profile "profile" "\"spark.ppart\"";
    /// Whether it plays at all. Default: `true`.
    Active "active" "false";
    /// Whether it emits for ever. Default: `true`, but `false` with a `burst` or in a sub-emitter.
    Looping "looping" "false";
    /// Whether a looping emitter starts in full flow. Default: `false`.
    Prewarm "prewarm" "true";
    /// Steady births a second. It may read the effect's params and `emitter_time`. Default: 256, but 0 with a `burst`, with `spawn_per_distance` or in a sub-emitter.
    SpawnRate "spawn_rate" "40";
    /// Chooses the random values. Default: 1, or in an effect one from the block's name where 1 would repeat another block's values.
    Seed "seed" "7";
    /// The profile's params, by name or as a list of slots. A Perro scene may number the slots, as in `{ 0: 3, 5: 7 }`. They may read the effect's params.
    Params "params" "{ lift = 2.4 }";
    /// `billboard`, or in 3D `point` for single pixels. Default: `billboard`, but `point` in a Perro scene.
    RenderMode "render_mode" "point";
    /// `default`, `cpu`, `hybrid` or `gpu`. It is a preference: without a GPU, the emitter runs on the CPU.
    SimMode "sim_mode" "cpu";
    /// Births for each unit that it travels, evenly spaced along its path. A teleport makes none.
    SpawnPerDistance "spawn_per_distance" "20";
    /// Seconds before it starts. Its other times count from there.
    Start "start" "0.5";
    /// `count` births at once at the time `at`, and then `repeat` more times (or `forever`), `every` seconds apart. A list gives several. The `count` may read the effect's params.
    Burst "burst" "{ count = 40, at = 0, repeat = 2, every = 0.5 }";
    /// How long it emits. With `looping`, the bursts play again each time this has passed.
    Duration "duration" "2";
    /// When all its particles vanish.
    End "end" "5";
    /// A fixed pool: births are skipped while this many are alive. At the top of a file, it is for the whole effect.
    MaxParticles "max_particles" "500";
    /// `world` leaves particles where they were born, and `local` carries them along. Default: `world` in 3D and `local` in 2D.
    Space "space" "local";
    /// An acceleration in world space, which neither rotation nor `spin` turns. It may read the effect's params.
    Gravity "gravity" "(0, -9.8, 0)";
    /// Planes and spheres in world space, which the emitter's place, rotation and scale leave alone. They may read the effect's params, and use the profile's `bounce` and `friction`. `world` is whatever the game has.
    Collide "collide" "plane((0, 1, 0), 0)";
    /// How much of the emitter's velocity a particle is born with. In a sub-emitter, it is the parent particle's.
    InheritVelocity "inherit_velocity" "0.5";
    /// A box around the effect's origin. A particle that leaves it dies, unless its profile has `recycle`.
    Bounds "bounds" "{ min = (-320, -200), max = (320, 200) }";
    /// How far past the bounds a particle may go: one number, or one for each axis.
    BoundsMargin "bounds_margin" "16";
    /// Whether drawing stops at the bounds. Default: `false`.
    Clip "clip" "true";
    /// A higher one is drawn later. Equal ones are drawn in file order.
    Order "order" "1";
    /// `none` draws the oldest first, and `depth` the farthest. `together` also sorts them among the particles of the other emitters that have it.
    Sort "sort" "depth";
    /// A factor on every particle's colour. It may read the effect's params.
    Tint "tint" "#ffd0a0";
    /// Whether the game can read its deaths and collisions. Default: `false`.
    Events "events" "true";
    /// Whether the game can add, edit and remove its particles, and set hooks. Default: `false`.
    Editable "editable" "true";
    /// Births in another emitter where each particle appears. Like each trigger, it may be a list, and may have `count` (default 1), `params` and `inherit_velocity`.
    OnBirth "on_birth" "{ emitter = @Flash }";
    /// Births in another emitter where each particle expires or is killed. `params` may read the dying particle's inputs and `let`s.
    OnDeath "on_death" "{ emitter = @Sparks, count = 80, params = { hue = hue } }";
    /// Births in another emitter where each particle strikes a collider.
    OnCollide "on_collide" "{ emitter = @Dust, count = 4, inherit_velocity = 0.2 }";
    /// Births in another emitter along each particle's path, `rate` times a second.
    WhileAlive "while_alive" "{ emitter = @Smoke, rate = 30 }";
}

impl EmitterKey {
    /// Whether Perro has it.
    pub fn is_portable(self) -> bool {
        self as usize <= Self::SimMode as usize || self == Self::Tint
    }
}

/// The keys of an `[Effect]` block, each with an example.
pub const NESTED_KEYS: [(&str, &str); 6] = [
    ("file", "\"sparks.peffect\""),
    ("start", "0.2"),
    ("params", "{ power = 2 }"),
    ("seed", "7"),
    ("order", "1"),
    ("tint", "#ffd0a0"),
];
