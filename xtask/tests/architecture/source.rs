//! Reads a crate's modules as tokens, without its comments and tests.
//!
//! Tokens, because a syntax tree would leave out what stands in a macro's call. Modules are found
//! by their files, because a macro may declare them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// The names that lead from the crate's root to a module.
pub(crate) type ModulePath = Vec<String>;

pub(crate) struct Crate {
    /// Relative to the repository, like the modules' files.
    pub(crate) folder: PathBuf,
    pub(crate) modules: BTreeMap<ModulePath, Module>,
}

pub(crate) struct Module {
    pub(crate) file: PathBuf,
    pub(crate) is_folder: bool,
    pub(crate) tokens: Vec<TokenTree>,
}

impl Crate {
    pub(crate) fn all_beneath(root: &Path) -> Vec<Self> {
        let manifests = files_beneath(root).filter(|path| path.ends_with("Cargo.toml"));
        let read = |manifest: PathBuf| {
            let sources = manifest.with_file_name("src");
            let mut files = Vec::new();
            for path in files_beneath(&sources) {
                if path.extension().is_some_and(|it| it == "rs") {
                    let name = path.strip_prefix(&sources).unwrap().to_owned();
                    files.push((name, fs::read_to_string(path).unwrap()));
                }
            }
            Self::new(manifest.parent().unwrap().strip_prefix(root).unwrap(), &files)
        };
        manifests.map(read).collect()
    }

    /// `files` are paths beneath `src`, with their texts.
    pub(crate) fn new(folder: &Path, files: &[(impl AsRef<Path>, impl AsRef<str>)]) -> Self {
        let mut this = Self { folder: folder.into(), modules: BTreeMap::new() };
        let mut test_modules = Vec::new();
        for (name, text) in files {
            let (name, stem) = (name.as_ref(), name.as_ref().with_extension(""));
            let mut path: ModulePath = stem.iter().map(|it| it.to_str().unwrap().into()).collect();
            if stem.ends_with("mod") || path == ["lib"] || path == ["main"] {
                path.pop();
            }
            let mut test_children = Vec::new();
            let tokens = without_tests(text.as_ref().parse().unwrap(), &mut test_children);
            test_modules.extend(test_children.into_iter().map(|it| [&path[..], &[it]].concat()));
            let as_folder: PathBuf = path.iter().collect();
            let is_folder = files.iter().any(|(other, _)| other.as_ref().starts_with(&as_folder));
            this.add(&path, &folder.join("src").join(name), is_folder, &tokens);
        }
        this.modules.retain(|path, _| !test_modules.iter().any(|test| path.starts_with(test)));
        this
    }

    /// Adds a module, and those that are written inline in it.
    fn add(&mut self, path: &[String], file: &Path, is_folder: bool, mut tokens: &[TokenTree]) {
        let mut own = Vec::new();
        while let [first, rest @ ..] = tokens {
            if let [name, TokenTree::Group(body), after @ ..] = rest
                && is(first, "mod")
            {
                let child = [path, &[name.to_string()]].concat();
                self.add(&child, file, false, &contents(body));
                tokens = after;
            } else {
                own.push(first.clone());
                tokens = rest;
            }
        }
        // `lib.rs` and `main.rs` share the root.
        let empty = Module { file: file.into(), is_folder, tokens: Vec::new() };
        self.modules.entry(path.into()).or_insert(empty).tokens.extend(own);
    }
}

fn files_beneath(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false).parents(false).sort_by_file_name(Ord::cmp);
    walk.build().flatten().map(ignore::DirEntry::into_path)
}

/// Whether `token` is this word or sign.
pub(crate) fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(sign) => text.chars().eq([sign.as_char()]),
        _ => false,
    }
}

pub(crate) fn contents(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

/// Drops doc comments, and items that only tests compile. Notes each such `mod NAME;`.
fn without_tests(stream: TokenStream, test_modules: &mut Vec<String>) -> Vec<TokenTree> {
    let tokens: Vec<_> = stream.into_iter().collect();
    let (mut rest, mut kept) = (&tokens[..], Vec::new());
    while let [first, after_first @ ..] = rest {
        match attribute(rest) {
            Some((text, after)) if text.starts_with("doc=") => rest = after,
            Some((text, after)) if is_for_tests(&text) => {
                let (item, after) = after.split_at(item_length(after));
                if let [.., keyword, name, end] = item
                    && is(keyword, "mod")
                    && is(end, ";")
                {
                    test_modules.push(name.to_string());
                }
                rest = after;
            }
            _ => {
                kept.push(match first {
                    TokenTree::Group(group) => {
                        let inside = without_tests(group.stream(), &mut Vec::new());
                        Group::new(group.delimiter(), inside.into_iter().collect()).into()
                    }
                    other => other.clone(),
                });
                rest = after_first;
            }
        }
    }
    kept
}

/// The text, without blanks, of the attribute that `tokens` start with, and what follows it.
fn attribute(tokens: &[TokenTree]) -> Option<(String, &[TokenTree])> {
    let (inside, after) = match tokens {
        [hash, TokenTree::Group(inside), after @ ..] if is(hash, "#") => (inside, after),
        [hash, _, TokenTree::Group(inside), after @ ..] if is(hash, "#") => (inside, after),
        _ => return None,
    };
    Some((inside.stream().to_string().replace(' ', ""), after))
}

fn is_for_tests(attribute: &str) -> bool {
    matches!(attribute, "test" | "cfg(test)") || attribute.starts_with("cfg(all(test,")
}

/// An item ends with `;` or its body. A field, variant or arm may also end with a comma.
fn item_length(tokens: &[TokenTree]) -> usize {
    const MAY_HOLD_COMMAS: [&str; 8] =
        ["fn", "impl", "struct", "enum", "trait", "type", "const", "static"];
    let mut ends_at_comma = true;
    for (index, token) in tokens.iter().enumerate() {
        ends_at_comma &= !MAY_HOLD_COMMAS.iter().any(|keyword| is(token, keyword));
        let is_body = matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
        if is_body || is(token, ";") || (ends_at_comma && is(token, ",")) {
            return index + 1;
        }
    }
    tokens.len()
}
