//! The resource types and the literal values that a corpus uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use hcl::{Body, Expr, ExprKind, File};

#[derive(Default)]
pub(crate) struct Corpus {
    uses: BTreeMap<String, usize>,
    /// By the name of the argument, and by `TYPE.argument`.
    pub literals: BTreeMap<String, BTreeSet<String>>,
}

impl Corpus {
    pub(crate) fn read(folders: &[PathBuf]) -> Result<Self> {
        let mut corpus = Self::default();
        for entry in folders.iter().flat_map(ignore::Walk::new) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|it| it == "tf") && path.is_file() {
                let file = File::parse_bytes(path.to_string_lossy(), fs::read(&path)?);
                for block in file.body().blocks().filter(|it| it.kind() == "resource") {
                    let type_name = block.label(0).unwrap_or_default();
                    *corpus.uses.entry(type_name.into()).or_default() += 1;
                    corpus.read_body(type_name, block.body());
                }
            }
        }
        Ok(corpus)
    }

    /// The most used first.
    pub(crate) fn types(&self) -> Vec<&str> {
        let mut types: Vec<_> = self.uses.keys().map(String::as_str).collect();
        types.sort_by_key(|&name| std::cmp::Reverse(self.uses[name]));
        types
    }

    fn read_body(&mut self, type_name: &str, body: Body) {
        for attribute in body.attributes() {
            self.read_value(type_name, attribute.name(), attribute.value());
        }
        body.blocks().for_each(|block| self.read_body(type_name, block.body()));
    }

    fn read_value(&mut self, type_name: &str, name: &str, value: Expr) {
        match value.kind() {
            ExprKind::String(text) | ExprKind::Number(text)
                if text.is_ascii() && text.len() < 300 =>
            {
                for key in [name.into(), format!("{type_name}.{name}")] {
                    self.literals.entry(key).or_default().insert(text.into());
                }
            }
            ExprKind::Tuple(items) => {
                items.iter().for_each(|it| self.read_value(type_name, name, it));
            }
            _ => {}
        }
    }
}
