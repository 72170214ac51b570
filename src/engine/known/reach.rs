//! Which entries of a baseline a run would have found, were they still there.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use diagnostic::{Phase, RuleInfo};
use files::AbsolutePath;
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::{Companion, is_module_file};
use terragrunt::UNIT_FILE;

use super::Run;
use crate::engine::check::Examined;
use crate::engine::discover::Targets;
use crate::engine::filter::{Key, Tally, in_real_folder};
use crate::engine::settings::{Job, Profile};

/// Modules are given by their index in the run. Paths hold no link in their folders.
pub(super) struct Reach<'r> {
    run: &'r Run<'r>,
    jobs: &'r [Job],
    modules: &'r [Examined],
    baseline: &'r Tally,
    /// Whether a module's errors may have kept it from findings that the baseline rightly has.
    doubts_errors: bool,
    /// The folders that were searched, and the files that were named.
    arguments: FxHashSet<AbsolutePath>,
    by_folder: FxHashMap<AbsolutePath, usize>,
    by_file: FxHashMap<AbsolutePath, Vec<usize>>,
    listings: FxHashMap<AbsolutePath, Listing>,
    running: FxHashMap<(*const Profile, String), Option<Arc<RuleInfo>>>,
    /// Whether all of a rule's entries are within the run.
    whole_rules: FxHashMap<String, bool>,
    last: Option<(String, Judges)>,
}

#[derive(Default)]
struct Listing {
    names: FxHashSet<OsString>,
    has_module: bool,
}

/// Who can tell that an entry of one place no longer matches.
#[derive(Clone)]
enum Judges {
    Modules(Vec<usize>),
    /// The place is gone, and its module with it.
    Anyone,
}

impl<'r> Reach<'r> {
    pub(super) fn new(
        run: &'r Run<'r>,
        jobs: &'r [Job],
        modules: &'r [Examined],
        baseline: &'r Tally,
        doubts_errors: bool,
    ) -> Self {
        let (files, working) = (run.files, &run.setup.folder);
        let real =
            |path: &Path| files.locate(path).map_or_else(|| in_real_folder(files, path), |it| it.0);
        let mut arguments: FxHashSet<_> = run.absent.iter().map(|path| real(path)).collect();
        match run.targets {
            Targets::Paths(paths) => {
                arguments.extend(paths.iter().map(|it| real(&working.join(it))));
            }
            Targets::Recursive => arguments.extend([real(working)]),
            Targets::Folder | Targets::Module(_) => {}
        }
        let mut by_file = FxHashMap::<_, Vec<_>>::default();
        for (index, module) in modules.iter().enumerate() {
            for name in module.inventory.iter().flat_map(|it| it.files()) {
                by_file.entry(in_real_folder(files, Path::new(&**name))).or_default().push(index);
            }
        }
        let by_folder = jobs.iter().map(|job| real(&job.module.folder.path)).zip(0..).collect();
        let (listings, running, whole_rules, last) = Default::default();
        Self {
            run,
            jobs,
            modules,
            baseline,
            doubts_errors,
            arguments,
            by_folder,
            by_file,
            listings,
            running,
            whole_rules,
            last,
        }
    }

    /// Whether the run covers the entry's path and its rule.
    pub(super) fn covers(&mut self, place: &str, key: Key) -> bool {
        let judges = match self.last.take() {
            Some((last, judges)) if last == place => judges,
            _ => self.judges(place),
        };
        let covers = match &judges {
            Judges::Anyone => key.is_error || self.flags_allow(key.kind),
            Judges::Modules(modules) => modules.iter().any(|&it| self.would_find(it, place, key)),
        };
        self.last = Some((place.to_owned(), judges));
        covers
    }

    fn flags_allow(&self, rule: &str) -> bool {
        let flags = &self.run.setup.flags;
        let names = |rules: &[String]| rules.iter().any(|name| name == rule);
        if flags.only.is_empty() { !names(&flags.disable_rules) } else { names(&flags.only) }
    }

    /// The path of a place, and the folder that is its module or holds it.
    fn paths(&self, place: &str) -> (AbsolutePath, AbsolutePath) {
        let path = self.run.files.absolute(Path::new(place));
        let folder = if place.ends_with('/') { path.clone() } else { path.folder() };
        (path, folder)
    }

    fn is_within(&self, place: &str) -> bool {
        let (path, folder) = self.paths(place);
        self.by_folder.contains_key(&folder)
            || path.ancestors().any(|it| self.arguments.contains(it))
    }

    fn judges(&mut self, place: &str) -> Judges {
        let (path, folder) = self.paths(place);
        let nobody = Judges::Modules(Vec::new());
        if !self.is_within(place) {
            return nobody;
        }
        if let Some(readers) = self.by_file.get(&path) {
            return Judges::Modules(readers.clone());
        }
        if !self.run.filter.file_patterns.keep_all() {
            return nobody;
        }
        let listing = self.listings.entry(folder.clone()).or_insert_with(|| {
            let entries = self.run.files.list(&folder).unwrap_or_default();
            let names: FxHashSet<_> = entries.into_iter().map(|entry| entry.name).collect();
            let has_module = names.iter().any(|name| is_module_file(name) || name == UNIT_FILE);
            Listing { names, has_module }
        });
        let name = path.file_name().filter(|_| path != folder);
        let own = self.by_folder.get(&folder);
        if let Some(name) = name.filter(|&name| listing.names.contains(name)) {
            // Of the files that no inventory lists, rules read only the tests.
            let above = self.by_folder.get(&folder.folder()).filter(|_| folder.ends_with("tests"));
            let tested = own.or(above).filter(|_| Companion::named(name).is_some());
            return Judges::Modules(tested.copied().into_iter().collect());
        }
        match own {
            Some(&module) => Judges::Modules(vec![module]),
            // It is hidden or excluded, or its config did not load.
            None if listing.has_module => nobody,
            None => Judges::Anyone,
        }
    }

    fn would_find(&mut self, module: usize, place: &str, key: Key) -> bool {
        if !self.is_reliable(module) {
            return false;
        }
        if key.is_error {
            return true;
        }
        let job = &self.jobs[module];
        let running = self.running.entry((Arc::as_ptr(&job.profile), key.kind.to_owned()));
        let Some(rule) = running.or_insert_with(|| job.profile.running_rule(key.kind)).clone()
        else {
            return false;
        };
        let (path, _) = self.paths(place);
        self.run.filter.severity(job, &rule.name, rule.severity, &path).is_some()
            && (!matches!(rule.needs.phase, Phase::AcrossModules(_)) || self.has_all_of(key.kind))
    }

    /// A finding about two modules is missed by a run that checks only one of them.
    fn has_all_of(&mut self, rule: &str) -> bool {
        if let Some(&is_whole) = self.whole_rules.get(rule) {
            return is_whole;
        }
        let baseline = self.baseline;
        let mut entries = baseline.iter().filter(|(_, key, _)| Key::parse(key).kind == rule);
        let is_whole = entries.all(|(place, ..)| match self.judges(place) {
            Judges::Modules(modules) => modules.iter().any(|&module| self.is_reliable(module)),
            Judges::Anyone => true,
        });
        self.whole_rules.insert(rule.to_owned(), is_whole);
        is_whole
    }

    fn is_reliable(&self, module: usize) -> bool {
        !(self.doubts_errors && self.modules[module].has_errors)
    }
}
