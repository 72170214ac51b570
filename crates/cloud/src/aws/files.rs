//! Reads the shared config and credentials files, but none that the linted code could have written.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::common::environment::variable;
use crate::common::failure::Failure;

const MAX_BYTES: u64 = 4 << 20;

/// The settings that run a program or lead to a host.
const POWERFUL_SETTINGS: [&str; 4] =
    ["credential_process", "ec2_metadata_service_endpoint", "endpoint_url", "sso_region"];

#[derive(Clone, Copy)]
pub enum Kind {
    Config,
    Credentials,
}

/// The surroundings of a root module. All paths have their links followed.
pub struct Workspace {
    folder: PathBuf,
    repository: PathBuf,
    home: Option<PathBuf>,
}

impl Workspace {
    pub fn around(root_module: &Path) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = real(&root_module.join("."));
        let home = env::home_dir().map(|home| real(&home));
        let working = real(Path::new("."));
        let holds_home = home.as_ref().is_some_and(|home| home.starts_with(&working));
        let fallback = if folder.starts_with(&working) && !holds_home { &working } else { &folder };
        Self { repository: checkout(&folder).unwrap_or(fallback).into(), folder, home }
    }

    /// The text of the files that the linted code names, or else of the user's own.
    /// As for the provider, a missing file is no fault.
    pub fn read(&self, kind: Kind, named: &[String]) -> Result<Vec<String>, Failure> {
        let own = self.own_file(kind);
        let mut texts = Vec::new();
        for written in named {
            let Some(path) = self.small_file(written)? else {
                continue;
            };
            let is_own = own.as_ref() == Some(&path);
            if !is_own && path.starts_with(&self.repository) {
                return Err(Failure::new(
                    format!("{written} is inside the repository, so it is not read"),
                    "Keep credentials outside it",
                ));
            }
            texts.push(self.text(&path, is_own || self.is_in_aws_folder(&path))?);
        }
        if let Some(own) = own.filter(|_| named.is_empty()) {
            texts.push(self.text(&own, true)?);
        }
        Ok(texts)
    }

    /// The real path of a file that the linted code names, if it exists. Reading a device or a
    /// pipe might never end.
    pub fn small_file(&self, written: &str) -> Result<Option<PathBuf>, Failure> {
        let Ok(path) = self.folder.join(self.expand(written)).canonicalize() else {
            return Ok(None);
        };
        match path.metadata() {
            Ok(file) if file.is_file() && file.len() <= MAX_BYTES => Ok(Some(path)),
            _ => Err(Failure::invalid(written, "a regular file of at most 4 MiB")),
        }
    }

    fn text(&self, path: &Path, is_users: bool) -> Result<String, Failure> {
        let name = path.display();
        let text = fs::read_to_string(path).map_err(|error| {
            Failure::new(format!("{name} cannot be read ({error})"), "Correct that")
        })?;
        let lower_case = text.to_ascii_lowercase();
        let powerful = POWERFUL_SETTINGS.iter().find(|s| lower_case.contains(**s));
        match powerful {
            Some(setting) if !is_users || path.starts_with(&self.repository) => Err(Failure::new(
                format!("{name} has `{setting}`, and the linted code could have supplied it"),
                "Keep that profile in ~/.aws, outside the repository",
            )),
            _ => Ok(text.trim_start_matches('\u{feff}').into()),
        }
    }

    /// The file that the AWS CLI would read, if it exists.
    fn own_file(&self, kind: Kind) -> Option<PathBuf> {
        let (name, default) = match kind {
            Kind::Config => ("AWS_CONFIG_FILE", "~/.aws/config"),
            Kind::Credentials => ("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials"),
        };
        let path = self.expand(variable(name).as_deref().unwrap_or(default));
        path.canonicalize().ok()
    }

    fn is_in_aws_folder(&self, path: &Path) -> bool {
        (self.expand("~/.aws").canonicalize()).is_ok_and(|folder| path.starts_with(folder))
    }

    /// The provider expands these in a path.
    fn expand(&self, written: &str) -> PathBuf {
        let rest = ["~/", "$HOME/"].iter().find_map(|home| written.strip_prefix(home));
        match self.home.as_ref().zip(rest) {
            Some((home, rest)) => home.join(rest),
            None => written.into(),
        }
    }
}

/// In a submodule or a work tree `.git` is a file, and the checkout may reach further up.
fn checkout(folder: &Path) -> Option<&Path> {
    let marked = Vec::from_iter(folder.ancestors().filter(|f| f.join(".git").exists()));
    let main = marked.iter().find(|folder| folder.join(".git").is_dir());
    main.or(marked.last()).copied()
}
