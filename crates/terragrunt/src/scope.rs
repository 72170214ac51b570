//! What names mean in one file of a configuration.

use std::path::PathBuf;

use files::join;
use hcl::{Attribute, BinaryOp, Block, Expr, ExprKind, File};

use crate::config::{Config, Merge, Part, Reader};
use crate::fixed::FixedValues;
use crate::outline::Outline;
use terraform::eval::{self, Scope, Work};
use terraform::functions::Folder;
use terraform::value::{self, Value, text};

/// What a configuration has besides `locals` and `inputs`, when it is read or exposed.
const OTHER_SETTINGS: &[&str] = &[
    "catalog",
    "dependencies",
    "dependency",
    "download_dir",
    "engine",
    "errors",
    "exclude",
    "feature",
    "generate",
    "iam_assume_role_duration",
    "iam_assume_role_session_name",
    "iam_role",
    "iam_web_identity_token",
    "prevent_destroy",
    "remote_state",
    "skip",
    "terraform",
    "terraform_binary",
    "terraform_version_constraint",
    "terragrunt_version_constraint",
];

/// One file, as it is evaluated for one unit.
#[derive(Clone, Copy)]
pub struct FileScope<'u> {
    pub(crate) reader: &'u Reader<'u>,
    pub(crate) config: &'u Config,
    pub(crate) part: &'u Part,
}

impl<'u> FileScope<'u> {
    pub(crate) fn own(reader: &'u Reader<'u>, config: &'u Config) -> Self {
        Self { reader, config, part: &config.parts[0] }
    }

