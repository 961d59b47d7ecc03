//! Between URIs and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use ppart::files::FileKind;
use ppart_ide::DocumentId;
use url::Url;

/// The file that a URI names, unless it names something else, such as an untitled buffer.
pub fn file_of(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file")?;
    // Neovim calls a buffer without a name `file://`.
    url.to_file_path().ok().filter(|path| path.file_name().is_some())
}

/// The path to compile a document under. If the URI does not say what kind it is, the language's extension is added.
pub fn compile_path(uri: &Uri, language_id: &str) -> PathBuf {
    let path = file_of(uri).unwrap_or_else(|| {
        let before_query = uri.as_ref().split(['?', '#']).next();
        let name = before_query.and_then(|path| path.rsplit(['/', ':']).next());
        Path::new(".").join(name.filter(|name| !name.is_empty()).unwrap_or("untitled"))
    });
    if FileKind::of(&path).is_some_and(FileKind::is_source) {
        return path;
    }
    let kind = if language_id == "peffect" { FileKind::Effect } else { FileKind::Profile };
    let mut name = path.into_os_string();
    name.push(".");
    name.push(kind.extensions()[0]);
    name.into()
}

/// An open document's URI is exactly as the client spelt it.
pub fn uri_of(id: &DocumentId) -> Option<Uri> {
    match id {
        DocumentId::Open(uri) => Some(uri.as_str().into()),
        DocumentId::Stored(file) => Url::from_file_path(file).ok().map(|url| url.as_str().into()),
    }
}
