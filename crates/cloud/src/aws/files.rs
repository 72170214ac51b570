//! Reads the shared config and credentials files, but none that the linted code could have written.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use files::canonical;
use regex::{Captures, Regex};

use crate::common::environment::{expand_home, variable};
use crate::common::failure::Failure;

const MAX_BYTES: u64 = 4 << 20;
/// The longest web identity token that STS takes.
const MAX_TOKEN_BYTES: usize = 20_000;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$(?:\{([^}]*)\}|([A-Za-z0-9_]+))").expect("the pattern is valid")
});

/// The settings that run a program or lead to a host.
const POWERFUL_SETTINGS: [&str; 4] =
    ["credential_process", "ec2_metadata_service_endpoint", "endpoint_url", "sso_region"];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Config,
    Credentials,
}

/// The surroundings of a root module. All paths have their links followed.
pub(super) struct Workspace {
    folder: PathBuf,
    repository: PathBuf,
}

impl Workspace {
    pub(super) fn around(root_module: &Path) -> Self {
        let real = |path: &Path| canonical(path).unwrap_or_else(|_| path.into());
        let folder = real(&root_module.join("."));
        let home = env::home_dir().map(|home| real(&home));
        let working = real(Path::new("."));
        let holds_home = home.as_ref().is_some_and(|home| home.starts_with(&working));
        let fallback = if folder.starts_with(&working) && !holds_home { &working } else { &folder };
        Self { repository: checkout(&folder).unwrap_or(fallback).into(), folder }
    }

    /// The text of the files that the linted code names, or else of the user's own.
    /// As for the provider, a missing file is no fault.
    pub(super) fn read(&self, kind: Kind, named: &[String]) -> Result<Vec<String>, Failure> {
        let (own_name, own) = own_file(kind);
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
            texts.push(self.text(&path, written, is_own || is_in_aws_folder(&path))?);
        }
        if named.is_empty()
            && let Some(own) = own
        {
            texts.push(self.text(&own, &own_name, true)?);
        }
        Ok(texts)
    }

    /// The real path of a file that the linted code names, if it exists. Reading a device or a
    /// pipe might never end.
    pub(super) fn small_file(&self, written: &str) -> Result<Option<PathBuf>, Failure> {
        let Ok(path) = canonical(&self.folder.join(expand(written))) else {
            return Ok(None);
        };
        match path.metadata() {
            Ok(file) if file.is_file() && file.len() <= MAX_BYTES => Ok(Some(path)),
            _ => Err(Failure::invalid(written, "a regular file of at most 4 MiB")),
        }
    }

    /// Messages show `name`, since `path` may hold the value of any environment variable.
    fn text(&self, path: &Path, name: &str, is_users: bool) -> Result<String, Failure> {
        let bytes = fs::read(path).map_err(|error| {
            Failure::new(format!("{name} cannot be read ({error})"), "Correct that")
        })?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let lower_case = text.to_ascii_lowercase();
        let powerful = POWERFUL_SETTINGS.iter().find(|s| lower_case.contains(**s));
        match powerful {
            Some(setting) if !is_users || path.starts_with(&self.repository) => Err(Failure::new(
                format!("{name} has `{setting}`, and the linted code could have supplied it"),
                "Keep that profile in ~/.aws, outside the repository",
            )),
            _ => Ok(text),
        }
    }
}

/// The web identity token in a file. The linted code may have named the file, so a text that is not
/// shaped like a token, such as a key or a credentials file, is not sent anywhere.
pub(super) fn read_token(path: &Path) -> Result<String, Failure> {
    let metadata = files::check_share(path).and_then(|()| path.metadata());
    let is_small = metadata.is_ok_and(|file| file.is_file() && file.len() <= MAX_BYTES);
    let text = if is_small { fs::read_to_string(path).unwrap_or_default() } else { String::new() };
    let token = text.trim_start_matches('\u{feff}').trim();
    if (1..=MAX_TOKEN_BYTES).contains(&token.len()) && token.bytes().all(|b| b.is_ascii_graphic()) {
        return Ok(token.into());
    }
    Err(Failure::new("the web identity token's file is unreadable or holds no token", "Correct it"))
}

/// The name of the file that the AWS CLI would read, and its real path if it exists.
fn own_file(kind: Kind) -> (String, Option<PathBuf>) {
    let (name, default) = match kind {
        Kind::Config => ("AWS_CONFIG_FILE", "~/.aws/config"),
        Kind::Credentials => ("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials"),
    };
    let name = variable(name).unwrap_or_else(|| default.into());
    let path = canonical(&expand_home(&name)).ok();
    (name, path)
}

fn is_in_aws_folder(path: &Path) -> bool {
    canonical(&expand_home("~/.aws")).is_ok_and(|folder| path.starts_with(folder))
}

/// As the provider does, replaces `$NAME` and `${NAME}`, with nothing if unset, and then `~`.
fn expand(written: &str) -> PathBuf {
    let value = |found: &Captures| {
        let (_, [name]) = found.extract();
        variable(name).unwrap_or_default()
    };
    expand_home(&VARIABLE.replace_all(written, value))
}

/// In a submodule or a work tree `.git` is a file, and the checkout may reach further up.
fn checkout(folder: &Path) -> Option<&Path> {
    let marked = Vec::from_iter(folder.ancestors().filter(|f| f.join(".git").exists()));
    let main = marked.iter().find(|folder| folder.join(".git").is_dir());
    main.or(marked.last()).copied()
}
