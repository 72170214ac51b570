//! Reading one file.

use std::path::Path;
use std::sync::Arc;

use files::{FileSystem, path_text};
use hcl::{File, MAX_FILE_BYTES, Span};

use crate::LoadError;

/// The bytes of the file at `path`, for a parser that knows where they may be other than UTF-8.
pub fn read_bytes(files: &FileSystem, path: &Path) -> Result<Vec<u8>, LoadError> {
    files.read(path, MAX_FILE_BYTES).map_err(|cause| {
        let name = &*path_text(path);
        let file = Arc::new(File::parse(name, ""));
        LoadError::at(
            &file,
            Span::default(),
            "Unreadable file",
            format!("Cannot read {name}: {cause}."),
        )
    })
}

/// The text of the file at `path`, which must be UTF-8 throughout.
pub fn read_text(files: &FileSystem, path: &Path) -> Result<String, LoadError> {
    decode(path, read_bytes(files, path)?)
}

/// The same for the bytes that were read from `path`.
pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<String, LoadError> {
    String::from_utf8(bytes).map_err(|error| {
        let name = &*path_text(path);
        let valid = error.utf8_error().valid_up_to();
        let file = Arc::new(File::parse(name, String::from_utf8_lossy(&error.as_bytes()[..valid])));
        let detail =
            format!("{name} is in another encoding, such as UTF-16 or Latin-1; save it as UTF-8.");
        LoadError::at(&file, Span::new(valid, valid), "Not UTF-8", detail)
    })
}
