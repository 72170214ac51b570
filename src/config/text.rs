//! The text of a config, a rule file or an `rlint.toml`.

use std::io;
use std::path::Path;

use diagnostic::Error;
use files::FileSystem;

/// Many times a config that names every official rule.
const MAX_BYTES: usize = 4 << 20;

/// Only a config that the user names by its absolute path, as `--config <(…)` does, may be a pipe
/// or device: one that was merely found could keep the run waiting for ever.
pub fn read_bytes(files: &FileSystem, path: &Path) -> Result<Vec<u8>, Error> {
    let failed = |cause| Error::io("read", path, &cause);
    if path.is_absolute() && !files.is_file(path) {
        return files.read_stream(path, MAX_BYTES).map_err(failed);
    }
    let bytes = terraform::read_bytes(files, path).map_err(|error| Error::from(&error))?;
    if bytes.len() > MAX_BYTES {
        return Err(failed(io::Error::other(format!(
            "it is over the limit of {} MiB",
            MAX_BYTES >> 20
        ))));
    }
    Ok(bytes)
}

/// The same for a file that must be UTF-8 throughout.
pub(super) fn read_text(files: &FileSystem, path: &Path) -> Result<String, Error> {
    decode(path, read_bytes(files, path)?)
}

pub(super) fn decode(path: &Path, bytes: Vec<u8>) -> Result<String, Error> {
    terraform::decode(path, bytes).map_err(|error| Error::from(&error))
}

/// Reads a file that the user named, which may be a pipe.
pub fn read_stream(files: &FileSystem, path: &Path, limit: usize) -> io::Result<String> {
    String::from_utf8(files.read_stream(path, limit)?).map_err(|_| {
        io::Error::other("it is in another encoding, such as UTF-16 or Latin-1; save it as UTF-8")
    })
}
