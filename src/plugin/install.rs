//! `--init`: fetches a plugin from a GitHub release.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use super::go_program::MAX_PROGRAM_BYTES;
use super::locate::{MAX_BYTES, verify};
use super::release::{Assets, failed};
use super::{Error, Fault, Host, Release, Spec, Verification, archive, pgp};
use crate::staging;

const CHECKSUMS: &str = "checksums.txt";
const SIGNATURE: &str = "checksums.txt.sig";

/// What [`install`] did. It reads as a sentence after the plugin's name.
#[derive(Debug, PartialEq, Eq)]
pub enum Installed {
    BuiltIn,
    Already(PathBuf),
    Now(PathBuf),
}

impl fmt::Display for Installed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BuiltIn => write!(f, "is built in"),
            Self::Already(path) => write!(f, "is already installed at {}", files::path_text(path)),
            Self::Now(path) => write!(f, "is now installed at {}", files::path_text(path)),
        }
    }
}

/// Makes sure that the plugin is there. Only one with a `source` is ever downloaded.
pub fn install(spec: &Spec) -> Result<Installed, Error> {
    if spec.is_official() {
        return Ok(Installed::BuiltIn);
    }
    let installed = spec.path().and_then(|_| match (find(spec), &spec.release) {
        (Ok(path), None) => Ok(Installed::Already(path)),
        (Ok(path), Some(_)) if !is_damaged(spec, &path) => Ok(Installed::Already(path)),
        (Err(fault), None) => Err(fault),
        (_, Some(release)) => download(spec, release).map(Installed::Now),
    });
    installed.map_err(|fault| fault.of(&spec.name))
}

impl Spec {
    /// What to tell the user if an installation verifies no signature.
    pub fn unverified_note(&self) -> Option<String> {
        let reason = match self.verification {
            Verification::Pgp(_) => return None,
            Verification::NotAsked => "it has no `signing_key`",
            Verification::Off => "it has `signature = \"none\"`",
            Verification::Attestation => "rlint cannot verify an attestation, and checked the pin",
        };
        Some(format!("no signature of plugin \"{}\" was verified: {reason}", self.name))
    }
}

/// The installed file, if it matches its pin.
fn find(spec: &Spec) -> Result<PathBuf, Fault> {
    if !spec.has_only_go_program() {
        return spec.read().and(spec.path());
    }
    // A mismatch would show the checksum of whatever file a link leads to.
    spec.pinned_go_program().map_err(|fault| match fault {
        Fault::WrongChecksum { .. } => Fault::Install("its program differs from its pin".into()),
        other => other,
    })
}

/// A file that was cut short, as in a restored cache, still starts as WebAssembly does. A program
/// cannot be tried without running it.
fn is_damaged(spec: &Spec, path: &Path) -> bool {
    if spec.has_only_go_program() {
        return path.metadata().is_ok_and(|file| file.len() == 0);
    }
    matches!(Host::default().load(spec), Err(Error { fault: Fault::NotAPlugin(_), .. }))
}

fn download(spec: &Spec, release: &Release) -> Result<PathBuf, Fault> {
    let key = signing_key(spec)?;
    let assets = Assets::new(release)?;
    let Release { source, version } = release;
    let absent = |name: &str| format!("{source} has no release v{version} with {name}");
    let get = |name: &str, limit| assets.get(name, limit)?.ok_or(Fault::Install(absent(name)));
    let Some(checksums) = assets.get(CHECKSUMS, MAX_BYTES)? else {
        // GitHub answers for a private repository as for one that does not exist.
        let (absent, advice) = (absent(CHECKSUMS), assets.token_advice());
        return Err(Fault::Install(format!("{absent}, or it is private; {advice}")));
    };
    if let Some(key) = key {
        let refused = |problem| Fault::Install(format!("the signature in {SIGNATURE} {problem}"));
        key.verify(&checksums, &get(SIGNATURE, MAX_BYTES)?).map_err(refused)?;
    }
    let checksums = String::from_utf8_lossy(&checksums);
    let get_checked = |name: &str, checksum: &str, limit| {
        let bytes = get(name, limit)?;
        verify(&bytes, checksum, "the release's checksums.txt").map(|()| bytes)
    };
    let (wasm, zip) = (spec.file_name(), spec.go_archive_name());
    if let Some(checksum) = checksum_of(&checksums, &wasm) {
        return save(spec, spec.path()?, &get_checked(&wasm, checksum, MAX_BYTES)?, false);
    }
    let Some(checksum) = checksum_of(&checksums, &zip) else {
        let problem = format!("the release's {CHECKSUMS} does not list {wasm} or {zip}");
        return Err(Fault::Install(problem));
    };
    if !spec.is_allowed {
        return Err(spec.not_allowed(format!("its source, {source}")));
    }
    let zipped = get_checked(&zip, checksum, MAX_PROGRAM_BYTES)?;
    let program = archive::extract(&zipped, &spec.go_file_name(), MAX_PROGRAM_BYTES)
        .map_err(|problem| failed(&zip, problem))?;
    save(spec, spec.go_path()?, &program, true)
}

/// The key that has to have signed the checksums. A check that rlint cannot make is an error.
fn signing_key(spec: &Spec) -> Result<Option<pgp::Keyring>, Fault> {
    let problem = match &spec.verification {
        Verification::NotAsked | Verification::Off => return Ok(None),
        Verification::Attestation if spec.sha256.is_some() => return Ok(None),
        Verification::Attestation => "rlint cannot verify the attestation that `signature` asks \
             for; pin the plugin's SHA-256 in rlint.toml, or install it with tflint"
            .into(),
        Verification::Pgp(None) => "`signature = \"pgp\"` needs a `signing_key`".into(),
        Verification::Pgp(Some(text)) => match pgp::Keyring::parse(text) {
            Ok(keyring) => return Ok(Some(keyring)),
            Err(problem) => format!("`signing_key` {problem}"),
        },
    };
    Err(Fault::Install(problem))
}

/// Reads the output of `sha256sum`, which marks a file read as binary with `*`.
fn checksum_of<'a>(checksums: &'a str, name: &str) -> Option<&'a str> {
    let lines = checksums.trim_start_matches('\u{feff}').lines();
    let mut entries = lines.filter_map(|line| line.split_once([' ', '\t']));
    let (checksum, _) = entries
        .find(|(_, file)| file.trim().trim_start_matches('*').trim_start_matches("./") == name)?;
    Some(checksum)
}

/// A kill leaves no part of a file under the final name.
fn save(spec: &Spec, path: PathBuf, bytes: &[u8], is_program: bool) -> Result<PathBuf, Fault> {
    spec.verify_pin(bytes)?;
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        // The copy would take the old file's permissions.
        if is_program && path.is_file() {
            fs::remove_file(&path)?;
        }
        let staged = staging::stage_with(&path, |file| {
            #[cfg(unix)]
            if is_program {
                file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
            }
            file.write_all(bytes)
        });
        staged?.persist(&path)
    };
    write().map_err(|error: io::Error| failed(files::path_text(&path), error))?;
    Ok(path)
}
