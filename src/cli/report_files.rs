//! `--output`: where each report goes, and how it gets there.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use super::args::{Args, ReportFile};
use crate::staging;
use diagnostic::{Error, Report};
use files::{FileSystem, path_text};

/// As many as Linux follows in one path.
const MAX_LINKS: usize = 40;

/// Fails if one report would replace another.
pub(super) fn check_distinct(args: &Args) -> Result<(), Error> {
    let mut files = BTreeSet::new();
    for file in &args.output {
        if let Ok(Destination::File(real)) = destination(&file.path, args)
            && !files.insert(real)
        {
            let path = path_text(&file.path);
            return Err(Error::new(format!(
                "Two --output flags name the file {path}; give each report its own"
            )));
        }
    }
    Ok(())
}

/// Gives an error for each report that could not be written.
pub(super) fn write_all(args: &Args, report: &Report) -> Vec<Error> {
    let failure = |file: &ReportFile| {
        let cause = write(file, args, report).err()?;
        let path = args.chdir.clone().unwrap_or_default().join(&file.path);
        Some(Error::io("write the report", &path, &cause))
    };
    args.output.iter().filter_map(failure).collect()
}

fn write(file: &ReportFile, args: &Args, report: &Report) -> io::Result<()> {
    replace(&file.path, args, |target| {
        let mut out = BufWriter::new(target);
        file.format.write(report, false, &mut out)?;
        file.format.write_other_errors(report, false, &mut out)?;
        out.flush()
    })
}

/// Has `render` fill the file, through no link that leads out of the repository.
pub(super) fn replace(
    path: &Path,
    args: &Args,
    render: impl Fn(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let path = match destination(path, args)? {
        Destination::Stream(path) => return render(&mut File::options().append(true).open(path)?),
        Destination::File(path) => path,
    };
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if path.exists() {
        // A rename would replace even a read-only file.
        File::options().write(true).open(&path)?;
    }
    match staging::stage_with(&path, &render).and_then(|copy| copy.persist(&path)) {
        Err(cause) if forbids_replacing(&cause) => render(&mut File::create(&path)?),
        result => result,
    }
}

/// A file that is mounted into a container, or is in someone else's folder, can only be rewritten.
fn forbids_replacing(cause: &io::Error) -> bool {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(cause.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy)
}

enum Destination {
    /// A regular file, or none yet, by a path without links.
    File(PathBuf),
    /// A pipe, a device or a file that this process was given open.
    Stream(PathBuf),
}

fn destination(path: &Path, args: &Args) -> io::Result<Destination> {
    if path_text(path).ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let files = FileSystem::current()?;
    let start: &Path = files.start();
    let folder = files.absolute(&args.chdir.clone().unwrap_or_default());
    let repositories = repositories(&files, &folder, &args.paths);
    let mut walk = Walk { repositories: &repositories, entered: Vec::new(), links: 0 };
    let real = walk.resolve(PathBuf::new(), &start.join(&args.chdir_as_written).join(path))?;
    walk.entered.iter().try_for_each(|repository| confine(&real, repository))?;
    if is_descriptor(&real) || real.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        Ok(Destination::Stream(real))
    } else {
        Ok(Destination::File(real))
    }
}

/// The checkouts, whose links anyone may have made: those of the folders and of `paths`.
fn repositories(files: &FileSystem, folder: &Path, paths: &[PathBuf]) -> Vec<PathBuf> {
    let files = files.with_given_folders([folder]);
    let around = |path: &Path| {
        let real = files.real_path(path).ok()?;
        Some(files.locate(&real).or_else(|| files.locate(&real.folder()))?.1)
    };
    let linted = paths.iter().map(|path| folder.join(path)).chain([files.start().to_path_buf()]);
    let checkouts = linted.filter_map(|path| around(&path)).filter(|it| it.is_checkout);
    let mut repositories: Vec<_> =
        checkouts.chain(around(folder)).map(|it| PathBuf::from(it.root)).collect();
    // The root of the file system is no checkout, even if rlint starts there.
    repositories.retain(|repository| repository.parent().is_some());
    repositories.sort();
    repositories.dedup();
    repositories
}

/// Follows the links of a path one by one, since its end need not exist.
struct Walk<'a> {
    /// Sorted, so that an outer one precedes those within it.
    repositories: &'a [PathBuf],
    /// Those whose links were followed.
    entered: Vec<&'a Path>,
    links: usize,
}

impl Walk<'_> {
    fn resolve(&mut self, mut real: PathBuf, path: &Path) -> io::Result<PathBuf> {
        for step in path.components() {
            match step {
                Component::CurDir => {}
                Component::ParentDir => _ = real.pop(),
                _ => real.push(step),
            }
            if real.is_symlink() && !is_descriptor(&real) {
                real = self.follow(&real)?;
            }
        }
        Ok(real)
    }

    fn follow(&mut self, link: &Path) -> io::Result<PathBuf> {
        self.links += 1;
        if self.links > MAX_LINKS {
            return Err(io::Error::other("its path has too many links"));
        }
        let folder = link.parent().unwrap_or(link).to_owned();
        let target = self.resolve(folder, &link.read_link()?)?;
        if let Some(repository) = self.repositories.iter().rfind(|it| holds(it, link)) {
            confine(&target, repository)?;
            self.entered.push(repository);
        }
        Ok(target)
    }
}

fn confine(real: &Path, repository: &Path) -> io::Result<()> {
    if holds(repository, real) {
        return Ok(());
    }
    Err(io::Error::other("a link in its path leads out of the repository; name the real path"))
}

/// Git's own folder does not count, since a file there can make Git run a program.
fn holds(repository: &Path, real: &Path) -> bool {
    let is_git = |step: Component| step.as_os_str().eq_ignore_ascii_case(".git");
    real.strip_prefix(repository).is_ok_and(|inside| !inside.components().any(is_git))
}

/// Where `/dev/stdout` leads. Replacing the file behind it would cut off whoever has it open.
fn is_descriptor(real: &Path) -> bool {
    let folder = real.parent().unwrap_or(real);
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}
