//! The keys of emitters, nodes and other engines, and what to write for each in a profile.

use crate::language::{EmitterKey, Key};

/// What a name that is no key of a profile stands for.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// One of our keys, which takes the same kind of value.
    Same(Key),
    /// Much the same as one of our keys. The words say how they differ.
    Near(Key, &'static str),
    /// A job that one of our keys does with another kind of value. The words say how.
    Through(Key, &'static str),
    /// A key of an emitter.
    Emitter(EmitterKey),
    /// None of our keys. The words say what to do instead.
    Absent(&'static str),
}

use Meaning::{Absent, Emitter, Near, Same, Through};

/// Names with spaces between them, each as [`normalized`](super::normalized) spells it.
#[rustfmt::skip]
const TABLE: &[(&str, Meaning)] = &[
    // An emitter's keys, and those of its node.
    ("gravity", Near(Key::Force, "that is a setting of the emitter; a profile's own constant acceleration is `force`")),
    ("tint modulate self_modulate", Near(Key::Color, "`tint` is a setting of the emitter; a particle's own colour is `color`")),
    ("duration", Near(Key::Lifetime, "that is a setting of the emitter; how long one particle lives is `lifetime`")),
    ("start start_delay", Near(Key::Delay, "`start` is a setting of the emitter; how long each particle waits is `delay`")),
    ("position start_position spawn_position translation location",
        Near(Key::Origin, "`position` places the emitter, in an effect or a scene; where a particle starts from it is `origin`")),
    ("rotation_deg rotation_degrees", Through(Key::Rotation, "to turn the sprite, write `rotation = deg(…)`; an emitter is turned in its node")),
    ("params", Absent("an emitter sets `params`; a profile declares each with `param name = 1`, or reads `params[0]`")),
    ("parent top_level transform root_of", Absent("that is a setting of the emitter's node, in an effect or a scene")),
    ("loop one_shot oneshot repeat", Emitter(EmitterKey::Looping)),
    ("rate emission_rate emit_rate rate_over_time birth_rate particles_per_second", Emitter(EmitterKey::SpawnRate)),
    ("amount count quantity particle_count num_particles", Absent(
        "that is a setting of the emitter: give it a `spawn_rate`, or `burst = { count = 40 }` for births all at once")),
    ("bursts burst_count explosiveness", Emitter(EmitterKey::Burst)),
    ("emitting enabled visible play_on_awake autostart", Emitter(EmitterKey::Active)),
    ("preprocess warmup", Emitter(EmitterKey::Prewarm)),
    ("simulation_space local_coords", Emitter(EmitterKey::Space)),
    ("random_seed", Emitter(EmitterKey::Seed)),
    ("layer z_index sorting_order sort_order", Emitter(EmitterKey::Order)),
    ("draw_order sort_mode", Emitter(EmitterKey::Sort)),
    ("capacity buffer_size", Emitter(EmitterKey::MaxParticles)),
    ("visibility_rect visibility_aabb", Emitter(EmitterKey::Bounds)),
    ("sub_emitter sub_emitters", Emitter(EmitterKey::OnDeath)),

    // Life.
    ("life lifespan start_lifetime particle_lifetime time_to_live ttl", Same(Key::Lifetime)),
    ("life_min min_life", Same(Key::LifetimeMin)),
    ("life_max max_life", Same(Key::LifetimeMax)),
    ("lifetime_randomness lifetime_random lifetime_variance", Through(Key::Lifetime, "write `lifetime = random(low, high)`")),

    // Motion.
    ("mode path type motion", Same(Key::Preset)),
    ("param_a", Same(Key::PresetParamA)),
    ("param_b", Same(Key::PresetParamB)),
    ("radius", Absent("a preset takes its numbers from `preset_param_a` and `preset_param_b`; for where particles start, write `origin = sphere(1)`")),
    ("amplitude frequency", Absent("a preset takes its numbers from `preset_param_a` and `preset_param_b`")),
    ("pos", Absent("`pos` can only be read: `origin` starts it, and `velocity`, `force` and `accel` move it")),
    ("offset", Same(Key::Origin)),
    ("emission_shape emitter_shape spawn_shape emission_area emission_radius spawn_radius emission_sphere_radius emission_box_extents",
        Through(Key::Origin, "write where particles start as `origin = sphere(1)`, or with `box`, `disk` or `ring`")),
    ("speed start_speed initial_speed", Through(Key::Velocity,
        "set both `speed_min` and `speed_max` with `preset = ballistic`, or give a `velocity`")),
    ("vel initial_velocity start_velocity linear_velocity", Same(Key::Velocity)),
    ("direction dir", Through(Key::Velocity, "write a direction times a speed, as in `velocity = cone((0, 1, 0), deg(15)) * 2`")),
    ("velocity_x velocity_y velocity_z vel_x vel_y vel_z speed_x speed_y speed_z", Through(Key::Velocity, "set it whole, as in `velocity = (0, 2, 0)`")),
    ("velocity_min initial_velocity_min", Same(Key::SpeedMin)),
    ("velocity_max initial_velocity_max", Same(Key::SpeedMax)),
    ("speed_limit limit_velocity terminal_velocity max_velocity", Same(Key::MaxSpeed)),
    ("spread spread_angle cone cone_angle", Same(Key::Spread)),
    ("acceleration linear_acceleration wind", Same(Key::Force)),
    ("gravity_modifier gravity_scale mass weight", Through(Key::Force, "particles have no weight: write an acceleration, such as `force = (0, -9.8, 0)`")),
    ("gravity_x", Same(Key::ForceX)),
    ("gravity_y", Same(Key::ForceY)),
    ("gravity_z", Same(Key::ForceZ)),
    ("force_over_lifetime", Same(Key::Accel)),
    ("turbulence turbulence_strength noise noise_strength", Through(Key::Accel, "write something like `accel = curl(pos) * 2`")),
    ("linear_accel", Through(Key::Accel, "write something like `accel = normalize(motion) * 2`")),
    ("radial_accel radial_acceleration attractor", Through(Key::Accel, "write something like `accel = normalize(pos) * -2`")),
    ("damping linear_damping air_resistance", Same(Key::Drag)),
    ("collision collider colliders", Same(Key::Collide)),
    ("floor ground", Through(Key::Collide, "write `collide = plane((0, 1, 0), 0)`")),
    ("restitution elasticity bounciness", Same(Key::Bounce)),
    ("fixed_fps", Same(Key::TickRate)),
    ("expr_x x_expr pos_x position_x", Same(Key::X)),
    ("expr_y y_expr pos_y position_y", Same(Key::Y)),
    ("expr_z z_expr pos_z position_z", Same(Key::Z)),

    // Size and angle.
    ("point_size particle_size", Same(Key::Size)),
    ("start_size size_x", Same(Key::Width)),
    ("size_y", Same(Key::Height)),
    ("size_over_lifetime scale_curve scale_amount", Same(Key::Scale)),
    ("size_start size_end end_size size_over_time size_over_life size_curve grow shrink",
        Through(Key::Width, "for a size that changes, write `width = mix(first, last, t)`")),
    ("scale_start scale_end start_scale end_scale", Through(Key::Scale, "write `scale = mix(first, last, t)`")),
    ("scale_x scale_y", Through(Key::Scale, "write `scale = (across, up)`")),
    ("rot start_rotation", Same(Key::Rotation)),
    ("angle", Through(Key::Rotation, "the sprite's angle is `rotation`, and the width of a spray is `spread_radians`; both are in radians")),
    ("spin_angular_velocity", Same(Key::Spin)),
    ("rotation_speed angular_velocity spin_speed rotation_over_lifetime", Through(Key::Rotation,
        "to turn the sprite, write `rotation = life * 2`; an orbit's angular velocity is `preset_param_a`")),
    ("pivot", Same(Key::Anchor)),
    ("billboard stretch align_to_velocity", Through(Key::Align, "a sprite faces the camera unless it has `facing`; to point it along its path, write `align = velocity`")),

    // Colour and pictures.
    ("color_ramp color_over_lifetime albedo", Same(Key::Color)),
    ("color_mid color_middle mid_color colors gradient color_gradient color_over_time color_over_life",
        Through(Key::Color, "write `color = gradient(t, (0, #ffffff), (0.5, #ff8000), (1, #ff000000))`")),
    ("opacity", Same(Key::Alpha)),
    ("fade fade_in fade_out decay transparency alpha_start alpha_end start_alpha end_alpha alpha_curve alpha_over_lifetime",
        Through(Key::Alpha, "write something like `alpha = 1 - t`, or `alpha = curve(t, (0, 0), (0.1, 1), (1, 0))`")),
    ("emission glow emissive_color emission_color", Same(Key::Emissive)),
    ("blend_mode blending", Same(Key::Blend)),
    ("additive", Through(Key::Blend, "write `blend = add`")),
    ("tex image sprite sprite_sheet spritesheet", Same(Key::Texture)),
    ("material shader", Through(Key::Paint, "write a colour for each pixel, as in `paint = 1 - length(uv * 2 - 1)`")),
    ("model geometry", Same(Key::Mesh)),
    ("normal orientation", Same(Key::Facing)),
    ("brightness energy hdr", Same(Key::Intensity)),
    ("soft soft_particles depth_fade proximity_fade", Near(Key::SoftDepth, "`soft_depth` is the distance that it fades over")),
    ("light lighting shaded", Same(Key::Lit)),
    ("texture_filter", Same(Key::Filter)),
    ("core_color", Same(Key::Core)),
    ("core_size", Through(Key::CoreScale, "write `core_scale`, which is a factor on the particle's size")),
    ("tiles", Same(Key::Frames)),
    ("hframes vframes h_frames v_frames columns rows frame_count", Through(Key::Frames, "write `frames = (columns, rows)`")),
    ("fps frame_rate framerate anim_speed animation_speed animation", Through(Key::Frame, "write `frame = life * 12` for 12 cells a second")),
    ("trail_length trail_time trail_lifetime trail_duration trail_enabled", Near(Key::Trail, "`trail` is the trail's length in seconds")),
    ("trail_width trail_size trail_thickness trail_color trail_alpha trail_texture",
        Absent("a trail takes its width and colour from its particle; its only setting is `trail`, in seconds")),
];

impl Meaning {
    pub fn of(name: &str) -> Option<Self> {
        let listed = TABLE.iter().find(|(names, _)| names.split(' ').any(|listed| listed == name));
        listed.map(|&(_, meaning)| meaning).or_else(|| EmitterKey::named(name).map(Emitter))
    }

    /// Every name that has a meaning.
    pub fn names() -> impl Iterator<Item = &'static str> {
        let emitter_keys = EmitterKey::ALL.iter().map(|key| key.name());
        TABLE.iter().flat_map(|(names, _)| names.split(' ')).chain(emitter_keys)
    }

    /// The key of a profile that does the job.
    pub fn key(self) -> Option<Key> {
        match self {
            Same(key) | Near(key, _) | Through(key, _) => Some(key),
            Emitter(_) | Absent(_) => None,
        }
    }
}
