//! Takes a Go plugin's program out of its zip archive. No path in the archive reaches the disk.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};

const FILE_TYPE_BITS: u32 = 0o170_000;
const LINK_TYPE: u32 = 0o120_000;

/// The content of the file `name` at the top of the archive.
pub(super) fn extract(zip: &[u8], name: &str, limit: u64) -> Result<Vec<u8>> {
    let archive = ZipArchive::from_slice(zip)?;
    let mut wanted = None;
    for entry in archive.entries() {
        let entry = entry?;
        let path = String::from_utf8_lossy(entry.file_path().as_bytes());
        // No honest release has one, so nothing else in it is trusted either.
        ensure!(!leads_out(&path), "the path {path:?} in it leads out of its folder");
        if path.trim_start_matches("./") == name {
            ensure!(entry.mode().value() & FILE_TYPE_BITS != LINK_TYPE, "{name} in it is a link");
            wanted = Some((entry.wayfinder(), entry.compression_method()));
        }
    }
    let (place, compression) = wanted.with_context(|| format!("it does not hold {name}"))?;
    let entry = archive.get_entry(place)?;
    let content: Box<dyn Read> = match compression {
        CompressionMethod::STORE => Box::new(entry.data()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
        other => bail!("it is compressed with {other}, which rlint does not read"),
    };
    let mut program = Vec::new();
    entry.verifying_reader(content).take(limit + 1).read_to_end(&mut program)?;
    ensure!(program.len() as u64 <= limit, "{name} in it is over {} MiB", limit >> 20);
    Ok(program)
}

/// On any system.
fn leads_out(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    has_drive || path.starts_with(['/', '\\']) || path.split(['/', '\\']).any(|step| step == "..")
}
