//! Paths as text, with `/` between their parts.

use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("abspath", &[STRING], Kind::String, abspath),
    Function::new("basename", &[STRING], Kind::String, basename),
    Function::new("dirname", &[STRING], Kind::String, dirname),
    Function::new("pathexpand", &[STRING], Kind::String, |call| Ok(without_home(call)?.into())),
];

/// The shortest equivalent of `path`, found without looking at any file.
pub(super) fn clean(path: &str) -> String {
    let root = if path.starts_with('/') { "/" } else { "" };
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            ".." if !root.is_empty() => {}
            _ => parts.push(part),
        }
    }
    if root.is_empty() && parts.is_empty() {
        ".".to_owned()
    } else {
        format!("{root}{}", parts.join("/"))
    }
}

/// The first argument, unless it is in the home folder, which is another where Terraform runs.
pub(super) fn without_home<'a>(call: &'a Call) -> Outcome<&'a str> {
    match call.str(0).strip_prefix('~') {
        None => Ok(call.str(0)),
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => Err(Inexact),
        Some(_) => Err(invalid("`~` cannot stand for another user's home folder")),
    }
}

fn abspath(call: &Call) -> Outcome {
    let folder = call.context.folder();
    let path = folder.files.absolute(folder.path).join(call.str(0));
    path.to_str().ok_or(Inexact)?;
    Ok(clean(&files::path_text(&path)).into())
}

fn basename(call: &Call) -> Outcome {
    let path = call.str(0);
    let last = path.rsplit('/').find(|part| !part.is_empty());
    Ok(last.unwrap_or(if path.is_empty() { "." } else { "/" }).into())
}

fn dirname(call: &Call) -> Outcome {
    Ok(clean(call.str(0).trim_end_matches(|character| character != '/')).into())
}
