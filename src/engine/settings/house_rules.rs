//! Finds and reads the files of a team's own rules.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostic::{Error, Ruleset};
use files::{Fence, FileSystem, Kind, path_text};
use rules::house::{self, HouseRule};
use rustc_hash::FxHashSet;

use super::setup::Setup;
use crate::config::{Project, read_bytes};
use crate::plugin::{Host, Spec};

const FOLDER: &str = ".rlint";
/// Each rule is compared with every block.
const MOST_RULES: usize = 1_000;

/// The rules of one project, or of one repository that has none.
#[derive(Default)]
pub(super) struct RuleFiles {
    rules: Vec<Arc<HouseRule>>,
    errors: Vec<Error>,
    /// Whether anything but the flags contributes to it.
    pub is_particular: bool,
}

impl RuleFiles {
    /// `home` is the folder that may hold `.rlint`.
    pub(super) fn load(
        setup: &Setup,
        files: &FileSystem,
        home: &Path,
        project: Option<&Project>,
    ) -> Self {
        let mut loaded = Self::default();
        let mut paths = loaded.in_folder(files, &files.relative(&home.join(FOLDER)));
        for (glob, location) in project.iter().flat_map(|project| &project.rules) {
            let found = glob.files(files, &files.relative(home));
            if found.is_empty() {
                let message = format!("No file in the repository matches `{}`.", glob.text);
                let error = Error::at(location.clone(), "Rule file not found", message);
                loaded.errors.push(error.concealed_if(|_| project.is_some_and(|it| it.is_outside)));
            }
            paths.extend(sorted(found).map(|path| home.join(path)));
        }
        loaded.is_particular = !(paths.is_empty() && loaded.errors.is_empty());
        if !loaded.is_particular && setup.flags.rule_files.is_empty() {
            return loaded;
        }

        let mut fence = Fence::around(files, home);
        for glob in &setup.flags.rule_files {
            let found = glob.files(files, &setup.folder);
            if found.is_empty() {
                loaded.errors.push(Error::new(format!("No file matches `--rules {}`", glob.text)));
            }
            for path in sorted(found).map(|path| files.absolute(&setup.folder.join(path))) {
                fence.trust(&path);
                paths.push(path.into());
            }
        }
        let (mut seen, mut names) = (FxHashSet::default(), FxHashSet::default());
        for path in paths.iter().map(|path| files.relative(path)) {
            if !fence.holds(&path) {
                loaded.errors.push(outside(&path));
            } else if seen.insert(files.real_path(&path).unwrap_or_else(|_| files.absolute(&path)))
            {
                loaded.read(setup, files, &path, &mut names);
            }
        }
        loaded
    }

    fn in_folder(&mut self, files: &FileSystem, folder: &Path) -> Vec<PathBuf> {
        let entries = match files.list(folder) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Vec::new();
            }
            _ if files.is_link_out(folder) => Err(outside(folder)),
            listed => listed.map_err(|cause| Error::io("read", folder, &cause)),
        };
        let entries = entries.map_err(|error| self.errors.push(error)).unwrap_or_default();
        let rule_files = entries.into_iter().filter(|entry| {
            // Editors keep hidden lock files beside those that are open.
            let name = entry.name.as_encoded_bytes();
            entry.kind != Kind::Folder && name.ends_with(b".hcl") && !name.starts_with(b".")
        });
        sorted(rule_files.map(|entry| folder.join(entry.name)).collect()).collect()
    }

    /// `names` are those of the rules so far.
    fn read(
        &mut self,
        setup: &Setup,
        files: &FileSystem,
        path: &Path,
        names: &mut FxHashSet<String>,
    ) {
        let (rules, errors) = match read_bytes(files, path) {
            Ok(bytes) => house::read(hcl::File::parse_bytes(path_text(path), bytes)),
            Err(error) => (Vec::new(), vec![error]),
        };
        self.errors.extend(errors);
        for rule in rules {
            if names.len() + self.errors.len() >= MOST_RULES {
                let path = path_text(path);
                let message =
                    format!("{path} is not read in full: the limit is {MOST_RULES} house rules");
                return self.errors.push(Error::new(message));
            }
            let name = &*rule.info.name;
            if names.insert(name.to_owned()) && !comes_with_rlint(setup, name) {
                self.rules.push(Arc::new(rule));
            } else {
                self.errors.push(rule.name_is_taken());
            }
        }
    }

    /// The rules whose names none of the `others` has, and all the errors.
    pub(super) fn beside(&self, others: &[Box<dyn Ruleset>]) -> (Vec<Arc<HouseRule>>, Vec<Error>) {
        let (mut rules, mut errors) = (self.rules.clone(), self.errors.clone());
        if !rules.is_empty() {
            let names: Vec<_> = rules.iter().map(|rule| rule.info.name.to_string()).collect();
            for other in others.iter().flat_map(|it| it.rules(Some(&names)).unwrap_or_default()) {
                let taken = rules.extract_if(.., |rule| rule.info.name == other.rule.name);
                errors.extend(taken.map(|rule| rule.name_is_taken()));
            }
        }
        (rules, errors)
    }
}

fn sorted(mut paths: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    paths.sort_unstable();
    paths.into_iter()
}

fn outside(path: &Path) -> Error {
    Error::new(format!(
        "{} leads out of the repository, so it is not read; give the real path to --rules",
        path_text(path)
    ))
}

/// Whether a built-in rule or an official ruleset has the name, even one that is off.
fn comes_with_rlint(setup: &Setup, name: &str) -> bool {
    let has_it = |official: &str| {
        let plugin = setup.host.load(&Spec { name: official.into(), ..Spec::default() });
        plugin.is_ok_and(|it| it.rules_named(vec![name.into()]).is_ok_and(|all| !all.is_empty()))
    };
    let prefix = name.split('_').next();
    setup.registry.find(name).is_some()
        || Host::official_names().filter(|official| prefix == Some(official)).any(has_it)
}
