//! How a live value becomes its wire form and back, and the macros that declare the wire types.

use std::{path::PathBuf, sync::Arc};

use glam::Vec3;
use ppart_ir::Value;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Align, Blend, Filter, Outline, RenderMode, SimMode, SizeUnit, Sort, Space, compiled::Fault};

/// The form in which a file holds a `Live`.
pub(super) trait Wire<Live> {
    fn store(live: &Live) -> Self;

    fn load(self) -> Result<Live, Fault>;
}

/// Declares the wire form of a live struct, with one line for each of its fields: the name, the wire type, and any default.
macro_rules! record {
    (
        $wire:ident for $live:ty {
            $(required { $($needed:ident: $needed_type:ty,)+ })?
            $(defaults { $($field:ident: $type:ty = $default:expr,)+ })?
        }
    ) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $wire {
            $($($needed: $needed_type,)+)?
            $($(
                #[serde(default, deserialize_with = "super::wire::given", skip_serializing_if = "Option::is_none")]
                $field: Option<$type>,
            )+)?
        }

        impl Wire<$live> for $wire {
            fn store(live: &$live) -> Self {
                Self {
                    $($($needed: Wire::store(&live.$needed),)+)?
                    $($($field: super::wire::unless_default::<$type>(Wire::store(&live.$field), $default),)+)?
                }
            }

            fn load(self) -> Result<$live, Fault> {
                type Live = $live;
                Ok(Live {
                    $($($needed: self.$needed.load()?,)+)?
                    $($($field: self.$field.unwrap_or($default).load()?,)+)?
                })
            }
        }
    };
}

/// Declares the wire form of a live enum, with one line for each variant: its name, any field, and the live value.
/// Any `unstored` values are made only after a file has been loaded.
macro_rules! variants {
    ($wire:ident for $live:ty { $($variant:ident $(($field:ident: $type:ty))? = [$($value:tt)+],)+ } $(unstored $unstored:pat)?) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(super) enum $wire {
            $($variant $(($type))?,)+
        }

        impl Wire<$live> for $wire {
            fn store(live: &$live) -> Self {
                match *live {
                    $($($value)+ => Self::$variant $((Wire::store(&$field)))?,)+
                    $($unstored => unreachable!("the compiler makes no such value"),)?
                }
            }

            fn load(self) -> Result<$live, Fault> {
                Ok(match self {
                    $(Self::$variant $(($field))? => {
                        $(let $field = $field.load()?;)?
                        $($value)+
                    })+
                })
            }
        }
    };
}

pub(super) fn to_bytes(wire: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(wire).expect("the wire types are plain data")
}

/// It compares bytes, because `==` would take -0 for a default of 0.
pub(super) fn unless_default<W: Serialize>(value: W, default: W) -> Option<W> {
    (to_bytes(&value) != to_bytes(&default)).then_some(value)
}

/// Reads a field that is there. Serde's own `Option` would take a nil for a field that is left out.
pub(super) fn given<'de, D: Deserializer<'de>, W: Deserialize<'de>>(from: D) -> Result<Option<W>, D::Error> {
    W::deserialize(from).map(Some)
}

macro_rules! stored_as_is {
    ($($type:ty),+) => {$(
        impl Wire<$type> for $type {
            fn store(live: &$type) -> Self {
                live.to_owned()
            }

            fn load(self) -> Result<$type, Fault> {
                Ok(self)
            }
        }
    )+};
}

stored_as_is!(bool, u8, u16, u32, i32, f32, f64, [f32; 2], [f32; 3], [f32; 4], [f32; 6], String, PathBuf);

// Each of these is stored as the word that a text file has for it, which is as stable as the language is.
stored_as_is!(Align, Blend, Filter, Outline, RenderMode, SimMode, SizeUnit, Sort, Space);

/// A count or an index.
impl Wire<usize> for u32 {
    fn store(live: &usize) -> Self {
        *live as u32
    }

    fn load(self) -> Result<usize, Fault> {
        Ok(self as usize)
    }
}

impl Wire<Value> for u32 {
    fn store(live: &Value) -> Self {
        live.index() as u32
    }

    fn load(self) -> Result<Value, Fault> {
        Ok(Value::at(self))
    }
}

impl Wire<Arc<[u32]>> for Vec<u32> {
    fn store(live: &Arc<[u32]>) -> Self {
        live.to_vec()
    }

    fn load(self) -> Result<Arc<[u32]>, Fault> {
        Ok(self.into())
    }
}

impl Wire<Vec3> for [f32; 3] {
    fn store(live: &Vec3) -> Self {
        live.to_array()
    }

    fn load(self) -> Result<Vec3, Fault> {
        Ok(self.into())
    }
}

impl<L, W: Wire<L>> Wire<Option<L>> for Option<W> {
    fn store(live: &Option<L>) -> Self {
        live.as_ref().map(W::store)
    }

    fn load(self) -> Result<Option<L>, Fault> {
        self.map(W::load).transpose()
    }
}

impl<L, W: Wire<L>> Wire<Vec<L>> for Vec<W> {
    fn store(live: &Vec<L>) -> Self {
        live.iter().map(W::store).collect()
    }

    fn load(self) -> Result<Vec<L>, Fault> {
        self.into_iter().map(W::load).collect()
    }
}
