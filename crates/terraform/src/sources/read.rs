//! Reading one file as text.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use hcl::{File, MAX_FILE_BYTES, Span};

use crate::LoadError;

/// The text of the UTF-8 file at `path`, which errors call `name`.
pub fn read_text(path: &Path, name: &str) -> Result<String, LoadError> {
    let bytes = read_regular_file(path).map_err(|cause| {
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

fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    // Asked before opening, because opening a pipe waits for a writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(io::Error::other(format!(
            "it is over the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    std::fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}
