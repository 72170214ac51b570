//! `rlint.toml`: the settings that tflint's config has no place for.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use files::{AbsolutePath, Fence, FileSystem, path_text};
use serde::Deserialize;
use terraform::eval::EnvironmentGlob;
use toml::Spanned;

use diagnostic::{Error, Location, Severity};

use super::path_patterns::PathPatterns;
use super::severities::{self, Severities};

pub const FILE_NAME: &str = "rlint.toml";

#[derive(Debug)]
pub struct Project {
    /// The absolute folder of the file, to which its paths and globs are relative.
    pub(super) root: PathBuf,
    /// As reports name the file.
    pub path: PathBuf,
    /// Whether the file is outside the repository, so that nothing may quote it.
    pub is_outside: bool,
    /// The project that this one lies in, whose excludes hold here too.
    outer: Option<Arc<Project>>,
    exclude: PathPatterns,
    scopes: Vec<Scope>,
    /// The patterns of the scopes that have a config, in order.
    scope_paths: PathPatterns,
    /// The scope that each of those belongs to.
    scope_of_path: Vec<usize>,
    plugins: BTreeMap<String, PluginTable>,
    pub strict: bool,
    pub security: bool,
    pub opentofu: bool,
    pub environments: Vec<EnvironmentGlob>,
    pub severities: Severities,
    baseline: Option<AbsolutePath>,
    /// The globs of further rule files, each with its place.
    pub rules: Vec<(EnvironmentGlob, Location)>,
}

#[derive(Debug)]
pub(super) struct Scope {
    pub config: AbsolutePath,
    /// Whether the config is outside the repository.
    pub is_outside: bool,
    pub location: Location,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    exclude: Vec<Spanned<String>>,
    strict: bool,
    security: bool,
    opentofu: bool,
    environments: Vec<Spanned<String>>,
    baseline: Option<PathBuf>,
    severity: severities::Table,
    rules: Vec<Spanned<String>>,
    scope: Vec<ScopeTable>,
    plugin: BTreeMap<String, PluginTable>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct PluginTable {
    sha256: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScopeTable {
    paths: Spanned<Vec<Spanned<String>>>,
    config: Option<Spanned<PathBuf>>,
    severity: Option<severities::Table>,
}

impl Project {
    /// Reads the `rlint.toml` in the absolute folder `root`.
    pub(super) fn load(
        root: &Path,
        outer: Option<Arc<Self>>,
        files: &FileSystem,
    ) -> Result<Self, Error> {
        let path = PathBuf::from(files.relative(&root.join(FILE_NAME)));
        let is_outside = files.is_link_out(&path);
        let bytes = super::read_bytes(files, &path)?;
        let project = Self::parse(root, path, bytes, files);
        let project = project.map_err(|error| error.concealed_if(|_| is_outside))?;
        Ok(Self { is_outside, outer, ..project })
    }

    fn parse(
        root: &Path,
        path: PathBuf,
        bytes: Vec<u8>,
        files: &FileSystem,
    ) -> Result<Self, Error> {
        // Read as HCL only to count lines and columns as every other report does.
        let source = hcl::File::parse(path_text(&path), super::decode(&path, bytes)?);
        let document: Document = toml::from_str(source.text()).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let advice = advice(source.text(), span.start).map(|advice| format!(". {advice}"));
            let message = [error.message(), &advice.unwrap_or_default()].concat();
            Error::at(locate(&source, span), format!("Invalid {FILE_NAME}"), message)
        })?;

        let fence = Fence::around(files, root);
        let invalid = |(span, error): (_, globset::Error)| {
            Error::at(locate(&source, span), "Invalid glob", error.to_string())
        };
        let is_idle = |scope: &&ScopeTable| scope.config.is_none() && scope.severity.is_none();
        if let Some(idle) = document.scope.iter().find(is_idle) {
            let (at, summary) =
                (locate(&source, idle.paths.span()), format!("Invalid {FILE_NAME}"));
            return Err(Error::at(at, summary, "A scope needs a `config`, a `severity` or both."));
        }
        let configs = document.scope.iter().filter_map(|it| Some((&it.paths, it.config.as_ref()?)));
        let (scope_of_path, scope_paths): (Vec<_>, Vec<_>) = (configs.clone().enumerate())
            .flat_map(|(index, (paths, _))| paths.get_ref().iter().map(move |path| (index, path)))
            .unzip();
        let scopes = configs.map(|(_, config)| {
            let span = config.span();
            let config = files.absolute(&root.join(config.get_ref()));
            if !files.is_file(&config) {
                let message = format!("There is no file {}.", path_text(&files.relative(&config)));
                return Err(Error::at(locate(&source, span), "Config not found", message));
            }
            let is_outside = !fence.holds(&config);
            // An excerpt may search the whole file for secrets, and only an error shows one.
            let location =
                Location::without_excerpt(source.at(hcl::Span::new(span.start, span.end)));
            Ok(Scope { config, is_outside, location })
        });
        let tables = (document.scope.iter())
            .filter_map(|it| Some((&it.paths.get_ref()[..], it.severity.as_ref()?)));
        let severities = Severities::new(&document.severity, tables, |span| locate(&source, span));
        let glob = |glob: &Spanned<String>| {
            EnvironmentGlob::new(glob.get_ref(), false)
                .map_err(|error| invalid((glob.span(), error)))
        };
        let rules = document.rules.iter().map(|it| Ok((glob(it)?, locate(&source, it.span()))));
        Ok(Self {
            environments: document.environments.iter().map(glob).collect::<Result<_, _>>()?,
            rules: rules.collect::<Result<_, Error>>()?,
            root: root.to_path_buf(),
            path,
            is_outside: false,
            outer: None,
            exclude: PathPatterns::new(&document.exclude).map_err(invalid)?,
            scope_paths: PathPatterns::new(scope_paths).map_err(invalid)?,
            scope_of_path,
            scopes: scopes.collect::<Result<_, _>>()?,
            plugins: document.plugin,
            strict: document.strict,
            security: document.security,
            opentofu: document.opentofu,
            severities: severities.map_err(invalid)?,
            baseline: document.baseline.map(|path| files.absolute(&root.join(path))),
        })
    }

