//! Which files a module depends on.

use files::AbsolutePath;
use hcl::{Expr, ExprKind, File};
use rustc_hash::FxHashSet;
use terragrunt::{Dependency, Unit};

use super::{Prepared, Workspace};
use crate::engine::settings::Job;

/// All that the module and its unit read or look for, whichever rules would run. It runs none.
pub(crate) fn paths_read_by(workspace: &Workspace, job: &Job) -> FxHashSet<AbsolutePath> {
    let traced = workspace.tracing();
    let prepared = Prepared::new(&traced, job);
    prepared.written.test_files(prepared.search.sources);
    let root = prepared.written.root();
    for call in prepared.module.files().iter().flat_map(|file| calls_on_files(file)) {
        root.value(call);
    }
    let folder = &job.module.folder;
    if folder.terragrunt_file().is_some()
        && let Some(unit) = prepared.search.unit(folder, &mut Vec::new())
    {
        read_all_of(&unit);
    }
    traced.files().paths_read()
}

fn read_all_of(unit: &Unit) {
    for scope in unit.scopes() {
        for call in calls_on_files(scope.file()) {
            scope.value(call);
        }
    }
    for (path, _) in unit.dependencies().iter().filter_map(Dependency::target) {
        unit.look_for_config(&path);
    }
    unit.module();
}

/// Every function that reads a file has that word in its name.
fn calls_on_files(file: &File) -> impl Iterator<Item = Expr<'_>> {
    file.expressions()
        .filter(|expr| matches!(expr.kind(), ExprKind::Call(call) if call.name.contains("file")))
}
