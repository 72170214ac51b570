//! The commands that look after a config: `--init` and `--migrate-config`.

use super::{Args, Console, Status};
use crate::config::migrate;
use crate::plugin;
use diagnostic::Error;

pub(super) fn init(args: &Args, console: Console) -> Result<Status, Error> {
    let plugins = super::engine(args)?.plugins(&args.targets())?;
    if plugins.is_empty() {
        return console.print(|out| writeln!(out, "There is no plugin to install."));
    }
    for spec in plugins {
        let installed = plugin::install(&spec)?;
        console.print_lines([format!("plugin \"{}\" {installed}", spec.name)])?;
        if matches!(installed, plugin::Installed::Now(_)) {
            console.notes(spec.unverified_note());
        }
    }
    Ok(Status::Clean)
}

pub(super) fn migrate_config(args: &Args, console: Console) -> Result<Status, Error> {
    let engine = super::engine(args)?;
    let paths = engine.config_paths(&args.targets())?;
    if paths.is_empty() {
        return Err(Error::new("There is no config to migrate; name one with --config"));
    }
    for path in paths {
        let mut remarks = migrate::file(engine.files(), &path)?;
        if remarks.is_empty() {
            remarks.push("already in today's form".into());
        }
        console.print_lines(
            remarks.iter().map(|remark| format!("{}: {remark}", files::path_text(&path))),
        )?;
    }
    Ok(Status::Clean)
}
