//! What the paths in a crate refer to, through any chain of re-exports.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenTree;

use crate::source::{Crate, ModulePath, contents, is};

const DECLARING_KEYWORDS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];

pub(crate) struct Mention {
    pub(crate) path: Vec<String>,
    pub(crate) line: usize,
}

/// The names of one module. A `use` in a function counts for all of it.
#[derive(Default)]
pub(crate) struct Scope {
    declared: BTreeSet<String>,
    imported: Vec<(String, Vec<String>)>,
    globs: Vec<Vec<String>>,
    pub(crate) mentions: Vec<Mention>,
}

impl Scope {
    fn new(tokens: &[TokenTree]) -> Self {
        let mut scope = Self::default();
        for pair in tokens.windows(2) {
            // The `!` is that of `macro_rules!`.
            if is(&pair[0], "!") || DECLARING_KEYWORDS.iter().any(|it| is(&pair[0], it)) {
                scope.declared.insert(pair[1].to_string());
            }
        }
        scope.scan(tokens);
        scope
    }

    fn scan(&mut self, mut tokens: &[TokenTree]) {
        while let [first, rest @ ..] = tokens {
            tokens = match (first, rest) {
                (TokenTree::Group(group), _) => {
                    self.scan(&contents(group));
                    rest
                }
                // `use<…>` is no import.
                (_, [next, ..]) if is(first, "use") && !is(next, "<") => {
                    let length = rest.iter().position(|it| is(it, ";")).unwrap_or(rest.len());
                    self.import(Vec::new(), &rest[..length]);
                    &rest[length..]
                }
                (_, [second, after @ ..]) if is(first, ".") && is(second, ".") => after,
                // A field or a method.
                (_, [TokenTree::Ident(_), after @ ..]) if is(first, ".") => after,
                (TokenTree::Ident(_), _) => self.scan_path(first, rest),
                _ => rest,
            };
        }
    }

    fn scan_path<'a>(&mut self, first: &TokenTree, mut rest: &'a [TokenTree]) -> &'a [TokenTree] {
        let mut path = vec![first.to_string()];
        while let [one, two, TokenTree::Ident(name), after @ ..] = rest
            && is(one, ":")
            && is(two, ":")
        {
            path.push(name.to_string());
            rest = after;
        }
        // A lone name may come from a glob, but one in lower case is a variable unless it is called.
        let is_called =
            rest.first().is_some_and(|it| is(it, "!") || it.to_string().starts_with('('));
        if path.len() > 1 || path[0].starts_with(char::is_uppercase) || is_called {
            self.mentions.push(Mention { path, line: first.span().start().line });
        }
        rest
    }

    fn import(&mut self, mut path: Vec<String>, tree: &[TokenTree]) {
        let Some(last) = tree.last() else {
            return;
        };
        let before_alias = tree.iter().take_while(|it| !is(it, "as"));
        let names = before_alias.filter(|it| matches!(it, TokenTree::Ident(_)) && !is(it, "self"));
        path.extend(names.map(ToString::to_string));
        if let TokenTree::Group(branches) = last {
            for branch in contents(branches).split(|it| is(it, ",")) {
                self.import(path.clone(), branch);
            }
            return;
        }
        if is(last, "*") {
            self.globs.push(path.clone());
        } else if is(last, "self") {
            self.imported.extend(path.last().map(|name| (name.clone(), path.clone())));
        } else {
            self.imported.push((last.to_string(), path.clone()));
        }
        self.mentions.push(Mention { path, line: last.span().start().line });
    }
}

pub(crate) enum Target {
    Module(ModulePath),
    /// Something that this module declares.
    ItemOf(ModulePath),
}

pub(crate) struct Scopes(pub(crate) BTreeMap<ModulePath, Scope>);

/// The names that are being looked up, since globs and imports may lead in a circle.
type Pending = Vec<(ModulePath, String)>;

impl Scopes {
    pub(crate) fn new(source: &Crate) -> Self {
        Self(
            source
                .modules
                .iter()
                .map(|(path, it)| (path.clone(), Scope::new(&it.tokens)))
                .collect(),
        )
    }

    /// Nothing, for a path that leads out of the crate.
    pub(crate) fn resolve(&self, from: &[String], path: &[String]) -> Option<Target> {
        self.follow(from, path, false, &mut Pending::new())
    }

    fn follow(
        &self,
        from: &[String],
        path: &[String],
        wants_module: bool,
        pending: &mut Pending,
    ) -> Option<Target> {
        let mut module = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "self" => {}
                "super" => drop(module.pop()),
                _ => match self.look_up(
                    &module,
                    name,
                    wants_module || index + 1 < path.len(),
                    pending,
                ) {
                    Some(Target::Module(child)) => module = child,
                    // A macro declared it there, or it is a re-export from another crate.
                    None if index > 0 => return Some(Target::ItemOf(module)),
                    other => return other,
                },
            }
        }
        Some(Target::Module(module))
    }

    /// A module and a function may share a name, as in `mod run; pub use run::run;`.
    fn look_up(
        &self,
        module: &[String],
        name: &str,
        wants_module: bool,
        pending: &mut Pending,
    ) -> Option<Target> {
        let child = [module, &[name.to_owned()]].concat();
        let has_child = self.0.contains_key(&child);
        if has_child && wants_module {
            return Some(Target::Module(child));
        }
        let scope = self.0.get(module)?;
        if scope.declared.contains(name) {
            return Some(Target::ItemOf(module.into()));
        }
        let key = (module.to_vec(), name.to_owned());
        if pending.contains(&key) {
            return None;
        }
        pending.push(key);
        let found = if let Some((_, path)) = scope.imported.iter().find(|(it, _)| it == name) {
            self.follow(module, path, wants_module, pending)
        } else if has_child {
            Some(Target::Module(child))
        } else {
            scope.globs.iter().find_map(|glob| match self.follow(module, glob, true, pending)? {
                Target::Module(other) => self.look_up(&other, name, wants_module, pending),
                Target::ItemOf(_) => None,
            })
        };
        pending.pop();
        found
    }
}
