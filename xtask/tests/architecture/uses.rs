//! Compares the "Uses" columns of docs/architecture.md with the real dependencies.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::cycles;
use crate::source::Crate;

/// What each crate or folder uses. All go by the last part of their path.
pub(crate) type Uses = BTreeMap<String, Vec<String>>;

/// They are no part of the program, and have no row.
const OUTSIDE: [&str; 2] = ["xtask", "examples"];

pub(crate) fn of_crates(root: &Path) -> Uses {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(root);
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let root = Path::new(metadata["workspace_root"].as_str().unwrap());
    let name = |folder: &Path| {
        let last = folder.strip_prefix(root).unwrap().file_name();
        last.map_or("src", |name| name.to_str().unwrap()).to_owned()
    };
    let mut uses = Uses::new();
    for package in metadata["packages"].as_array().unwrap() {
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        if !OUTSIDE.iter().any(|outside| folder.starts_with(root.join(outside))) {
            let all = package["dependencies"].as_array().unwrap().iter();
            let local = all.filter(|it| it["kind"] != "dev").filter_map(|it| it["path"].as_str());
            uses.insert(name(folder), local.map(|path| name(Path::new(path))).collect());
        }
    }
    uses
}

/// Of the modules at the top of a crate.
pub(crate) fn of_folders(source: &Crate) -> Uses {
    let graph = cycles::imports(source);
    let tops = source.modules.keys().filter(|path| path.len() == 1);
    tops.map(|path| {
        let used = graph.get(path).into_iter().flatten();
        (path[0].clone(), used.map(|(other, _)| other[0].clone()).collect())
    })
    .collect()
}

/// Describes each use that the first table after `heading` does not allow.
pub(crate) fn not_in_table(page: &str, heading: &str, uses: &Uses) -> Vec<String> {
    let lines = page.lines().skip_while(|line| *line != heading);
    let is_row = |line: &&str| line.starts_with('|');
    let rows = lines.skip_while(|line| !is_row(line)).take_while(is_row);
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split('|'))));
    let mut found = Vec::new();
    for (user, used) in uses {
        let Some(row) = rows.iter().find(|cells| names(cells[1], user)) else {
            found.push(format!("{heading}: `{user}` has no row"));
            continue;
        };
        let lists_exceptions = row[3].trim_start().starts_with("All");
        for other in used.iter().filter(|other| names(row[3], other) == lists_exceptions) {
            found.push(format!("{heading}: `{user}` uses `{other}`"));
        }
    }
    found
}

fn names(cell: &str, name: &str) -> bool {
    cell.split('`').skip(1).step_by(2).any(|path| Path::new(path).ends_with(name))
}

#[test]
fn a_use_or_a_folder_that_the_table_lacks_is_found() {
    let page =
        "# T\n\n| Folder | Job | Uses |\n| `x/a` | | |\n| `b` | | `a` |\n| `c` | | All but `a` |\n";
    let uses = [("a", "b"), ("b", "a"), ("c", "a b"), ("d", "a")]
        .map(|(user, used)| (user.into(), used.split(' ').map(String::from).collect()));
    assert_eq!(
        not_in_table(page, "# T", &uses.into()),
        ["# T: `a` uses `b`", "# T: `c` uses `a`", "# T: `d` has no row"]
    );
}
