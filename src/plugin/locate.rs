//! Where a plugin's file is. The folders and their layout are tflint's.

use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::Fault;
use super::runtime::Engines;

/// A larger WebAssembly plugin is refused.
pub(super) const MAX_BYTES: u64 = 64 << 20;

const DEFAULT_FOLDER: &str = ".tflint.d/plugins";

/// What a config says about where a plugin comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spec {
    pub name: String,
    pub release: Option<Release>,
    /// From [`folder`].
    pub folder: PathBuf,
    /// The SHA-256 that `rlint.toml` pins, in hexadecimal.
    pub sha256: Option<String>,
    pub verification: Verification,
    /// Whether `--allow-plugin` names it.
    pub is_allowed: bool,
}

/// What a config asks `--init` to verify, beyond the checksum.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Verification {
    #[default]
    NotAsked,
    Off,
    /// With the `signing_key`.
    Pgp(Option<String>),
    Attestation,
}

/// The `source` and `version` of a plugin block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Release {
    /// `host/owner/repository`.
    pub source: String,
    pub version: String,
}

/// The plugin folder, given the config's `plugin_dir` and the folder that tflint would run in.
pub fn folder(plugin_dir: Option<&Path>, working: &Path) -> PathBuf {
    let named = plugin_dir.and_then(|path| resolve(path, working));
    named.or_else(|| folder_in_environment(working)).unwrap_or_else(|| {
        let local = working.join(DEFAULT_FOLDER);
        if local.is_dir() { local } else { home().join(DEFAULT_FOLDER) }
    })
}

/// The plugin folders that no checkout chooses, given the folder that the user works in.
pub(super) fn users_folders(working: &Path) -> impl Iterator<Item = PathBuf> {
    let in_home = Some(home().join(DEFAULT_FOLDER)).filter(|path| path.is_absolute());
    in_home.into_iter().chain(folder_in_environment(working))
}

fn folder_in_environment(working: &Path) -> Option<PathBuf> {
    resolve(env::var_os("TFLINT_PLUGIN_DIR")?.as_ref(), working)
}

fn resolve(path: &Path, working: &Path) -> Option<PathBuf> {
    match path.strip_prefix("~") {
        _ if path.as_os_str().is_empty() => None,
        Ok(rest) => Some(home().join(rest)),
        Err(_) => Some(working.join(path)),
    }
}

fn home() -> PathBuf {
    files::home_folder().unwrap_or_default()
}

impl Spec {
    /// Whether this means a ruleset that rlint embeds: any version of tflint's, or of a mirror.
    pub fn is_official(&self) -> bool {
        let is_upstream = |release: &Release| release.source.ends_with(&self.go_name());
        Engines::official_names().any(|name| name == self.name)
            && self.release.as_ref().is_none_or(is_upstream)
    }

    pub(super) fn file_name(&self) -> String {
        format!("rlint-ruleset-{}.wasm", self.name)
    }

    pub(super) fn go_name(&self) -> String {
        format!("tflint-ruleset-{}", self.name)
    }

    /// The plugin's file. A config cannot make it leave the plugin folder.
    pub(super) fn path(&self) -> Result<PathBuf, Fault> {
        let bad = |key, example| Err(Fault::BadOrigin { key, example });
        if !is_plain(&self.name) {
            return bad("name", "acme");
        }
        files::check_share(&self.folder).map_err(Fault::unreadable(&self.folder))?;
        let mut path = self.folder.clone();
        if let Some(release) = &self.release {
            // A port's colon cannot be in a file name everywhere.
            let source = release.source.replacen(':', "_", 1);
            if source.split('/').count() != 3 || !source.split('/').all(is_plain) {
                return bad("source", "github.com/owner/repository");
            }
            if !is_plain(&release.version) {
                return bad("version", "1.2.3");
            }
            path.extend(source.split('/').chain([release.version.as_str()]));
        }
        Ok(path.join(self.file_name()))
    }

    /// The content of the plugin's file, checked against its pin.
    pub(super) fn read(&self) -> Result<Vec<u8>, Fault> {
        let path = self.path()?;
        if !path.try_exists().map_err(Fault::unreadable(&path))? || !path.is_file() {
            return Err(self.missing(path));
        }
        let file = File::open(&path).map_err(Fault::unreadable(&path))?;
        let wasm = read_limited(file, MAX_BYTES, Fault::unreadable(&path))?;
        if !wasm.starts_with(b"\0asm") {
            let reason = format!("{} is not a WebAssembly file", files::path_text(&path));
            return Err(Fault::NotAPlugin(reason));
        }
        // Only now, since a mismatch shows the checksum of whatever file a link leads to.
        self.verify_pin(&wasm)?;
        Ok(wasm)
    }

    pub(super) fn verify_pin(&self, wasm: &[u8]) -> Result<(), Fault> {
        (self.sha256.iter()).try_for_each(|pin| verify(wasm, pin, "rlint.toml"))
    }

    fn missing(&self, path: PathBuf) -> Fault {
        let near =
            rlint_sdk::values::nearest(&self.name, Engines::official_names().chain(["terraform"]));
        let remedy = match (&self.release, near) {
            (Some(_), _) => "run `rlint --init`".into(),
            (None, Some(near)) => format!("did you mean \"{near}\"?"),
            (None, None) => {
                "put it there, or set `source` and `version` and run `rlint --init`".into()
            }
        };
        Fault::NotInstalled { path, go_name: self.go_file_name(), remedy }
    }
}

/// Whether `part` is safe as one step of both a path and a URL.
fn is_plain(part: &str) -> bool {
    let allowed = |c: char| c.is_alphanumeric() || "-_.+".contains(c);
    part.chars().all(allowed) && part.chars().any(|c| c != '.')
}

pub(super) fn read_limited(
    source: impl Read,
    limit: u64,
    failed: impl Fn(io::Error) -> Fault,
) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let length = source.take(limit + 1).read_to_end(&mut bytes);
    if length.map_err(failed)? as u64 > limit {
        return Err(Fault::TooLarge(limit));
    }
    Ok(bytes)
}

pub(super) fn verify(bytes: &[u8], expected: &str, authority: &'static str) -> Result<(), Fault> {
    let digest = Sha256::digest(bytes);
    let actual: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    if actual.eq_ignore_ascii_case(expected) {
        return Ok(());
    }
    Err(Fault::WrongChecksum { actual, expected: expected.into(), authority })
}
