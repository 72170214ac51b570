//! Finds and reads the baselines of a run.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use diagnostic::Error;
use files::{AbsolutePath, Fence, FileSystem, path_text};
use rustc_hash::FxHashMap;

use super::{Run, format};
use crate::config::Lookup;
use crate::engine::filter::{Tally, in_real_folder};
use crate::engine::settings::Job;

/// Several times the size of one with as many findings as a run keeps.
const MAX_BYTES: usize = 256 << 20;

/// Where a baseline is.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Named {
    pub path: AbsolutePath,
    /// The `rlint.toml` that names it, unless a flag does.
    project: Option<PathBuf>,
}

/// Those that the flags name, or else the `rlint.toml` of the working folder and of each module.
pub(crate) fn named(&Run { options, setup, files, .. }: &Run, jobs: &[Job]) -> Vec<Named> {
    if let Some(path) = options.write.as_ref().or(options.baseline.as_ref()) {
        return vec![Named { path: files.absolute(&setup.folder.join(path)), project: None }];
    }
    let of_jobs = jobs.iter().filter_map(|job| job.module.project.clone());
    let mut projects: Vec<_> = of_jobs.collect();
    if jobs.is_empty() {
        let mut lookup = Lookup::new(files.saved(), &setup.folder, None);
        projects.extend(lookup.project(&files.absolute(&setup.folder)).ok().flatten());
    }
    projects.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let mut named = Vec::<Named>::new();
    for (project, path) in projects.iter().flat_map(|project| project.baselines()) {
        if named.iter().all(|other| other.path != *path) {
            named.push(Named { path: path.clone(), project: Some(project.path.clone()) });
        }
    }
    named
}

pub(super) struct Baseline {
    named: Named,
    /// As reports name it.
    pub name: String,
    /// The real folder, from which its paths start.
    folder: AbsolutePath,
    pub tally: Arc<Tally>,
}

/// A baseline's new text, which the engine does not write.
pub struct BaselineUpdate {
    pub path: AbsolutePath,
    pub text: String,
    /// What to say once it is written.
    pub note: String,
}

/// What each file last parsed as. An editor's every keystroke reads the same bytes.
#[derive(Default)]
pub(crate) struct Parsed(Mutex<FxHashMap<AbsolutePath, BytesAndTally>>);

type BytesAndTally = (Vec<u8>, Arc<Tally>);

impl Baseline {
    /// One that is `to_be_written` may be absent or empty.
    pub(super) fn read(
        named: &Named,
        files: &FileSystem,
        parsed: &Parsed,
        to_be_written: bool,
    ) -> Result<Self, Error> {
        let _span = tracing::debug_span!("read a baseline").entered();
        let real = in_real_folder(files, &named.path);
        let name = path_text(&files.relative(&named.path)).into_owned();
        let baseline =
            Self { named: named.clone(), name, folder: real.folder(), tally: Arc::default() };
        let bytes = match files.saved().read(&named.path, MAX_BYTES) {
            Err(cause) if to_be_written && cause.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| baseline.unreadable(&cause))?,
        };
        if to_be_written && bytes.trim_ascii().is_empty() {
            return Ok(baseline);
        }
        let mut parsed = parsed.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, tally)) = parsed.get(&real).filter(|(earlier, _)| *earlier == bytes) {
            return Ok(Self { tally: Arc::clone(tally), ..baseline });
        }
        let tally = format::parse(&bytes, &baseline.folder).map_err(|fault| {
            let advice = if to_be_written { " To start afresh, delete it first." } else { "" };
            Error::new(format!("The baseline {} {fault}.{advice}", baseline.name))
        })?;
        let tally = Arc::new(tally);
        parsed.insert(real, (bytes, Arc::clone(&tally)));
        Ok(Self { tally, ..baseline })
    }

    fn unreadable(&self, cause: &io::Error) -> Error {
        let name = &self.name;
        if cause.kind() != ErrorKind::NotFound {
            return Error::io("read the baseline", Path::new(name), cause);
        }
        let origin =
            self.named.project.as_ref().map(|it| format!(", which {} names", path_text(it)));
        Error::new(format!(
            "There is no baseline {name}{}. `--write-baseline` makes one.",
            origin.unwrap_or_default()
        ))
    }

    pub(super) fn update(
        &self,
        files: &FileSystem,
        tally: &Tally,
        note: String,
    ) -> Result<BaselineUpdate, Error> {
        if let Some(project) = &self.named.project
            && !Fence::around(files, &files::join(project, "..")).holds(&self.named.path)
        {
            return Err(Error::new(format!(
                "The baseline {} is outside the repository; to have it rewritten, give its real \
                 path to --baseline.",
                self.name
            )));
        }
        let home = FileSystem::at(&self.folder).map_err(|cause| self.unreadable(&cause))?;
        Ok(BaselineUpdate {
            path: self.named.path.clone(),
            text: format::write(tally, &home),
            note,
        })
    }
}