    /// The SHA-256 that a plugin's file must have.
    pub fn plugin_pin(&self, name: &str) -> Option<String> {
        self.plugins.get(name)?.sha256.clone()
    }

    pub fn excludes(&self, file: &AbsolutePath) -> bool {
        self.last_match(&self.exclude, file).is_some()
            || self.outer.iter().any(|outer| outer.excludes(file))
    }

    /// That of a rule's findings in `file`, or `None` if the rule is off there.
    pub fn severity(&self, rule: &str, usual: Severity, file: &AbsolutePath) -> Option<Severity> {
        self.severities.of(rule, usual, file.strip_prefix(&self.root).ok())
    }

    /// Its own and that of the project around it, each with the project that names it.
    pub fn baselines(&self) -> impl Iterator<Item = (&Self, &AbsolutePath)> {
        let projects = [self].into_iter().chain(self.outer.as_deref());
        projects.filter_map(|project| Some((project, project.baseline.as_ref()?)))
    }

    /// The last scope with a config that matches one of a module's files.
    pub(super) fn scope(&self, files: impl Iterator<Item = AbsolutePath>) -> Option<&Scope> {
        let last = files.filter_map(|file| self.last_match(&self.scope_paths, &file)).max()?;
        Some(&self.scopes[self.scope_of_path[last]])
    }

    fn last_match(&self, patterns: &PathPatterns, file: &Path) -> Option<usize> {
        patterns.last_match(file.strip_prefix(&self.root).ok()?)
    }
}

/// What TOML's messages leave unsaid about the line of an error at `offset`: what is hard to see.
fn advice(text: &str, offset: usize) -> Option<String> {
    let start = text.get(..offset)?.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next()?;
    let is_utf_16 = line.contains('\0');
    let code = if is_utf_16 { line } else { line.split('#').next()? };
    let code = if start == 0 { code.strip_prefix('\u{feff}').unwrap_or(code) } else { code };
    code.char_indices().find_map(|(at, _)| hcl::stray_text_advice(&code[at..]))
}

fn locate(source: &hcl::File, bytes: Range<usize>) -> Location {
    source.at(hcl::Span::new(bytes.start, bytes.end)).into()
}
