//! `--statistics`: how many findings each rule has, and how much was checked.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use diagnostic::{Extent, Report};
use serde::Serialize;

use super::{Format, PrintableJson, counted, printable, summary};

#[derive(Serialize)]
struct Statistics<'a> {
    rules: Vec<Row<'a>>,
    modules: usize,
    files: usize,
    resources: usize,
    resources_with_schema: usize,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    count: usize,
    fixable: usize,
}

/// Every format but JSON gives the table for people.
pub fn write_statistics(report: &Report, format: Format, out: &mut impl Write) -> io::Result<()> {
    let mut by_rule = BTreeMap::new();
    for finding in &report.findings {
        let name = &*finding.rule.name;
        let row = by_rule.entry(name).or_insert(Row { name, count: 0, fixable: 0 });
        row.count += 1;
        row.fixable += usize::from(finding.fix.is_some());
    }
    let mut rules: Vec<_> = by_rule.into_values().collect();
    rules.sort_by_key(|row| Reverse(row.count));
    let (Extent { modules, files, resources }, checked) = (report.extent, report.coverage.checked);
    if format == Format::Json {
        let statistics =
            Statistics { rules, modules, files, resources, resources_with_schema: checked };
        serde_json::to_writer(PrintableJson(&mut *out), &statistics)?;
        return writeln!(out);
    }
    if !rules.is_empty() {
        writeln!(out, "findings  fixable  rule")?;
        for Row { name, count, fixable } in rules {
            writeln!(out, "{count:8}  {fixable:7}  {}", printable(name))?;
        }
        writeln!(out)?;
    }
    write!(
        out,
        "Checked {}, {} and {}",
        counted(modules, "module", "modules"),
        counted(files, "file", "files"),
        counted(resources, "resource", "resources")
    )?;
    // Rounded down, so that 100% means all.
    if let Some(percent) = (checked * 100).checked_div(resources) {
        write!(out, ", of which {checked} ({percent}%) had a schema")?;
    }
    writeln!(out, ".\n{}.", summary::line(report))
}
