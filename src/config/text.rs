//! The text of a config or an `rlint.toml`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::report::Error;

/// Many times a config that names every official rule.
const MAX_BYTES: usize = 4 << 20;

/// Only a config that the user names by its absolute path, as `--config <(…)` does, may be a pipe
/// or device: one that was merely found could keep the run waiting for ever.
pub(super) fn read_text(path: &Path) -> Result<String, Error> {
    let failed = |cause| Error::io("read", path, &cause);
    if path.is_absolute() && !path.is_file() {
        return read_stream(path, MAX_BYTES).map_err(failed);
    }
    let text = terraform::read_text(path, &path.to_string_lossy());
    let text = text.map_err(|error| Error::from(&error))?;
    check_size(text.len(), MAX_BYTES).map_err(failed)?;
    Ok(text)
}

/// Reads a file that the user named, which may be a pipe.
pub fn read_stream(path: &Path, limit: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    check_size(File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?, limit)?;
    String::from_utf8(bytes).map_err(|_| {
        io::Error::other("it is in another encoding, such as UTF-16 or Latin-1; save it as UTF-8")
    })
}

fn check_size(bytes: usize, limit: usize) -> io::Result<()> {
    match bytes > limit {
        true => Err(io::Error::other(format!("it is over the limit of {} MiB", limit >> 20))),
        false => Ok(()),
    }
}
