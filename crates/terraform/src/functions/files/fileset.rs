//! `fileset`.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::Repository;
use crate::functions::paths::clean;
use crate::functions::prelude::*;

const SPECIAL: [char; 5] = ['*', '?', '[', '{', '\\'];

/// What stands between two slashes of a pattern.
enum Step<'a> {
    Name(&'a str),
    Glob(GlobMatcher),
    /// `**`.
    AnyDepth,
}

impl<'a> Step<'a> {
    fn parse(text: &'a str) -> Outcome<Self> {
        if text == "**" {
            return Ok(Self::AnyDepth);
        }
        // Terraform's globs give `[!` no meaning, and its results are relative to the path.
        if text == ".." || text.contains("[!") {
            return Err(Inexact);
        }
        if !text.contains(SPECIAL) {
            return Ok(Self::Name(text));
        }
        // Terraform finds a malformed glob only if its search gets that far.
        let glob = GlobBuilder::new(text).backslash_escape(true).empty_alternates(true).build();
        Ok(Self::Glob(glob.map_err(|_| Inexact)?.compile_matcher()))
    }
}

pub(super) fn fileset(call: &Call) -> Outcome {
    /// The crate panics on a glob that is too large to compile.
    const LONGEST_PATTERN: usize = 256;
    const COMPILING_COST: usize = 1 << 16;
    let pattern = clean(&format!("./{}", call.str(1)));
    // Terraform takes the path as a part of the pattern, and does not let `**/**` match no folder.
    if call.str(0).contains(SPECIAL) || pattern.contains("**/**") || pattern.len() > LONGEST_PATTERN
    {
        return Err(Inexact);
    }
    let globs = pattern.split('/').filter(|step| *step != "**" && step.contains(SPECIAL)).count();
    call.charge(COMPILING_COST * globs.max(1))?;
    let steps = pattern.split('/').map(Step::parse).collect::<Outcome<Vec<_>>>()?;
    let repository = Repository::of(call)?;
    let start = repository.locate(call.str(0));
    let files = repository.files;
    let mut search = Search { call, repository, start: &start, found: Vec::new() };
    if !files.is_folder(&start) && start.ancestors().any(|above| files.is_file(above)) {
        return Err(Inexact);
    }
    search.visit("", &steps)?;
    Ok(Value::set(Type::String, search.found))
}

struct Search<'a> {
    call: &'a Call<'a>,
    repository: Repository<'a>,
    start: &'a Path,
    found: Vec<Value>,
}

impl Search<'_> {
    /// Follows `steps` from `relative`. A loop of links ends when the system refuses to follow it.
    fn visit(&mut self, relative: &str, steps: &[Step]) -> Outcome<()> {
        let Some(real) =
            self.repository.resolve(self.call, self.start.join(relative).components().as_path())?
        else {
            return Ok(());
        };
        let child = |name: &str| {
            if relative.is_empty() { name.to_owned() } else { format!("{relative}/{name}") }
        };
        let files = self.repository.files;
        match steps {
            [] if files.is_file(&real) => self.found.push(relative.into()),
            _ if !files.is_folder(&real) => {}
            [] => {}
            [Step::Name(name), rest @ ..] => self.visit(&child(name), rest)?,
            [Step::Glob(glob), rest @ ..] => {
                for name in self.names(&real)? {
                    // To the crate, `?` and a class match one byte rather than one character.
                    if !name.is_ascii() && glob.glob().glob().contains(['?', '[']) {
                        return Err(Inexact);
                    }
                    if glob.is_match(&name) {
                        self.visit(&child(&name), rest)?;
                    }
                }
            }
            [Step::AnyDepth, rest @ ..] => {
                self.visit(relative, rest)?;
                for name in self.names(&real)? {
                    if files.is_folder(&real.join(&name)) {
                        self.visit(&child(&name), steps)?;
                    } else if rest.is_empty() {
                        self.visit(&child(&name), rest)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn names(&self, folder: &Path) -> Outcome<Vec<String>> {
        let names =
            self.repository.files.list(folder).map_err(|_| Inexact)?.into_iter().map(|entry| {
                self.call.charge_elements(8)?;
                entry.name.into_string().map_err(|_| Inexact)
            });
        names.collect()
    }
}
