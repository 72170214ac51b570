//! The functions that Terragrunt adds, as far as files alone decide their results.

use std::path::Path;
use std::rc::Rc;

use hcl::{Call, Expr, ExprKind};

use crate::config::Config;
use crate::disk::Presence;
use crate::{FileScope, JSON_UNIT_FILE, UNIT_FILE};
use terraform::value::{Error, ErrorKind, Result, Value};

pub(crate) const FIND: &str = "find_in_parent_folders";
pub(crate) const READ: &str = "read_terragrunt_config";

/// The functions that have a result here. It depends on the place that a file is evaluated from.
pub(crate) const PLACE_FUNCTIONS: &[&str] = &[
    FIND,
    READ,
    "get_terragrunt_dir",
    "get_original_terragrunt_dir",
    "get_parent_terragrunt_dir",
    "path_relative_to_include",
    "path_relative_from_include",
    "get_repo_root",
    "get_path_to_repo_root",
    "get_path_from_repo_root",
];

impl<'u> FileScope<'u> {
    /// `None` stands for an unknown result.
    pub(crate) fn function(self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        if !PLACE_FUNCTIONS.contains(&name) {
            return None;
        }
        let here = &*self.config.folder;
        let repository = || {
            let (_, repository) = self.reader.disk.workspace.files().locate(here)?;
            repository.is_checkout.then_some(repository.root)
        };
        let path = match name {
            FIND => return self.find(arguments),
            READ => return self.read(arguments),
            "get_terragrunt_dir" => path_value(here),
            "get_original_terragrunt_dir" => path_value(&self.reader.unit_folder),
            "get_parent_terragrunt_dir" => path_value(self.include_folder(arguments)?),
            "path_relative_to_include" => relative(here, self.include_folder(arguments)?),
            "path_relative_from_include" => relative(self.include_folder(arguments)?, here),
            "get_repo_root" => path_value(&repository()?),
            "get_path_to_repo_root" => relative(&repository()?, here),
            "get_path_from_repo_root" => relative(here, &repository()?),
            _ => None,
        };
        path.map(Ok)
    }

    /// If `expr` finds or reads a file that is absent, and has no fallback: a phrase that says so.
    pub fn missing_file(self, expr: Expr) -> Option<String> {
        let call = plain_call(expr).filter(|call| matches!(call.name, FIND | READ))?;
        let arguments: Vec<_> = call.arguments.iter().map(|it| self.value(it)).collect();
        let error = self.function(call.name, &arguments)?.err()?;
        self.depends_on(expr).then_some(error.message)
    }

    /// The configuration that `expr` reads, if Terragrunt fails whenever that one does.
    pub(crate) fn config_read_by(self, expr: Expr) -> Option<Rc<Config>> {
        let call = plain_call(expr).filter(|call| call.name == READ && self.depends_on(expr))?;
        let path = self.path(call.arguments.get(0)?)?;
        let (presence, file) = self.reader.disk.look_for_config(&path);
        if presence == Presence::File { self.reader.config(&file) } else { None }
    }

    fn find(self, arguments: &[Value]) -> Option<Result<Value>> {
        let name = match arguments.first() {
            Some(name) => name.as_public_str()?,
            None => "",
        };
        let find = |name| self.reader.disk.find_above(&self.config.folder, name);
        if name.is_empty() && find(JSON_UNIT_FILE)?.is_some() {
            return None;
        }
        let name = if name.is_empty() { UNIT_FILE } else { name };
        match find(name)? {
            Some(found) => path_value(&found).map(Ok),
            None => {
                let start = self.reader.disk.workspace.name(&self.config.folder);
                let phrase =
                    format!("no folder above {} has `{name}`", files::folder_in_words(&start));
                Some(fallback(arguments, phrase))
            }
        }
    }

    fn read(self, arguments: &[Value]) -> Option<Result<Value>> {
        let disk = &self.reader.disk;
        match disk.look_for_config(&self.path_of(arguments.first()?)?) {
            (Presence::File, file) => {
                let config = self.reader.config(&file)?;
                Some(Ok(FileScope::own(self.reader, &config).exposed()))
            }
            (Presence::Absent, file) => {
                let name = disk.workspace.name(&file);
                let phrase = format!("there is no file `{}` to read", files::path_text(&name));
                Some(fallback(arguments, phrase))
            }
            _ => None,
        }
    }

    /// The folder of the include that a function means; without any, the configuration's own.
    fn include_folder(self, arguments: &[Value]) -> Option<&'u Path> {
        let part = match &self.config.parts[..] {
            _ if self.is_included() => self.part,
            _ if self.is_partial() => return None,
            [only] | [_, only] => only,
            parts => {
                let label = arguments.first()?.as_str()?;
                parts[1..].iter().find(|part| part.label == label)?
            }
        };
        Some(&part.folder)
    }
}

fn plain_call(expr: Expr<'_>) -> Option<Call<'_>> {
    match expr.kind() {
        ExprKind::Call(call) if !call.expands => Some(call),
        _ => None,
    }
}

fn fallback(arguments: &[Value], phrase: String) -> Result<Value> {
    let missing = || Error::new(ErrorKind::MissingFile, phrase);
    arguments.get(1).cloned().ok_or_else(missing)
}

fn path_value(path: &Path) -> Option<Value> {
    path.to_str()?;
    let text = files::path_text(path);
    Some(if text.is_empty() { "." } else { &text }.into())
}

fn relative(path: &Path, start: &Path) -> Option<Value> {
    path_value(&pathdiff::diff_paths(path, start)?)
}
