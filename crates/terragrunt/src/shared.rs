//! The files that units include or read from other folders, parsed once for all of them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hcl::File;
use rustc_hash::FxHashMap;
use terraform::LoadError;

use crate::cycles::Order;
use crate::fixed::FixedValues;

/// Past this the files are forgotten, and read again if need be, so that memory stays flat.
const KEPT_TEXT_BYTES: usize = 16 << 20;

/// It serves one run, from any number of threads.
#[derive(Default)]
pub struct SharedFiles {
    kept: Mutex<Kept>,
    pub(crate) order: Order,
}

#[derive(Default)]
struct Kept {
    by_path: FxHashMap<PathBuf, Arc<SharedFile>>,
    bytes: usize,
}

pub(crate) struct SharedFile {
    pub file: Arc<File>,
    pub fixed_values: OnceLock<FixedValues>,
}

impl SharedFiles {
    pub(crate) fn get_or_parse(
        &self,
        path: &Path,
        parse: impl FnOnce() -> Result<Arc<File>, LoadError>,
    ) -> Result<Arc<SharedFile>, LoadError> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept().by_path.get(path) {
            return Ok(Arc::clone(known));
        }
        let shared = Arc::new(SharedFile { file: parse()?, fixed_values: OnceLock::new() });
        // A large file does not push out the rest by itself, since the same units may read those.
        let bytes = shared.file.text().len().min(KEPT_TEXT_BYTES / 4);
        let mut kept = kept();
        if kept.bytes + bytes > KEPT_TEXT_BYTES {
            *kept = Kept::default();
        }
        kept.bytes += bytes;
        Ok(Arc::clone(kept.by_path.entry(path.to_owned()).or_insert(shared)))
    }
}
