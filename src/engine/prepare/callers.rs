//! Which modules of an area may call which.
//!
//! Parsing a whole repository would cost as much as linting it, so its text is only searched for
//! strings that are relative paths. Whoever asks parses the few modules that this finds.

use files::{FileSystem, RelativePath};
use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::local_folder;

use crate::engine::discover::Folder;

/// By the folder that may be called, without links.
pub(super) struct Callers(FxHashMap<RelativePath, Vec<RelativePath>>);

impl Callers {
    pub(super) fn scan(files: &FileSystem, modules: &[Folder]) -> Self {
        let _span = tracing::debug_span!("search for callers").entered();
        let mut by_callee = FxHashMap::<_, Vec<_>>::default();
        let finder = Finder::new("\".");
        for folder in modules {
            let module = &folder.path;
            let mut callees = FxHashSet::default();
            for name in folder.module_files() {
                let text = files.read(&module.join(name), hcl::MAX_FILE_BYTES).unwrap_or_default();
                let sources = finder.find_iter(&text).filter_map(|at| string_at(&text, at));
                callees.extend(sources.filter_map(|source| local_folder(module, &source)));
            }
            for (real, _) in callees.iter().filter_map(|callee| files.locate(callee)) {
                by_callee.entry(files.relative(&real)).or_default().push(module.clone());
            }
        }
        Self(by_callee)
    }

    pub(super) fn candidates(&self, callee: &RelativePath) -> &[RelativePath] {
        self.0.get(callee).map_or(&[], Vec::as_slice)
    }
}

/// The string that the quote at `start` opens, with the escapes that HCL and JSON share resolved.
fn string_at(text: &[u8], start: usize) -> Option<String> {
    let length = memchr::memchr2(b'"', b'\n', &text[start + 1..])?;
    serde_json::from_slice(&text[start..start + length + 2]).ok()
}
