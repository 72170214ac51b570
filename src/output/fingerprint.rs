//! The hashes by which other tools follow a finding from run to run.

use diagnostic::{Identity, Location};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

pub(super) fn hash(parts: &[&str]) -> String {
    let digest = Sha256::digest(parts.join("\0"));
    digest[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Numbers the findings of each identity in report order.
#[derive(Default)]
pub(super) struct Fingerprints(FxHashMap<String, u32>);

impl Fingerprints {
    /// `kind` is the name of a rule, or the summary of an error.
    pub(super) fn next(
        &mut self,
        kind: &str,
        at: &Location,
        identity: Option<&Identity>,
    ) -> String {
        let of_file = Identity::of_file(&at.file);
        let identity = identity.unwrap_or(&of_file);
        let path = files::path_text(&identity.path()).into_owned();
        let hash = hash(&[kind, &path, &identity.block, &identity.argument, &identity.name]);
        let repeat = self.0.entry(hash.clone()).or_default();
        *repeat += 1;
        format!("{hash}:{repeat}")
    }
}
