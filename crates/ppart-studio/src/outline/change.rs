//! What one action does to a document.

use ppart_syntax::{Edit, FileKind};

/// Stands in an edit for the path of a file that has yet to be picked.
pub const PICKED: &str = "\0";

/// The kind of file that a key takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Image,
    Mesh,
    ImageOrMesh,
    Profile,
    Effect,
}

impl Wanted {
    pub fn takes(self, kind: FileKind) -> bool {
        matches!(
            (self, kind),
            (Self::Image | Self::ImageOrMesh, FileKind::Image)
                | (Self::Mesh | Self::ImageOrMesh, FileKind::Mesh)
                | (Self::Profile, FileKind::Profile)
                | (Self::Effect, FileKind::Effect)
        )
    }
}

/// Edits that belong together, as one step to undo.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub edits: Vec<Edit>,
    /// The file to pick first, if the edits have [`PICKED`] in them.
    pub wants: Option<Wanted>,
}

impl From<Vec<Edit>> for Change {
    fn from(edits: Vec<Edit>) -> Self {
        Self { edits, wants: None }
    }
}

impl From<Edit> for Change {
    fn from(edit: Edit) -> Self {
        vec![edit].into()
    }
}

impl Change {
    pub fn wanting(self, wants: impl Into<Option<Wanted>>) -> Self {
        Self { wants: wants.into(), ..self }
    }

    /// Its edits, with the path that has been picked.
    pub fn with_file(&self, written: &str) -> Vec<Edit> {
        self.edits.iter().map(|edit| Edit::replace(edit.span, edit.text.replace(PICKED, written))).collect()
    }
}
