//! Checks the names and types in a file's entries, and lowers each value to IR.
//!
//! Each layer uses only those before it:
//!
//! 1. `types` and `sites` are plain data. `suggest`, `other_keys` and `advice` choose the words of a help text.
//! 2. `scope` holds what has been learnt from the entries so far.
//! 3. `unknown_name` reports a name that cannot be used where it stands.
//! 4. `expr` checks and lowers one expression. Its files call each other, because expressions nest.
//! 5. `declarations`, `functions`, `sheet`, `source`, `drawing`, `colliders`, `keys` and `unknown_key` each read one kind of entry.
//! 6. `entries` reads a whole profile, and `imports` the declarations of another file. They call each other.

mod advice;
mod colliders;
mod declarations;
mod drawing;
mod entries;
mod expr;
mod functions;
mod imports;
mod keys;
mod other_keys;
mod scope;
mod sheet;
mod sites;
mod source;
mod suggest;
mod types;
mod unknown_key;
mod unknown_name;

pub(crate) use advice::profile_key;
pub(crate) use colliders::Collider;
pub(crate) use entries::{declare_shared, read_profile, refuse_range};
pub(crate) use expr::Lowering;
pub(crate) use keys::Keys;
pub(crate) use scope::{Bindings, DefinitionId, Home, Notes, Params, Place, Scope, Shelf, Surroundings};
pub(crate) use sheet::Sheet;
pub(crate) use sites::{Risk, Site};
pub(crate) use source::Source;
pub use suggest::closest;
pub(crate) use suggest::{list, normalized};
pub(crate) use types::{Parts, Typed, describe, report_decimal_commas};
