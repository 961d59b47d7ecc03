//! The settings that are each one of a few words.

use serde::{Deserialize, Serialize};

/// An enum whose variants a file spells as words.
pub trait Choice: Copy + 'static {
    /// Every variant. The first is the default.
    const ALL: &[Self];
    /// Their words, in the same order.
    const NAMES: &[&str];
}

macro_rules! choice {
    ($(#[$meta:meta])* $choice:ident { $($(#[$doc:meta])+ $variant:ident $name:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $choice {
            $($(#[$doc])+ #[serde(rename = $name)] $variant,)+
        }

        impl Choice for $choice {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const NAMES: &[&str] = &[$($name),+];
        }

        impl Default for $choice {
            fn default() -> Self {
                Self::ALL[0]
            }
        }
    };
}

choice! {
    /// How a particle is combined with what is behind it.
    Blend {
        /// It covers it, as far as its alpha goes.
        Alpha "alpha",
        /// Its light is added.
        Add "add",
        /// Its light is added, less and less as the result nears white.
        Screen "screen",
        /// It darkens it, like a tinted glass.
        Multiply "multiply",
        /// It hides it, in any order, and a pixel whose alpha is under a half is cut out. In 3D it writes depth.
        Opaque "opaque",
    }
}

choice! {
    /// The shape of a particle without a texture.
    Outline {
        /// A filled rectangle.
        Square "square",
        /// A filled ellipse.
        Circle "circle",
        /// An ellipse whose alpha is `(1 - r^2)^2`, where `r` goes from 0 at its centre to 1 at its edge.
        Soft "soft",
    }
}

choice! {
    /// What a particle's width and height are measured in.
    SizeUnit {
        /// Screen pixels, however far away it is.
        Pixels "pixels",
        /// The units of its position.
        World "world",
    }
}

choice! {
    /// Which way a sprite's top points, before its rotation.
    Align {
        /// Up the screen.
        View "view",
        /// Along its motion. In 2D the instance's rotation already includes that. In 3D it depends on the camera,
        /// so the emitter gives each particle's velocity.
        Velocity "velocity",
        /// Along the world's Y, about which it turns to face the camera.
        Upright "upright",
    }
}

impl Choice for bool {
    const ALL: &[Self] = &[false, true];
    const NAMES: &[&str] = &["false", "true"];
}

choice! {
    /// How an image is read between its pixels.
    Filter {
        /// They are blended.
        Linear "linear",
        /// The nearest one is taken, as for pixel art.
        Nearest "nearest",
    }
}

choice! {
    /// How a renderer should draw a 3D emitter's particles.
    RenderMode {
        /// Sprites that face the camera.
        Billboard "billboard",
        /// One pixel each.
        Point "point",
    }
}

choice! {
    /// Where an effect would like to be simulated.
    SimMode {
        /// Wherever the host chooses.
        Default "default",
        /// On the CPU.
        Cpu "cpu",
        /// Births are scheduled on the CPU and particles are on the GPU. Here that is the same as `gpu`.
        Hybrid "hybrid",
        /// On the GPU.
        Gpu "gpu",
    }
}

choice! {
    /// What live particles do when their emitter moves.
    Space {
        /// They stay where they were born.
        World "world",
        /// They go with it.
        Local "local",
    }
}

choice! {
    /// The order of an emitter's instances.
    Sort {
        /// Oldest first.
        None "none",
        /// Farthest along the view direction first, and the lower id first on a tie.
        Depth "depth",
        /// The same, and drawn in among the particles of the effect's other emitters that have this.
        Together "together",
    }
}
