//! Each key, preset, input and function, declared once with its documentation.
//! The checker and the book's reference both read these tables.

/// Declares an enum whose variants each have a name, an explanation and a row of facts.
macro_rules! table {
    ($(#[$meta:meta])* $table:ident { $fact:ident: $facts:ty }
        $($(#[doc = $doc:literal])+ $variant:ident $name:literal $row:expr;)+) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $table {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl $table {
            /// Every one, in the order that the reference lists them.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// How a file spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// The one that is spelt exactly so.
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)+ _ => None }
            }

            /// What it means, in Markdown.
            pub fn explanation(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),+).trim_start(),)+ }
            }

            #[doc = concat!("Its ", stringify!($fact), ".")]
            pub fn $fact(self) -> $facts {
                match self { $(Self::$variant => $row,)+ }
            }
        }
    };
}

mod emitter_key;
mod function;
mod key;
mod preset;
mod variable;

pub use emitter_key::{EmitterKey, NESTED_KEYS};
pub use function::{Form, Function};
pub use key::{Key, Read, Shape};
pub use preset::{Parameter, Preset};
pub use variable::Variable;
