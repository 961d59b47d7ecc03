//! The words that the draw keys choose among.

/// Declares an enum whose variants are each spelt as one word.
macro_rules! choice {
    ($(#[$meta:meta])* $choice:ident { $($(#[$doc:meta])+ $variant:ident $name:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $choice {
            $($(#[$doc])+ $variant,)+
        }

        impl $choice {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),+];
            pub(crate) const NAMES: &[&str] = &[$($name),+];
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
    }
}
