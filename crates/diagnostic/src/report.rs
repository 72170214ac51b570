//! What a run has to say: findings, errors and notes, in no particular format.

use std::path::Path;
use std::{fmt, io};

use terraform::LoadError;

use crate::coverage::Coverage;
use crate::diagnostic::Diagnostic;
use crate::identity::Identity;
use crate::location::Location;
use crate::outside::HIDDEN_ERROR;

/// Something that kept rlint from doing part of its work.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error {
    pub place: Option<Box<ErrorPlace>>,
    pub message: String,
}

/// Where an [`Error`] is, and of what kind. Reports give the two together or not at all.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ErrorPlace {
    pub location: Location,
    pub summary: String,
    /// Without one, its file and its summary identify it.
    pub identity: Option<Box<Identity>>,
    /// Whether a report keeps only the first of the errors here, which many modules may give.
    is_reported_once: bool,
}

impl Error {
    /// An error that belongs to no place in a file.
    pub fn new(message: impl Into<String>) -> Self {
        Self { place: None, message: message.into() }
    }

    /// A failure to `action` the file or folder at `path`.
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(format!("Cannot {action} {}: {cause}", files::path_text(path)))
    }

    pub fn at(location: Location, summary: impl Into<String>, message: impl Into<String>) -> Self {
        let place = ErrorPlace {
            location,
            summary: summary.into(),
            identity: None,
            is_reported_once: false,
        };
        Self { place: Some(Box::new(place)), message: message.into() }
    }

    /// One such error stands for all that have its place and kind.
    #[must_use]
    pub fn once_for_its_place(mut self) -> Self {
        self.place.iter_mut().for_each(|place| place.is_reported_once = true);
        self
    }

    fn repeats(&self, earlier: &Self) -> bool {
        let is_once = self.place.as_ref().is_some_and(|place| place.is_reported_once);
        self.place == earlier.place && (is_once || self.message == earlier.message)
    }

    /// With only its place and kind, if `is_outside` the repository holds for its file.
    #[must_use]
    pub fn concealed_if(mut self, is_outside: impl FnOnce(&Path) -> bool) -> Self {
        if let Some(place) = &mut self.place
            && is_outside(Path::new(&*place.location.file))
        {
            place.location.excerpt = None;
            self.message = HIDDEN_ERROR.into();
        }
        self
    }
}

impl From<&LoadError> for Error {
    fn from(error: &LoadError) -> Self {
        match &error.place {
            Some((file, span)) => Self::at(file.at(*span).into(), error.summary, &error.detail),
            None => Self::new(format!("{}. {}", error.summary, error.detail)),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}: {}; ", place.location, place.summary)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

#[derive(Debug, Default)]
pub struct Report {
    /// Boxed, so that merging the reports of many modules does not hold each finding twice.
    pub findings: Vec<Box<Diagnostic>>,
    pub errors: Vec<Error>,
    /// Remarks for standard error, which change no exit status.
    pub notes: Vec<String>,
    pub coverage: Coverage,
    pub extent: Extent,
    /// What is not reported because it is not new.
    pub left_out: Vec<LeftOut>,
    /// Whether a rule or the run stopped at its limit on findings.
    pub is_capped: bool,
}

/// How much a run checked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub modules: usize,
    /// These two are counted only for statistics.
    pub files: usize,
    /// Resource, data and ephemeral blocks.
    pub resources: usize,
}

/// What one baseline or revision already has.
#[derive(Debug)]
pub struct LeftOut {
    /// The baseline's path, or the revision as the user wrote it.
    pub origin: String,
    pub findings: usize,
    pub errors: usize,
}

impl Report {
    pub fn append(&mut self, mut other: Report) {
        self.findings.append(&mut other.findings);
        self.errors.append(&mut other.errors);
        self.notes.append(&mut other.notes);
        self.coverage.add(other.coverage);
        self.is_capped |= other.is_capped;
    }

    /// Puts everything in report order and drops repeats, such as one broken module with many
    /// callers. The order is total, so it does not depend on which thread finished first.
    pub fn sort(&mut self) {
        self.findings.sort_by(|a, b| a.report_order(b));
        self.findings.dedup();
        self.errors.sort();
        self.errors.dedup_by(|later, earlier| later.repeats(earlier));
        self.notes.sort();
        self.notes.dedup();
    }
}

impl From<Error> for Report {
    fn from(error: Error) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}
