//! A hash of what a guest is built from.

use std::fs;
use std::path::Path;

use anyhow::Result;
use ignore::WalkBuilder;
use sha2::{Digest, Sha256};

/// Folders whose files do not reach the binary.
const SKIPPED: [&str; 3] = ["catalogue", "target", "tests"];

/// The same on every system, however git has converted line ends.
pub(super) fn hash(root: &Path, folders: &[&str]) -> Result<String> {
    let mut hasher = Sha256::new();
    for folder in folders {
        let walk = WalkBuilder::new(root.join(folder))
            .filter_entry(|entry| !SKIPPED.iter().any(|name| entry.file_name() == *name))
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in walk {
            let path = entry?.into_path();
            if path.is_file() {
                let name = path.strip_prefix(root)?.to_string_lossy().replace('\\', "/");
                let mut content = fs::read(&path)?;
                content.retain(|&byte| byte != b'\r');
                hasher.update(format!("{name} {}\n", content.len()));
                hasher.update(content);
            }
        }
    }
    let digest = hasher.finalize();
    Ok(digest.iter().map(|byte| format!("{byte:02x}")).collect())
}
