//! `file:` URIs and absolute paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use url::Url;

/// What a URL's path may hold but a URI's may not.
const NOT_IN_URI: &AsciiSet = &CONTROLS.add(b'[').add(b']').add(b'^').add(b'|');

/// Nothing for other schemes: a `git:` or `untitled:` buffer belongs to no module.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_str()).ok();
    let path = url.filter(|url| url.scheme() == "file")?.to_file_path();
    Some(terraform::join(Path::new("."), path.ok()?))
}

pub fn from_path(path: &Path) -> Option<Uri> {
    let url = Url::from_file_path(path).ok()?;
    let text = utf8_percent_encode(url.as_str(), NOT_IN_URI).to_string();
    text.parse().ok()
}
