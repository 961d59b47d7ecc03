//! The open files: their text, its history, and the disk.

mod document;
mod history;
mod project;
mod stored;
mod template;
mod watch;

pub use document::{Disk, Document};
pub use history::Gesture;
pub use project::{DocumentId, Project};
pub use template::copy_from_gallery;
pub use watch::Watch;
