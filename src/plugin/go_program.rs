//! Where a Go plugin's program is, and whether it may run.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::File;
use std::path::{Path, PathBuf};

use super::locate::{read_limited, users_folders};
use super::{Fault, Spec};

/// For a program that is pinned or installed, and for its archive.
pub(super) const MAX_PROGRAM_BYTES: u64 = 512 << 20;

impl Spec {
    /// The absolute path of the program, if the user chose its folder or named it in a flag.
    /// `working` is the folder that the user works in.
    pub fn trusted_go_program(&self, working: &Path) -> Result<PathBuf, Fault> {
        let real = files::canonical(&self.folder).map_err(Fault::unreadable(&self.folder))?;
        let is_this = |folder: PathBuf| files::canonical(&folder).is_ok_and(|it| it == real);
        if !self.is_allowed && !users_folders(working).any(is_this) {
            return Err(self.not_allowed(format!("its folder, {}", files::path_text(&self.folder))));
        }
        // From here on no link of the checkout's is on the way.
        Self { folder: real, ..self.clone() }.pinned_go_program()
    }

    pub(super) fn not_allowed(&self, place: String) -> Fault {
        Fault::NotAllowed { name: self.name.clone(), place }
    }

    /// Whether there is a Go program, and no `.wasm` file beside it.
    pub(super) fn has_only_go_program(&self) -> bool {
        self.path().is_ok_and(|wasm| wasm.symlink_metadata().is_err())
            && self.go_path().is_ok_and(|program| program.is_file())
    }

    /// The path of the program, once that is checked against its pin.
    pub(super) fn pinned_go_program(&self) -> Result<PathBuf, Fault> {
        let path = self.go_path()?;
        if self.sha256.is_some() {
            let file = File::open(&path).map_err(Fault::unreadable(&path))?;
            self.verify_pin(&read_limited(file, MAX_PROGRAM_BYTES, Fault::unreadable(&path))?)?;
        }
        Ok(path)
    }

    pub(super) fn go_path(&self) -> Result<PathBuf, Fault> {
        Ok(self.path()?.with_file_name(self.go_file_name()))
    }

    pub(super) fn go_file_name(&self) -> String {
        self.go_name() + EXE_SUFFIX
    }

    /// The file of a release that has the program for this machine, which it names as Go does.
    pub fn go_archive_name(&self) -> String {
        let system = if OS == "macos" { "darwin" } else { OS };
        let processor = match ARCH {
            "x86_64" => "amd64",
            "x86" => "386",
            "aarch64" => "arm64",
            "loongarch64" => "loong64",
            "powerpc64" if cfg!(target_endian = "little") => "ppc64le",
            "powerpc64" => "ppc64",
            other => other,
        };
        format!("{}_{system}_{processor}.zip", self.go_name())
    }
}
