//! `--init`: fetches a plugin from a GitHub release.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use super::locate::verify;
use super::release::{Assets, failed};
use super::{Error, Fault, Host, Release, Spec};
use crate::staging;

const CHECKSUMS: &str = "checksums.txt";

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
            Self::Already(path) => write!(f, "is already installed at {}", path.display()),
            Self::Now(path) => write!(f, "is now installed at {}", path.display()),
        }
    }
}

/// Makes sure that the plugin is there. Only one with a `source` is ever downloaded.
pub fn install(spec: &Spec) -> Result<Installed, Error> {
    if spec.is_official() {
        return Ok(Installed::BuiltIn);
    }
    let installed = spec.path().and_then(|path| match (spec.read(), &spec.release) {
        (Err(fault), None) => Err(fault),
        (read, Some(release)) if read.is_err() || is_damaged(spec) => {
            let wasm = download(spec, release)?;
            save(&path, &wasm).map_err(|error| failed(path.display(), error))?;
            Ok(Installed::Now(path))
        }
        _ => Ok(Installed::Already(path)),
    });
    installed.map_err(|fault| fault.of(&spec.name))
}

/// A file that was cut short, as in a restored cache, still starts as WebAssembly does.
fn is_damaged(spec: &Spec) -> bool {
    matches!(Host::default().load(spec), Err(Error { fault: Fault::NotAPlugin(_), .. }))
}

fn download(spec: &Spec, release: &Release) -> Result<Vec<u8>, Fault> {
    let assets = Assets::new(release)?;
    let Release { source, version } = release;
    let absent = |name: &str| format!("{source} has no release v{version} with {name}");
    let Some(checksums) = assets.get(CHECKSUMS)? else {
        // GitHub answers for a private repository as for one that does not exist.
        let (absent, advice) = (absent(CHECKSUMS), assets.token_advice());
        return Err(Fault::Install(format!("{absent}, or it is private; {advice}")));
    };
    let checksums = String::from_utf8_lossy(&checksums);
    let name = spec.file_name();
    let Some(checksum) = checksum_of(&checksums, &name) else {
        if checksums.contains(&spec.go_name()) {
            return Err(Fault::GoPlugin(source.clone()));
        }
        return Err(Fault::Install(format!("the release's {CHECKSUMS} does not list {name}")));
    };
    let wasm = assets.get(&name)?.ok_or_else(|| Fault::Install(absent(&name)))?;
    verify(&wasm, checksum, "the release's checksums.txt")?;
    spec.verify_pin(&wasm)?;
    Ok(wasm)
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
fn save(path: &Path, wasm: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    staging::stage_with(path, |file| file.write_all(wasm))?.persist(path)
}
