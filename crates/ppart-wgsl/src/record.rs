//! Structs that Rust writes and WGSL reads, each declared once for both.

/// Some words of the orders.
pub trait Record: bytemuck::Pod {
    const WORDS: usize = size_of::<Self>() / 4;

    /// Its type in WGSL.
    fn name() -> String;

    /// The expression that reads one from the word `at + offset` on.
    fn read(offset: usize) -> String;
}

impl Record for u32 {
    fn name() -> String {
        "u32".into()
    }

    fn read(offset: usize) -> String {
        format!("orders[at + {offset}u]")
    }
}

impl Record for f32 {
    fn name() -> String {
        "f32".into()
    }

    fn read(offset: usize) -> String {
        format!("bitcast<f32>({})", u32::read(offset))
    }
}

impl<T: Record, const N: usize> Record for [T; N] {
    fn name() -> String {
        format!("vec{N}<{}>", T::name())
    }

    fn read(offset: usize) -> String {
        format!("vec{N}({})", (offset..offset + N).map(T::read).collect::<Vec<_>>().join(", "))
    }
}

/// Declares structs, and `declare_records`, which prints each one and a function `read_NAME(at)` for it.
macro_rules! records {
    ($($(#[$doc:meta])* struct $record:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)+ })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            struct $record { $($(#[$field_doc])* $field: $ty,)+ }

            impl Record for $record {
                fn name() -> String {
                    stringify!($record).into()
                }

                fn read(offset: usize) -> String {
                    format!("read_{}(at + {offset}u)", Self::name().to_lowercase())
                }
            }
        )+

        fn declare_records() -> String {
            [$({
                let fields = [$(format!("    {}: {},\n", stringify!($field), <$ty>::name())),+].concat();
                let reads = [$(format!("        {},\n", <$ty>::read(std::mem::offset_of!($record, $field) / 4))),+].concat();
                let (name, lower) = ($record::name(), $record::name().to_lowercase());
                format!("struct {name} {{\n{fields}}}\n\nfn read_{lower}(at: u32) -> {name} {{\n    return {name}(\n{reads}    );\n}}\n")
            }),+].join("\n")
        }
    };
}
pub(crate) use records;
