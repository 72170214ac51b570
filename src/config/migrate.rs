//! Rewrites an old tflint config in today's form, keeping its comments and layout.

use std::io;
use std::path::Path;

use hcl_edit::structure::{Attribute, Body, Structure};
use hcl_edit::{Decorate, Ident};

use super::Config;
use crate::staging::stage;
use diagnostic::Error;
use files::{FileSystem, path_text};

/// Migrates the file in place, and says what changed. A config that does not load is left alone.
pub fn file(files: &FileSystem, path: &Path) -> Result<Vec<String>, Error> {
    let text = super::read_text(files, path)?;
    let config = Config::parse(path, text.clone())?;
    let Some(module) = config.module else {
        return Ok(Vec::new());
    };
    let name = path_text(path);
    if config.call_module_type.is_some() {
        let message = format!("{name} sets `call_module_type` already; delete its `module` line");
        return Err(Error::new(message));
    }

    let value = if module { "all" } else { "none" };
    let change = format!("`module = {module}` with `call_module_type = \"{value}\"`");
    let migrated = rewrite(&text, value).ok_or_else(|| {
        Error::new(format!("Cannot rewrite {name} and keep its layout; replace {change} by hand"))
    })?;
    Config::parse(path, migrated.clone())?;
    replace(path, &migrated).map_err(|error| Error::io("write", path, &error))?;

    let caveat = "unlike `module = true`, \"all\" needs remote modules installed: run \
                  `terraform get` before linting, or choose \"local\"";
    let mut notes = vec![format!("replaced {change}")];
    if module {
        notes.push(caveat.into());
    }
    Ok(notes)
}

/// None if hcl-edit cannot read the text, or would change anything else in it.
fn rewrite(text: &str, value: &str) -> Option<String> {
    // hcl-edit keeps neither the byte order mark nor CRLF.
    let (mark, rest) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let line_end = if rest.contains("\r\n") { "\r\n" } else { "\n" };
    let print = |body: &Body| format!("{mark}{}", body.to_string().replace('\n', line_end));

    let mut body: Body = rest.replace("\r\n", "\n").parse().ok()?;
    if print(&body) != text {
        return None;
    }
    for block in body.get_blocks_mut("config") {
        replace_module_key(&mut block.body, value);
    }
    Some(print(&body))
}

fn replace_module_key(body: &mut Body, value: &str) {
    let mut attributes: Vec<Attribute> = body.attributes().cloned().collect();
    let mut groups = attributes.chunk_by_mut(are_aligned);
    let is_old = |attribute: &Attribute| attribute.has_key("module");
    let Some(group) = groups.find(|group| group.iter().any(is_old)) else {
        return;
    };

    for old in group.iter_mut().filter(|attribute| is_old(attribute)) {
        let decor = old.value.decor().clone();
        *old.key = Ident::new("call_module_type");
        old.value = value.into();
        *old.value.decor_mut() = decor;
    }
    if let [_, _, ..] = group {
        let width = group.iter().map(|attribute| attribute.key.len()).max().unwrap_or_default();
        for attribute in group {
            let padding = " ".repeat(width + 1 - attribute.key.len());
            attribute.key.decor_mut().set_suffix(padding);
        }
    }
    body.clear();
    body.extend(attributes.into_iter().map(Structure::from));
}

/// Whether two attributes are on adjacent lines, with their `=` in one column.
fn are_aligned(upper: &Attribute, lower: &Attribute) -> bool {
    let equals_column = |attribute: &Attribute| {
        let padding = attribute.key.decor().suffix().map_or("", |padding| padding);
        let is_one_line = !attribute.value.to_string().contains('\n');
        (is_one_line && padding.trim().is_empty()).then(|| attribute.key.len() + padding.len())
    };
    lower.decor().prefix().is_none_or(|between| !between.contains('\n'))
        && equals_column(upper).is_some_and(|column| Some(column) == equals_column(lower))
}

/// A failure leaves the old file whole. Links, owner and permissions are kept.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let target = files::canonical(path)?;
    let metadata = target.metadata()?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is not a writable file"));
    }
    stage(&target, text)?.persist(&target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::rewrite;

    #[track_caller]
    fn check(old: &str, new: &str) {
        assert_eq!(rewrite(old, "all").as_deref(), Some(new));
    }

    #[test]
    fn comments_stay_where_they_were() {
        check(
            "# a\nconfig { // b\n  /* c */\n  module = true # d\n  # e\n}\n",
            "# a\nconfig { // b\n  /* c */\n  call_module_type = \"all\" # d\n  # e\n}\n",
        );
    }

    #[test]
    fn only_neighbours_that_were_aligned_move() {
        check(
            "config {\n  format = \"json\"\n\n  module = true\n  force  = true\n  varfile = []\n}\n",
            "config {\n  format = \"json\"\n\n  call_module_type = \"all\"\n  force            = true\n  varfile = []\n}\n",
        );
    }

    #[test]
    fn a_block_on_one_line_stays_there() {
        check("config { module = true }", "config { call_module_type = \"all\" }");
    }

    #[test]
    fn a_file_from_windows_keeps_its_mark_and_line_ends() {
        check(
            "\u{feff}# a\r\nconfig {\r\n  module = true\r\n}",
            "\u{feff}# a\r\nconfig {\r\n  call_module_type = \"all\"\r\n}",
        );
    }

    #[test]
    fn mixed_line_ends_are_not_disturbed() {
        assert_eq!(rewrite("config {\r\n  module = true\n}\n", "all"), None);
    }
}
