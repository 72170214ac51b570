//! Files and templates.

mod fileset;
mod repository;

use files::AbsolutePath;

use super::encodings::to_base64;
use super::paths::without_home;
use super::prelude::*;
use crate::value::{ByName, Error, ErrorKind};
pub use repository::{Folder, Repository};

const VARIABLES: Param = ANY.partly_known();

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("file", &[STRING], Kind::String, |call| Ok(read_text(call)?.into())),
    Function::new("filebase64", &[STRING], Kind::String, |call| Ok(to_base64(read(call)?))),
    Function::new("fileexists", &[STRING], Kind::Bool, fileexists),
    Function::new("fileset", &[STRING; 2], Kind::Set(&Kind::String), fileset::fileset),
    Function::new("templatefile", &[STRING, VARIABLES], Kind::Any, templatefile),
    Function::new("templatestring", &[ANY.nullable(), VARIABLES], Kind::String, templatestring),
];

/// The contents of a larger file are unknown.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// The regular file that the first argument names, and its size; `None` if it is absent.
fn find(call: &Call) -> Outcome<Option<(AbsolutePath, u64)>> {
    let repository = Repository::of(call)?;
    let Some(path) = repository.resolve(call, &repository.locate(without_home(call)?))? else {
        return Ok(None);
    };
    match repository.files.target(&path) {
        Ok((files::Kind::File, size)) => Ok(Some((path, size))),
        Ok((files::Kind::Folder, _)) => {
            Err(invalid(format!("{} is a folder", call.quote(call.str(0)))))
        }
        // Opening a pipe would wait, and a device may never end.
        _ => Err(Inexact),
    }
}

/// The contents of the file that the first argument names.
pub(super) fn read(call: &Call) -> Outcome<Vec<u8>> {
    let missing = || {
        Error::new(ErrorKind::MissingFile, format!("there is no file {}", call.quote(call.str(0))))
    };
    let (path, size) = find(call)?.ok_or_else(missing)?;
    if size > MAX_FILE_BYTES {
        return Err(Inexact);
    }
    call.charge(size as usize)?;
    call.context.folder().files.read(&path, size as usize).map_err(|_| Inexact)
}

fn read_text(call: &Call) -> Outcome<String> {
    String::from_utf8(read(call)?)
        .map_err(|_| invalid(format!("{} is not UTF-8 text", call.quote(call.str(0)))))
}

fn fileexists(call: &Call) -> Outcome {
    Ok(find(call)?.is_some().into())
}

/// The second argument, as the variables of a template.
fn variables<'a>(call: &'a Call) -> Outcome<&'a ByName<Value>> {
    // Terraform refuses a template within a template, and OpenTofu renders it.
    if call.context.in_template() {
        return Err(Inexact);
    }
    let variables = call.entries(1)?;
    call.charge_elements(variables.len())?;
    match variables.keys().find(|name| !hcl::is_identifier(name)) {
        Some(name) => {
            Err(invalid(format!("{} cannot be the name of a variable", call.quote(name))))
        }
        None => Ok(variables),
    }
}

/// The variables have lost their marks, so an error inside the template could show one of them.
fn render(call: &Call, source: &str, variables: &ByName<Value>) -> Outcome {
    let result =
        call.context.render_template(source, variables).map_err(|error| call.redact(error))?;
    if result.is_null() {
        return Err(invalid("the template gives null"));
    }
    Ok(result)
}

fn templatefile(call: &Call) -> Outcome {
    let variables = variables(call)?;
    render(call, &read_text(call)?, variables)
}

fn templatestring(call: &Call) -> Outcome {
    let source = call.args[0].convert(&Type::String)?;
    Ok(render(
        call,
        source.as_str().ok_or_else(|| call.wrong_type(0, "a string"))?,
        variables(call)?,
    )?
    .convert(&Type::String)?)
}
