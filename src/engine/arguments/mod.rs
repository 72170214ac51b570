//! Gives the modules that a path argument stands for, where its folder does not tell.

mod absent;
mod readers;

use std::path::{Path, PathBuf};

use diagnostic::Report;
use files::{AbsolutePath, FileSystem, Kind};
use terraform::{Companion, LOCK_FILE, is_module_file};
use terragrunt::{STACK_FILE, UNIT_FILE};

use super::discover::{CACHES, Folder, Targets};
use super::prepare::Workspace;
use super::settings::Setup;
use super::workers::Workers;
use crate::config::is_settings_file;
use absent::Checkouts;
use readers::Sought;

/// The arguments as `discover` takes them: only files and folders that exist, or that are mistakes.
pub(super) struct Resolved {
    pub targets: Targets,
    /// The paths that were deleted.
    pub absent: Vec<AbsolutePath>,
    pub report: Report,
}

/// `deleted_in` is the folder whose staged deletions count as arguments.
pub(super) fn resolve(
    targets: &Targets,
    deleted_in: Option<&Path>,
    setup: &Setup,
    workspace: &Workspace,
    workers: &Workers,
) -> Resolved {
    let (mut absent, mut report) = (Vec::new(), Report::default());
    let Targets::Paths(written) = targets else {
        return Resolved { targets: targets.clone(), absent, report };
    };
    let (files, mut checkouts) = (workspace.files(), Checkouts::default());
    let (mut paths, mut deleted, mut sought) = (Vec::new(), Vec::new(), Sought::default());
    for argument in written {
        let path = files.absolute(&setup.folder.join(argument));
        match files.target(&path) {
            Err(_)
                if !files.has_entry(&path)
                    && let Some(kind) = checkouts.kind_of(files, &path) =>
            {
                if kind == Kind::Folder {
                    sought.add(files, &path);
                    absent.push(path);
                } else {
                    deleted.push(path);
                }
                continue;
            }
            Ok((Kind::File, _)) if is_shared(workspace, workers, &path) => sought.add(files, &path),
            _ => {}
        }
        paths.push(argument.clone());
    }
    if let Some(folder) = deleted_in {
        match checkouts.deleted(files, &files.absolute(&setup.folder.join(folder))) {
            Ok(staged) => deleted.extend(staged.into_iter().filter(|it| is_read_by_modules(it))),
            Err(failure) => report.notes.push(format!("deleted files are not checked. {failure}")),
        }
    }
    for together in deleted.chunk_by(|a, b| a.parent() == b.parent()) {
        let folder = Folder::read(files, &files.relative(&together[0].folder()));
        let neighbour = folder.ok().and_then(|folder| file_for(files, &folder));
        for path in together {
            if neighbour.is_none() || !path.file_name().is_some_and(is_module_file) {
                sought.add(files, path);
            }
        }
        paths.extend(neighbour);
    }
    absent.append(&mut deleted);
    paths.extend(sought.readers(setup, workspace, workers, &mut report));
    Resolved { targets: Targets::Paths(paths), absent, report }
}

/// Whether a file that exists is no part of a module in its own folder.
fn is_shared(workspace: &Workspace, workers: &Workers, path: &AbsolutePath) -> bool {
    let (files, name) = (workspace.files(), path.file_name().unwrap_or_default());
    if is_module_file(name) || name == LOCK_FILE || name == STACK_FILE {
        return false;
    }
    if name == UNIT_FILE {
        return !workspace.has_unit_in(&path.folder(), workers);
    }
    let is_hcl = path.extension().is_some_and(|it| it == "hcl") && Companion::named(name).is_none();
    is_hcl || is_settings_file(name) || !holds_module(files, &path.folder())
}

fn holds_module(files: &FileSystem, folder: &Path) -> bool {
    files.list(folder).is_ok_and(|entries| entries.iter().any(|it| is_module_file(&it.name)))
}

/// A file that stands for the module or the unit in `folder` alone, by its absolute path.
fn file_for(files: &FileSystem, folder: &Folder) -> Option<PathBuf> {
    let modules = folder.module_files().map(Path::new);
    let paths = modules.chain(folder.terragrunt_file().map(Path::new));
    let mut paths = paths.map(|name| files.absolute(&folder.path.join(name)));
    paths.find(|path| files.is_file(path)).map(PathBuf::from)
}

/// Whether a file is Terraform's, Terragrunt's or rlint's own.
pub(super) fn is_read_by_modules(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let has_ending = |ending: &&str| name.as_encoded_bytes().ends_with(ending.as_bytes());
    (is_module_file(name)
        || [".hcl", ".tfvars", ".tfvars.json"].iter().any(has_ending)
        || Companion::named(name).is_some()
        || is_settings_file(name))
        && !path.iter().any(|step| CACHES.iter().any(|&cache| step == cache))
}
