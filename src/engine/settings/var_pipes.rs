//! A `--var-file` that is a pipe.

use std::io;
use std::path::{Path, PathBuf};

use diagnostic::Error;
use files::{FileSystem, Kind, RelativePath};
use hcl::{File, MAX_FILE_BYTES};

/// A pipe gives its text only once, so that is kept in `files` for every module to read.
pub(super) fn read(
    files: &mut FileSystem,
    working: &RelativePath,
    var_files: &[PathBuf],
) -> Result<(), Error> {
    for path in var_files.iter().map(|path| working.join(path)) {
        if matches!(files.target(&path), Ok((Kind::Special, _))) {
            let text = text(files, &path).map_err(|cause| Error::io("read", &path, &cause))?;
            files.set_text(&path, text);
        }
    }
    Ok(())
}

fn text(files: &FileSystem, path: &Path) -> io::Result<String> {
    let file = File::parse_bytes("", files.read_stream(path, MAX_FILE_BYTES)?);
    if file.has_replaced_bytes() && !file.errors().is_empty() {
        return Err(io::Error::other("it is not UTF-8"));
    }
    Ok(file.text().to_owned())
}
