//! Keeps files outside the repository out of what is shown.
//!
//! Code can derive anything from a value, and a plugin can say anything about it, so no search of a
//! message can tell whether it shows that value. Instead the module is checked a second time with
//! those files [blanked](terraform::blank), and only what that check says too is shown.

use std::path::Path;
use std::sync::Arc;

use files::{Fence, FileSystem};
use hcl::{Expr, File, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::semantic::root_of;

use crate::diagnostic::Finding;
use crate::rule::Phase;
use crate::secrets::MASK;

const HIDDEN_FINDING: &str =
    "(the details are not shown, since they may quote a file outside the repository)";
pub(crate) const HIDDEN_ERROR: &str =
    "The details are not shown, since they may quote a file outside the repository.";
/// What stands for a note.
pub const HIDDEN_NOTE: &str =
    "a note is not shown, since it may quote a file outside the repository";

/// What a check gave without seeing any value from outside.
#[derive(Default)]
pub struct PublicTexts {
    texts: FxHashSet<Box<str>>,
    places: FxHashSet<RulePlace>,
}

/// The name of a rule, and the file and span of one of its findings.
type RulePlace = (String, Arc<str>, Span);

fn place(finding: &Finding, at: hcl::Location) -> RulePlace {
    (finding.rule.name.to_string(), at.file.shared_name(), at.span)
}

impl PublicTexts {
    pub fn add(&mut self, text: &str) {
        self.texts.insert(text.into());
    }

    pub fn add_finding(&mut self, finding: &Finding) {
        self.texts.insert(finding.message.clone());
        self.texts.extend(finding.help.clone());
        self.places.extend(finding.location.in_file().map(|at| place(finding, at)));
        for edit in finding.fix.iter().flat_map(|fix| &fix.edits) {
            self.add(&edit.text);
        }
    }

    fn has(&self, text: &str) -> bool {
        self.texts.contains(text)
    }
}

/// What is known about a module that reads files outside its repository.
pub struct Outside {
    files: FileSystem,
    fence: Fence,
    public: PublicTexts,
    /// The words that must not be quoted of each file that was met; `None` for one inside.
    private_words: FxHashMap<*const File, Option<FxHashSet<Box<str>>>>,
}

impl Outside {
    pub fn new(files: FileSystem, fence: Fence, public: PublicTexts) -> Self {
        Self { files, fence, public, private_words: FxHashMap::default() }
    }

    /// Whether a finding in the repository is at a plain reference, and needs its outside value.
    pub fn is_about_value(&mut self, finding: &Finding) -> bool {
        let Some(at) = finding.location.in_file().filter(|at| !self.has(at.file)) else {
            return false;
        };
        let is_reference =
            |expr: Expr| expr.span() == at.span && root_of(expr).as_variable().is_some();
        !self.public.places.contains(&place(finding, at))
            && at
                .file
                .body()
                .block_at(at.span.start)
                .is_some_and(|it| it.body().expressions().any(is_reference))
    }

    pub(crate) fn has(&mut self, file: &File) -> bool {
        self.private_words(file).is_some()
    }

    pub(crate) fn conceal_finding(&mut self, finding: &mut Finding) {
        let file = finding.location.in_file().map(|at| at.file);
        let is_outside = file.is_some_and(|file| self.has(file));
        // Such a rule reads only the comment that it reports.
        if !is_outside && matches!(finding.rule.needs.phase, Phase::AfterIgnores) {
            return;
        }
        let mut edits = finding.fix.iter().flat_map(|fix| &fix.edits);
        if edits.any(|edit| !edit.text.is_empty() && !self.public.has(&edit.text)) {
            finding.fix = None;
        }
        finding.message =
            self.shown(&finding.message, file).unwrap_or(HIDDEN_FINDING.into()).into();
        finding.help = finding.help.take().and_then(|help| Some(self.shown(&help, file)?.into()));
    }

    pub(crate) fn has_path(&self, path: &Path) -> bool {
        !self.fence.holds(path)
    }

    /// `file` is the one that the error is in.
    pub(crate) fn error_message(&mut self, message: &str, file: Option<&File>) -> String {
        self.shown(message, file).unwrap_or(HIDDEN_ERROR.into())
    }

    pub(crate) fn conceal_note(&self, note: String) -> String {
        if self.public.has(&note) { note } else { HIDDEN_NOTE.into() }
    }

    /// What may be shown of a text about a place in `file`.
    fn shown(&mut self, text: &str, file: Option<&File>) -> Option<String> {
        if !self.public.has(text) {
            return None;
        }
        // A blanked file still has the names of its arguments, functions and references.
        let Some(private) = file.and_then(|file| self.private_words(file)) else {
            return Some(text.into());
        };
        let parts = text.split('`').enumerate().map(|(index, part)| {
            let is_quoted = index % 2 == 1;
            if is_quoted && words(part).any(|word| private.contains(word)) { MASK } else { part }
        });
        Some(parts.collect::<Vec<_>>().join("`"))
    }

    fn private_words(&mut self, file: &File) -> Option<&FxHashSet<Box<str>>> {
        let find = || {
            let path = Path::new(file.name());
            // One that is not on disk was generated, perhaps by a file outside.
            let is_inside = self.files.has_entry(path) && self.fence.holds(path);
            (!is_inside).then(|| undeclared_words(file))
        };
        self.private_words.entry(file).or_insert_with(find).as_ref()
    }
}

/// The words of `file`, but for the names of what it declares.
fn undeclared_words(file: &File) -> FxHashSet<Box<str>> {
    let mut found: FxHashSet<_> = words(file.text()).collect();
    found.retain(|word| !["var", "local", "data", "module"].contains(word));
    for block in file.body().blocks() {
        let mut names: Vec<_> = block.labels().map(|label| label.text).collect();
        if block.kind() == "locals" {
            names.extend(block.body().attributes().map(hcl::Attribute::name));
        }
        for word in names.into_iter().flat_map(words) {
            found.remove(word);
        }
    }
    found.into_iter().map(Box::from).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let ends_word = |character: char| !character.is_alphanumeric() && !"_-".contains(character);
    text.split(ends_word).filter(|word| !word.is_empty())
}
