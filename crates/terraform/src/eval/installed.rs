//! The remote modules that `terraform init` has installed.

use std::path::{Path, PathBuf};

use files::join;
use rustc_hash::FxHashMap;

use crate::version::{Constraints, Version};

/// One entry of `modules.json`.
#[derive(Clone)]
pub(super) struct Installed {
    /// From the root module.
    pub folder: PathBuf,
    source: String,
    version: Option<Version>,
}

/// The entries by the path of their calls, such as `outer.inner`.
pub(super) fn read_manifest(text: &str) -> serde_json::Result<FxHashMap<String, Installed>> {
    let manifest: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let entry = |record: &serde_json::Value| {
        let installed = Installed {
            folder: join(Path::new("."), record["Dir"].as_str()?),
            source: record["Source"].as_str().unwrap_or_default().to_owned(),
            version: record["Version"].as_str().and_then(Version::parse),
        };
        Some((record["Key"].as_str()?.to_owned(), installed))
    };
    Ok(manifest["Modules"].as_array().into_iter().flatten().filter_map(entry).collect())
}

impl Installed {
    /// Whether Terraform would use it for a call with this `source` and `version`.
    pub(super) fn serves(&self, source: &str, version: Option<&str>) -> bool {
        let allows = |wanted| {
            let both = Constraints::parse(wanted).zip(self.version.as_ref());
            both.is_some_and(|(wanted, installed)| wanted.allows(installed))
        };
        normal_source(&self.source) == normal_source(source) && version.is_none_or(allows)
    }
}

/// Takes out what `init` adds to the short forms of a source.
fn normal_source(source: &str) -> String {
    const ADDED: [&str; 5] =
        ["registry.terraform.io/", "registry.opentofu.org/", "git::", "https://", "ssh://"];
    let rest = ADDED.iter().fold(source, |rest, start| rest.strip_prefix(start).unwrap_or(rest));
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let steps = path.split(['/', ':']).filter(|step| !step.is_empty());
    let steps: Vec<_> = steps.map(|step| step.strip_suffix(".git").unwrap_or(step)).collect();
    format!("{}?{query}", steps.join("/"))
}

#[test]
fn short_sources_match_what_init_writes() {
    for (written, installed, is_same) in [
        ("acme/vpc/aws", "registry.terraform.io/acme/vpc/aws", true),
        ("github.com/acme/vpc//a?ref=v1", "git::https://github.com/acme/vpc.git//a?ref=v1", true),
        ("git@github.com:acme/vpc.git", "git::ssh://git@github.com/acme/vpc.git", true),
        ("github.com/acme/vpc?ref=v2", "git::https://github.com/acme/vpc.git?ref=v1", false),
        ("acme/vpc/aws//modules/a", "registry.terraform.io/acme/vpc/aws", false),
    ] {
        assert_eq!(normal_source(written) == normal_source(installed), is_same, "{written}");
    }
}
