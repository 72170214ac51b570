//! Collects the declarations in a package's files. They are generated with a fixed layout, and
//! their names are unique in the package, so one pass over the lines of all the files will do.

use std::collections::BTreeMap;
use std::io::BufRead;

use anyhow::{Context, Result, ensure};

#[derive(Default)]
pub(super) struct Package {
    pub release: String,
    pub licence: String,
    /// What can be set, from the `.d.ts` files.
    pub interfaces: BTreeMap<String, BTreeMap<String, Property>>,
    /// The types, from the `.d.ts` files, by the name of their class.
    pub declarations: BTreeMap<String, Declaration>,
    /// What can be read, from the `.js` files.
    pub classes: BTreeMap<String, Class>,
}

pub(super) struct Property {
    /// In TypeScript.
    pub ty: String,
    pub is_optional: bool,
    pub is_block: bool,
}

#[derive(Default)]
pub(super) struct Declaration {
    /// Such as `TerraformResource`.
    pub base: String,
    pub type_name: String,
    /// The interface of its arguments.
    pub config: String,
}

#[derive(Default)]
pub(super) struct Class {
    pub getters: BTreeMap<String, Getter>,
    /// Whether it stands for the only element of a list. `None` if it can stand for any.
    pub is_only_element: Option<bool>,
}

pub(super) enum Getter {
    /// The middle of `this.getStringListAttribute(…)`, and whether the value is a set.
    Plain(String, bool),
    /// The class that stands for the value.
    Class(String),
}

pub(super) fn scan(reader: impl BufRead) -> Result<Package> {
    let mut lines = Lines { reader, line: String::new() };
    let mut package = Package::default();
    while let Some(line) = lines.next()? {
        if let Some(rest) = line.strip_prefix("export interface ") {
            let name = word(rest).to_owned();
            let is_new = package.interfaces.insert(name.clone(), interface(&mut lines)?).is_none();
            ensure!(is_new, "two interfaces are called {name}");
        } else if let Some(rest) = line.strip_prefix("export declare class ") {
            let base = rest.rsplit_once('.').map_or("", |(_, base)| word(base));
            if base.starts_with("Terraform") {
                let (name, base) = (word(rest).to_owned(), base.to_owned());
                package.declarations.insert(name, declaration(base, &mut lines)?);
            }
        } else if let Some(rest) = line.strip_prefix("class ") {
            let name = word(rest).to_owned();
            let class = class(&mut package.release, &mut lines)?;
            ensure!(
                package.classes.insert(name.clone(), class).is_none(),
                "two classes are {name}"
            );
        } else if let Some(rest) = line.strip_prefix("  \"license\": \"") {
            rest.trim_end_matches(['"', ',']).clone_into(&mut package.licence);
        }
    }
    Ok(package)
}

fn interface(lines: &mut Lines<impl BufRead>) -> Result<BTreeMap<String, Property>> {
    let mut properties = BTreeMap::new();
    let (mut name, mut block) = (None, None);
    while let Some(line) = lines.next_in_braces()? {
        if let Some(comment) = line.strip_prefix("* ") {
            // A property may be renamed, but the link to its page ends in the true name.
            if comment.starts_with("Docs at Terraform Registry: ") {
                name = comment.rsplit_once('#').map(|(_, it)| it.trim_end_matches('}').to_owned());
            } else if let Some(subject) = comment.strip_suffix(" block") {
                block = Some(subject.to_owned());
            }
        } else if let Some(rest) = line.strip_prefix("readonly ") {
            let (property, ty) = rest.split_once(": ").context("a property has no type")?;
            let name = name.take().with_context(|| format!("{property} has no link"))?;
            let (is_optional, mut ty) = (property.ends_with('?'), ty.to_owned());
            while ty.matches('{').count() > ty.matches('}').count() {
                ty.push_str(lines.next_in_braces()?.context("a type is cut short")?);
            }
            let is_block = block.take().is_some_and(|subject| subject == name);
            properties.insert(name, Property { ty, is_optional, is_block });
        }
    }
    Ok(properties)
}

fn declaration(base: String, lines: &mut Lines<impl BufRead>) -> Result<Declaration> {
    let mut declaration = Declaration { base, ..Declaration::default() };
    while let Some(line) = lines.next_in_braces()? {
        if let Some(rest) = line.strip_prefix("static readonly tfResourceType") {
            quoted(rest).clone_into(&mut declaration.type_name);
        } else if line.starts_with("constructor(") {
            let last_type = line.rsplit_once(": ").map_or("", |(_, ty)| word(ty));
            last_type.clone_into(&mut declaration.config);
        }
    }
    Ok(declaration)
}

fn class(release: &mut String, lines: &mut Lines<impl BufRead>) -> Result<Class> {
    let mut class = Class::default();
    while let Some(line) = lines.next_in_braces()? {
        if let Some(value) = line.strip_prefix("return ") {
            if value.trim_end_matches([')', ';']).ends_with('\'') {
                let middle = between(value, "this.get", "Attribute(").unwrap_or_default();
                let getter = Getter::Plain(middle.into(), value.contains("Fn.tolist("));
                class.getters.insert(quoted(value).into(), getter);
            }
        } else if line.ends_with(");") {
            if let Some(arguments) =
                line.strip_prefix("super(terraformResource, terraformAttribute, false")
            {
                class.is_only_element = Some(arguments.starts_with(", 0"));
            } else if let Some(name) = between(line, " = new ", "(this, \"") {
                class.getters.insert(quoted(line).into(), Getter::Class(name.into()));
            }
        } else if line.starts_with("providerVersion: ") {
            quoted(line).clone_into(release);
        }
    }
    Ok(class)
}

struct Lines<R> {
    reader: R,
    line: String,
}

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> Result<Option<&str>> {
        self.line.clear();
        let size = self.reader.read_line(&mut self.line)?;
        Ok((size > 0).then(|| self.line.trim_ascii_end()))
    }

    /// The next line without its indent, up to the brace that closes a top-level item.
    fn next_in_braces(&mut self) -> Result<Option<&str>> {
        let line = self.next()?.context("a file is cut short")?;
        Ok((line != "}").then(|| line.trim_ascii_start()))
    }
}

fn word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(text)
}

fn quoted(text: &str) -> &str {
    text.split(['"', '\'']).nth(1).unwrap_or_default()
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}