    pub fn file(self) -> &'u File {
        &self.part.file
    }

    pub fn is_included(self) -> bool {
        !std::ptr::eq(self.part, &raw const self.config.parts[0])
    }

    /// Whether a file of its configuration is broken or unknown, and so may declare anything.
    pub fn is_partial(self) -> bool {
        self.config.is_partial
    }

    /// The files of its configuration: the including one, then the included ones as written.
    pub fn family(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.config.parts.iter()).map(move |part| Self { part, ..self })
    }

    /// The blocks of one type that its references can name.
    pub fn visible_blocks(self, kind: &str) -> impl Iterator<Item = Block<'u>> {
        self.family()
            .filter(move |other| self.is_included() || other.part.merge != Merge::None)
            .flat_map(move |other| other.file().body().blocks_named(kind))
    }

    pub fn local_definitions(self) -> impl Iterator<Item = Attribute<'u>> {
        let blocks = self.file().body().blocks_named("locals");
        blocks.flat_map(|block| block.body().attributes())
    }

    /// What fails is unknown.
    pub fn value(self, expr: Expr) -> Value {
        if std::ptr::eq(expr.file(), self.file())
            && let Some(value) = self.fixed_values().and_then(|fixed| fixed.get(expr))
        {
            return value;
        }
        let result = self.reader.work.evaluate(expr, &self);
        result.unwrap_or(Value::UNKNOWN)
    }

    fn fixed_values(self) -> Option<&'u FixedValues> {
        let (shared, folder) = (self.part.shared.as_ref()?, Scope::folder(&self)?);
        Some(shared.fixed_values.get_or_init(|| FixedValues::of(&shared.file, folder)))
    }

    /// The value of an argument, if the block has it.
    pub fn setting(self, block: Block, name: &str) -> Option<Value> {
        Some(self.value(block.body().attribute(name)?.value()))
    }

    /// The absolute path that `expr` names, if that is known and may be shown.
    pub fn path(self, expr: Expr) -> Option<PathBuf> {
        self.path_of(&self.value(expr))
    }

    pub fn path_of(self, value: &Value) -> Option<PathBuf> {
        let written = value.as_public_str()?;
        (!written.is_empty()).then(|| join(&self.config.folder, written))
    }

    /// Whether Terragrunt fails whenever `expr` does: it runs, and nothing catches its failure.
    pub fn depends_on(self, expr: Expr) -> bool {
        let mut steps = std::iter::successors(Some(expr), |inner| inner.parent());
        steps.all(|inner| match inner.parent().map(Expr::kind) {
            Some(
                ExprKind::Conditional { condition, then, .. }
                | ExprKind::TemplateIf { condition, then, .. },
            ) => inner == condition || self.value(condition).as_bool() == Some(inner == then),
            Some(ExprKind::Binary { op, .. }) => !matches!(op, BinaryOp::And | BinaryOp::Or),
            Some(ExprKind::For(looped) | ExprKind::TemplateFor(looped)) => {
                inner == looped.collection()
            }
            Some(ExprKind::Call(call)) => !matches!(call.name, "try" | "can"),
            _ => true,
        })
    }

    /// Its local values as one object, which is unknown if the file is broken.
    pub fn locals(self) -> Value {
        if !self.file().errors().is_empty() {
            return Value::UNKNOWN;
        }
        if let Some(locals) = self.fixed_values().and_then(|fixed| fixed.locals.clone()) {
            return locals;
        }
        let entry = |local: Attribute| {
            (text(local.name()), self.local(local.name()).unwrap_or(Value::UNKNOWN))
        };
        Value::object(self.local_definitions().map(entry))
    }

    /// The file as another one sees it through `read_terragrunt_config` or an exposed include.
    pub(crate) fn exposed(self) -> Value {
        let inputs = || {
            if self.is_partial() || self.config.parts.len() > 1 {
                return None;
            }
            Some(self.value(self.file().body().attribute("inputs")?.value()))
        };
        // No local has this name, so it can share their memory and their guard against cycles.
        self.remembered("", || {
            let others = OTHER_SETTINGS.iter().map(|name| (*name, Value::UNKNOWN));
            let known = [("locals", self.locals()), ("inputs", inputs().unwrap_or(Value::UNKNOWN))];
            let entries = others.chain(known).map(|(name, it)| (text(name), it));
            Value::object(entries)
        })
    }

    fn local(self, name: &str) -> Option<Value> {
        let definition = *Outline::of(self.file()).locals.get(name)?;
        Some(self.remembered(name, || self.value(self.file().expression_at(definition))))
    }

    fn remembered(self, name: &str, evaluate: impl FnOnce() -> Value) -> Value {
        let memory = &self.part.locals;
        if let Some(known) = memory.borrow().get(name) {
            return known.clone();
        }
        memory.borrow_mut().insert(name.into(), Value::UNKNOWN);
        let value = evaluate();
        memory.borrow_mut().insert(name.into(), value.clone());
        value
    }

    fn included(self, label: &str) -> Option<Self> {
        if self.is_included() {
            return None;
        }
        self.family().skip(1).find(|other| other.part.label == label)
    }
}

impl Scope for FileScope<'_> {
    fn name(&self, root: &str, _: Expr) -> eval::Result<Value> {
        // A lone include without a label is `include` itself.
        if root == "include" && self.config.parts.len() == 2 {
            return Ok(self.included("").map_or(Value::UNKNOWN, Self::exposed));
        }
        Ok(Value::UNKNOWN)
    }

    fn member(&self, root: &str, name: &str, at: Expr, _: &Work) -> Option<eval::Result<Value>> {
        match root {
            "local" => {
                let undeclared = || {
                    let cause = value::Error::invalid("there is no such local");
                    eval::Error::new(at.location(), cause)
                };
                let unparsed = (!self.file().errors().is_empty()).then_some(Value::UNKNOWN);
                Some(self.local(name).or(unparsed).ok_or_else(undeclared))
            }
            "include" => self.included(name).map(|other| Ok(other.exposed())),
            _ => None,
        }
    }

    /// Unlike Terragrunt's own functions, `file` starts at the file that calls it.
    fn folder(&self) -> Option<Folder<'_>> {
        Some(Folder { files: self.reader.disk.workspace.files(), path: &self.part.folder })
    }

    /// `abspath` starts where Terragrunt runs, which is not the folder of a shared file.
    fn is_for_any_checkout(&self) -> bool {
        self.part.folder != self.reader.unit_folder
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<value::Result<Value>> {
        Some(self.function(name, arguments).unwrap_or(Ok(Value::UNKNOWN)))
    }
}
