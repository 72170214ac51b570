//! `file:` URIs and absolute paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use url::Url;

/// What editors or a URL's path may leave as it is, but a URI's path may not.
const NOT_IN_URI: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// A URI as the editor spells it, which need not be valid: Helix does not escape brackets.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(transparent)]
pub(super) struct Uri(String);

impl Uri {
    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn to_valid(&self) -> Option<lsp_types::Uri> {
        escaped(&self.0).parse().ok()
    }
}

/// Nothing for other schemes: a `git:` or `untitled:` buffer belongs to no module.
pub(super) fn to_path(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(&escaped(&uri.0)).ok();
    let path = url.filter(|url| url.scheme() == "file")?.to_file_path();
    Some(files::join(Path::new("."), path.ok()?))
}

pub(super) fn from_path(path: &Path) -> Option<Uri> {
    Some(Uri(escaped(Url::from_file_path(path).ok()?.as_str())))
}

fn escaped(uri: &str) -> String {
    utf8_percent_encode(uri, NOT_IN_URI).to_string()
}
