//! Finds the `rlint.toml` and the tflint config that apply to a module.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use files::{AbsolutePath, Fence, FileSystem, GIT_FOLDER, path_text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::project::{self, Project};
use diagnostic::{Error, Location};

const DEFAULT_NAMES: [&str; 2] = [".tflint.hcl", ".tflint.json"];

/// Whether rlint finds a file of this name by itself, for the modules beneath it.
pub fn is_settings_file(name: &OsStr) -> bool {
    name == project::FILE_NAME || DEFAULT_NAMES.iter().any(|&default| name == default)
}

/// Tells whether a folder has an entry of some name.
type Listing<'a> = &'a dyn Fn(&OsStr) -> bool;

/// The config of one module.
#[derive(Clone, Debug)]
pub struct Choice {
    /// As reports name it; none if the defaults apply.
    pub path: Option<PathBuf>,
    pub reason: Reason,
    /// A config above the module, which tflint's lookup does not reach.
    pub passed_over: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub enum Reason {
    /// By the flag or environment variable of this name.
    Named(&'static str),
    Scope {
        at: Location,
        is_outside: bool,
    },
    InModule,
    AboveModule,
    Home,
    NotFound,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(origin) => write!(f, "named by {origin}"),
            Self::Scope { at, .. } => write!(f, "the scope at {}:{}", at.file, at.start.line),
            Self::InModule => f.write_str("in the module's folder"),
            Self::AboveModule => f.write_str("the nearest above the module"),
            Self::Home => f.write_str("in the home folder"),
            Self::NotFound => f.write_str("no config was found"),
        }
    }
}

/// The nearest of each kind of file, from a folder up to the root of its repository.
#[derive(Clone, Default)]
struct Nearest {
    project_root: Option<Arc<Path>>,
    checkout: Option<Arc<Path>>,
    /// The config that was asked for by name, or else one with a default name.
    config: Option<Arc<Path>>,
}

/// Remembers what it has seen, so each folder is looked at once.
pub struct Lookup {
    files: FileSystem,
    working: Arc<Path>,
    named: Option<(PathBuf, &'static str)>,
    nearest: FxHashMap<OsString, Nearest>,
    projects: FxHashMap<Arc<Path>, Result<Arc<Project>, Error>>,
    #[expect(clippy::option_option, reason = "not yet sought differs from absent")]
    home_config: Option<Option<Arc<Path>>>,
    /// The configs that are known to have no link in their paths.
    unlinked: FxHashSet<PathBuf>,
}

impl Lookup {
    /// `flag` is the value of `--config`.
    pub fn new(files: FileSystem, working: &Path, flag: Option<PathBuf>) -> Self {
        const VARIABLE: &str = "TFLINT_CONFIG_FILE";
        let named = [(flag, "--config"), (env::var_os(VARIABLE).map(PathBuf::from), VARIABLE)]
            .into_iter()
            .find_map(|(path, origin)| Some((path.filter(|path| path != "")?, origin)));
        let (nearest, projects, unlinked) = Default::default();
        let working = Arc::from(&*files.absolute(working));
        Self { files, working, named, nearest, projects, home_config: None, unlinked }
    }

    /// Takes what a folder holds, to spare asking the file system. Give parents first.
    pub fn learn(&mut self, folder: &AbsolutePath, has: Listing) {
        self.nearest(folder, Some(has));
    }

    /// The nearest `rlint.toml` at or above `folder`. A repository inside the working folder's
    /// project, such as a submodule, has that project if it has none of its own.
    pub fn project(&mut self, folder: &AbsolutePath) -> Result<Option<Arc<Project>>, Error> {
        let working = self.nearest(&self.working.clone(), None).project_root;
        let own = self.nearest(folder, None).project_root;
        let Some(root) = own.or(working.clone().filter(|root| folder.starts_with(root))) else {
            return Ok(None);
        };
        let outer = working.filter(|outer| *outer != root && root.starts_with(outer));
        let outer = outer.map(|outer| self.load_project(outer, None)).transpose()?;
        self.load_project(root, outer).map(Some)
    }

    /// The folder whose `.rlint` has the rules for `folder`: its project's, or else its repository's.
    pub fn rule_home(&mut self, folder: &AbsolutePath, project: Option<&Project>) -> Arc<Path> {
        if let Some(project) = project {
            return project.root.as_path().into();
        }
        self.nearest(folder, None).checkout.unwrap_or_else(|| {
            // All that is in the working folder shares its repository, and need not be looked at.
            let inside = if folder.starts_with(&self.working) { &self.working } else { &**folder };
            self.files.locate(inside).map_or(inside.into(), |(_, it)| Arc::from(&*it.root))
        })
    }

    /// Whether the checkout led out of the repository to the config of the module in `folder`.
    pub fn is_outside(&mut self, choice: &Choice, folder: &Path) -> bool {
        let Some(path) = &choice.path else {
            return false;
        };
        let is_outside = match &choice.reason {
            Reason::Scope { is_outside, .. } => *is_outside,
            Reason::Named(_) => self.has_link(path) && !self.holds_named(path, folder),
            Reason::InModule | Reason::AboveModule => self.files.is_link_out(path),
            Reason::Home | Reason::NotFound => false,
        };
        is_outside && self.home_config().as_deref() != Some(&*self.files.absolute(path))
    }

