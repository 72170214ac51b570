//! Reads the provider configuration that a resource uses.

use std::fmt;
use std::path::Path;

use query::ProviderBlock;
use terraform::Block;
use terraform::eval::Evaluator;
use terraform::value::Value;

use super::failure::Stop;

pub(crate) struct Provider<'p, 'a> {
    address: &'p str,
    module: &'p Evaluator<'a>,
    block: ProviderBlock<'a>,
}

/// The arguments of a block; there are none without one. An empty string counts as unset.
#[derive(Default)]
pub(crate) struct Arguments<'a>(Option<(Block<'a>, Evaluator<'a>)>);

impl<'p, 'a> Provider<'p, 'a> {
    /// The configuration that `module` calls `address`.
    pub(crate) fn find(module: &'p Evaluator<'a>, address: &'p str) -> Self {
        Self { address, module, block: ProviderBlock::find(module, address) }
    }

    pub(crate) fn arguments(&self) -> Result<Arguments<'a>, Stop> {
        match &self.block {
            ProviderBlock::Written(block, scope) => {
                Ok(Arguments(Some(((*block).clone(), scope.clone()))))
            }
            ProviderBlock::Implied(_) => Ok(Arguments(None)),
            ProviderBlock::Unknown => Err(Stop::unknown("its configuration")),
        }
    }

    pub(crate) fn is_in_called_module(&self) -> bool {
        matches!(&self.block, ProviderBlock::Written(_, scope) if !scope.is_root())
    }

    /// Where Terraform runs, and so where relative paths start.
    pub(crate) fn root_folder(&self) -> &'a Path {
        let mut root = self.module;
        while let Some((caller, _)) = root.caller() {
            root = caller;
        }
        root.module().folder()
    }
}

impl fmt::Display for Provider<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.block {
            ProviderBlock::Written(block, _) => {
                let header = block.header();
                write!(f, "the provider at {}:{}", header.file.shared_name(), header.start().line)
            }
            _ if self.root_folder() == Path::new(".") => {
                write!(f, "provider `{}` of the current folder", self.address)
            }
            _ => {
                let folder = files::path_text(self.root_folder());
                write!(f, "provider `{}` of \"{folder}\"", self.address)
            }
        }
    }
}

impl Arguments<'_> {
    /// A string that messages may show. A sensitive one is as good as unknown.
    pub(crate) fn text(&self, name: &str) -> Result<Option<String>, Stop> {
        string(name, &self.value(name))
    }

    /// A string that no message shows.
    pub(crate) fn secret(&self, name: &str) -> Result<Option<String>, Stop> {
        string(name, &self.value(name).unmarked())
    }

    pub(crate) fn texts(&self, name: &str) -> Result<Vec<String>, Stop> {
        strings(name, &self.value(name))
    }

    pub(crate) fn secrets(&self, name: &str) -> Result<Vec<String>, Stop> {
        strings(name, &self.value(name).deeply_unmarked())
    }

    /// A map of strings that no message shows, without its nulls.
    pub(crate) fn secret_entries(&self, name: &str) -> Result<Vec<(String, String)>, Stop> {
        let value = self.value(name).deeply_unmarked();
        if value.is_null() {
            return Ok(Vec::new());
        }
        let entries = value.as_entries().ok_or_else(|| unknown(name))?.iter();
        (entries.filter(|(_, item)| !item.is_null()))
            .map(|(key, item)| Ok((key.to_string(), string(name, item)?.unwrap_or_default())))
            .collect()
    }

    /// The nested blocks of one type, written or generated.
    pub(crate) fn blocks(&self, kind: &str) -> Result<Vec<Self>, Stop> {
        let Some((block, scope)) = &self.0 else {
            return Ok(Vec::new());
        };
        let nested = scope.nested_blocks(block, kind).ok_or_else(|| unknown(kind))?.into_iter();
        Ok(nested.map(|nested| Self(Some(nested))).collect())
    }

    fn value(&self, name: &str) -> Value {
        let written = self.0.as_ref().and_then(|(block, scope)| {
            let escaped = || block.escapes().find_map(|escape| escape.attribute(name));
            let attribute = block.attribute(name).or_else(escaped)?;
            Some(scope.value(attribute.value()))
        });
        written.unwrap_or(Value::NULL)
    }
}

fn strings(name: &str, value: &Value) -> Result<Vec<String>, Stop> {
    match value.as_items() {
        _ if value.is_null() => Ok(Vec::new()),
        Some(items) if !value.is_secret() => {
            items.iter().filter_map(|item| string(name, item).transpose()).collect()
        }
        _ => Err(unknown(name)),
    }
}

fn string(name: &str, value: &Value) -> Result<Option<String>, Stop> {
    let number = || value.as_number().map(ToString::to_string);
    let boolean = || value.as_bool().map(|flag| flag.to_string());
    match value.as_str().map(String::from).or_else(number).or_else(boolean) {
        _ if value.is_null() => Ok(None),
        Some(text) if !value.is_secret() => Ok(Some(text).filter(|text| !text.is_empty())),
        _ => Err(unknown(name)),
    }
}

fn unknown(name: &str) -> Stop {
    Stop::unknown(&format!("`{name}`"))
}
