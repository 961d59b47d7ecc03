//! The open files: their text, its history, and the disk.

mod document;
mod history;
mod language;
mod paths;
mod project;
mod shapes;
mod stored;
mod template;
pub mod typing;
mod watch;

pub use document::{Disk, Document};
pub use history::Gesture;
pub use language::Language;
pub use paths::written_path;
pub use project::{DocumentId, Project};
pub use shapes::{Guide, Shape, guides};
pub use template::copy_from_gallery;
pub use watch::Watch;
