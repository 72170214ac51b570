//! Reading one file as text.

use std::path::Path;
use std::sync::Arc;

use files::FileSystem;
use hcl::{File, MAX_FILE_BYTES, Span};

use crate::LoadError;

/// The text of the UTF-8 file at `path`.
pub fn read_text(files: &FileSystem, path: &Path) -> Result<String, LoadError> {
    let name = &*path.to_string_lossy();
    let bytes = files.read(path, MAX_FILE_BYTES).map_err(|cause| {
        let file = Arc::new(File::parse(name, ""));
        LoadError::at(
            &file,
            Span::default(),
            "Unreadable file",
            format!("Cannot read {name}: {cause}."),
        )
    })?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = error.utf8_error().valid_up_to();
        let file = Arc::new(File::parse(name, String::from_utf8_lossy(&error.as_bytes()[..valid])));
        let detail =
            format!("{name} is in another encoding, such as UTF-16 or Latin-1; save it as UTF-8.");
        LoadError::at(&file, Span::new(valid, valid), "Not UTF-8", detail)
    })
}