    fn has_link(&mut self, path: &Path) -> bool {
        if self.unlinked.contains(path) {
            return false;
        }
        let has_link = self.files.real_path(path).is_ok_and(|it| it != self.files.absolute(path));
        if !has_link {
            self.unlinked.insert(path.to_owned());
        }
        has_link
    }

    fn holds_named(&self, path: &Path, folder: &Path) -> bool {
        let mut fence = Fence::around(&self.files, folder);
        fence.trust(&self.files.absolute(path));
        fence.holds(path)
    }

    fn load_project(
        &mut self,
        root: Arc<Path>,
        outer: Option<Arc<Project>>,
    ) -> Result<Arc<Project>, Error> {
        let load = |root: &Arc<Path>| Project::load(root, outer, &self.files).map(Arc::new);
        self.projects.entry(root).or_insert_with_key(load).clone()
    }

    /// The config for the module of these `files`. As in tflint, a config above the module does not
    /// apply, unless it was named, there is a project, or `upward` is set.
    pub fn config(
        &mut self,
        folder: &AbsolutePath,
        files: impl Iterator<Item = AbsolutePath> + Clone,
        project: Option<&Project>,
        upward: bool,
    ) -> Result<Choice, Error> {
        let nearest = self.nearest(folder, None).config;
        let found = |path: &Path, reason| {
            Ok(Choice { path: Some(self.files.relative(path).into()), reason, passed_over: None })
        };
        if let Some((name, origin)) = &self.named {
            let reason = Reason::Named(origin);
            return match nearest {
                Some(path) => found(&path, reason),
                None if name.is_absolute() => {
                    Ok(Choice { path: Some(name.clone()), reason, passed_over: None })
                }
                None if self.files.exists(name) => found(name, reason),
                None => Err(Error::new(format!(
                    "Cannot find {}, named by {origin}, in the module's folder, in a folder above \
                     it within the repository, or in the starting folder",
                    path_text(name)
                ))),
            };
        }
        if let Some(scope) = project.and_then(|project| project.scope(files)) {
            let (at, is_outside) = (scope.location.clone(), scope.is_outside);
            return found(&scope.config, Reason::Scope { at, is_outside });
        }
        match nearest {
            Some(path) if path.parent() == Some(&**folder) => found(&path, Reason::InModule),
            Some(path) if upward || project.is_some() => found(&path, Reason::AboveModule),
            above => {
                let home = self.home_config();
                let passed_over = above.filter(|above| Some(above) != home.as_ref());
                Ok(Choice {
                    reason: if home.is_some() { Reason::Home } else { Reason::NotFound },
                    path: home.map(|path| path.to_path_buf()),
                    passed_over: passed_over.map(|path| self.files.relative(&path).into()),
                })
            }
        }
    }

    fn home_config(&mut self) -> Option<Arc<Path>> {
        let find = || {
            let home = self.files.absolute(&files::home_folder()?);
            find_default(&self.files, &home, None)
        };
        self.home_config.get_or_insert_with(find).clone()
    }

    fn nearest(&mut self, folder: &Path, listing: Option<Listing>) -> Nearest {
        if let Some(known) = self.nearest.get(folder.as_os_str()) {
            return known.clone();
        }
        let files = self.files.clone();
        let find = |name: &str| find(&files, folder, listing, Path::new(name));
        let mut nearest = match folder.parent() {
            Some(parent) if find(GIT_FOLDER).is_none() => self.nearest(parent, None),
            Some(_) => Nearest { checkout: Some(folder.into()), ..Nearest::default() },
            None => Nearest::default(),
        };
        if find(project::FILE_NAME).is_some() {
            nearest.project_root = Some(folder.into());
        }
        let own = match &self.named {
            Some((name, _)) if name.is_absolute() => None,
            Some((name, _)) => self::find(&files, folder, listing, name),
            None => find_default(&files, folder, listing),
        };
        nearest.config = own.or(nearest.config);
        self.nearest.insert(folder.into(), nearest.clone());
        nearest
    }
}

/// The config of a default name in `folder`. As in tflint, a link that leads nowhere is none.
fn find_default(files: &FileSystem, folder: &Path, listing: Option<Listing>) -> Option<Arc<Path>> {
    DEFAULT_NAMES
        .iter()
        .filter_map(|name| find(files, folder, listing, Path::new(name)))
        .find(|path| !files.is_absent(path))
}

/// The path of `name` in `folder`, if it exists.
fn find(
    files: &FileSystem,
    folder: &Path,
    listing: Option<Listing>,
    name: &Path,
) -> Option<Arc<Path>> {
    let mut components = name.components().filter(|component| *component != Component::CurDir);
    let first = components.next()?;
    if let (Some(has), Component::Normal(first)) = (listing, first)
        && !has(first)
    {
        return None;
    }
    let path = folder.join(name);
    if !files.has_entry(&path) {
        return None;
    }
    if first == Component::ParentDir {
        // Only the file system knows where `..` leads from a linked folder.
        return Some(Arc::from(&*files.real_path(path.parent()?).ok()?.join(path.file_name()?)));
    }
    Some(files::join(folder, name).into())
}
