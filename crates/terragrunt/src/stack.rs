//! Stack files, and the folders that they copy their units and stacks from.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hcl::{Block, Expr, ExprKind};
use rustc_hash::FxHashSet;
use terraform::value::{Type, Value};

use crate::settings::is_local;
use crate::{FileScope, STACK_FILE, Unit, Workspace};

/// How the sources of those units end. Their starts may be unknown, or be the repository's URL.
#[derive(Clone, Default)]
pub struct Templates(Arc<FxHashSet<PathBuf>>);

impl Workspace<'_> {
    /// Adds the templates of the stack in `folder`.
    pub fn add_stack(&mut self, folder: &Path) {
        let endings = endings_in_stack(folder, self.clone());
        Arc::make_mut(&mut self.templates.0).extend(endings);
    }
}

impl Unit<'_> {
    /// Whether its own file is a stack's.
    pub fn is_stack(&self) -> bool {
        Path::new(self.own().file().name()).ends_with(STACK_FILE)
    }

    /// The absolute folders that a stack certainly copies from, each with its expression.
    pub fn component_sources(&self) -> impl Iterator<Item = (PathBuf, Expr<'_>)> {
        let scope = self.own();
        components(scope).filter_map(move |component| {
            let source = component.body().attribute("source")?.value();
            let value = scope.value(source);
            let is_enabled =
                scope.setting(component, "enabled").is_none_or(|it| it.as_bool() == Some(true));
            (is_enabled && is_local(value.as_str()?)).then_some((scope.path_of(&value)?, source))
        })
    }
}

fn components(scope: FileScope<'_>) -> impl Iterator<Item = Block<'_>> {
    scope.file().body().blocks().filter(|block| matches!(block.kind(), "unit" | "stack"))
}

impl Templates {
    /// Whether a stack may copy the unit in the absolute `folder`.
    pub fn may_hold(&self, folder: &Path) -> bool {
        let mut steps = folder.iter();
        while steps.next().is_some() {
            if self.0.contains(steps.as_path()) {
                return true;
            }
        }
        false
    }
}

fn endings_in_stack(folder: &Path, workspace: Workspace) -> Vec<PathBuf> {
    let Ok(stack) = Unit::open_stack(folder, workspace) else {
        return Vec::new();
    };
    let scope = stack.own();
    let sources = components(scope).filter_map(|component| component.body().attribute("source"));
    let texts = sources.flat_map(|source| possible_ends(scope, source.value()));
    texts.filter_map(|text| ending(&text)).collect()
}

/// The value of `source`. If that is unknown, each stretch of it that is known.
fn possible_ends(scope: FileScope, source: Expr) -> Vec<String> {
    let text = |expr| {
        let value = scope.value(expr).convert(&Type::String).unwrap_or(Value::UNKNOWN);
        value.as_str().map(str::to_owned)
    };
    if let Some(whole) = text(source) {
        return vec![whole];
    }
    let mut ends = Vec::from_iter(source.descendants().filter_map(Expr::as_str).map(String::from));
    if let ExprKind::Template(parts) = source.kind() {
        let parts: Vec<_> = parts.iter().map(text).collect();
        let stretches = parts.split(Option::is_none);
        ends.extend(stretches.map(|known| known.iter().flatten().cloned().collect::<String>()));
    }
    ends
}

/// The folders at the end of `source`, after any `//` or `..` and before any query.
fn ending(source: &str) -> Option<PathBuf> {
    let path = source.split('?').next()?.rsplit("//").next()?;
    let steps = Path::new(path.rsplit("..").next()?).components();
    let ending: PathBuf = steps.filter(|step| matches!(step, Component::Normal(_))).collect();
    ending.file_name().is_some().then_some(ending)
}

#[test]
fn an_absolute_source_ends_without_its_root_or_drive() {
    let source = if cfg!(windows) { "C:/repo/./db/" } else { "/repo/./db/" };
    assert_eq!(ending(source), Some("repo/db".into()));
}
