//! Checkstyle's XML: one element for each file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use quick_xml::Writer;

use super::xml::{self, legal};
use super::{APPLICATION, level};
use diagnostic::{Position, Report, Severity};

struct Entry<'a> {
    source: &'a str,
    start: Position,
    severity: Severity,
    message: Cow<'a, str>,
    link: &'a str,
    rule: &'a str,
}

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let files = entries_by_file(report);
    xml::document(out, |writer| {
        writer.create_element("checkstyle").write_inner_content(|writer| {
            for (name, entries) in &files {
                let file = writer.create_element("file").with_attribute(("name", &*legal(name)));
                file.write_inner_content(|writer| {
                    entries.iter().try_for_each(|entry| write_entry(entry, writer))
                })?;
            }
            Ok(())
        })
    })
}

fn entries_by_file(report: &Report) -> BTreeMap<&str, Vec<Entry<'_>>> {
    let mut files: BTreeMap<&str, Vec<Entry>> = BTreeMap::new();
    for finding in &report.findings {
        files.entry(&finding.location.file).or_default().push(Entry {
            source: &finding.rule.name,
            start: finding.location.start,
            severity: finding.severity,
            message: finding.text(),
            link: &finding.rule.link,
            rule: &finding.rule.name,
        });
    }
    for error in &report.errors {
        let (file, source, start, rule) = match &error.place {
            Some(place) => (&*place.location.file, &*place.summary, place.location.start, ""),
            None => (APPLICATION, APPLICATION, Position::default(), APPLICATION),
        };
        let (severity, message) = (Severity::Error, Cow::from(&error.message));
        let entry = Entry { source, start, severity, message, link: "", rule };
        files.entry(file).or_default().push(entry);
    }
    files
}

fn write_entry(entry: &Entry, writer: &mut Writer<impl Write>) -> io::Result<()> {
    let element = writer.create_element("error").with_attributes([
        ("source", &*legal(entry.source)),
        ("line", &entry.start.line.to_string()),
        ("column", &entry.start.column.to_string()),
        ("severity", level(entry.severity)),
        ("message", &legal(&entry.message)),
        ("link", &legal(entry.link)),
        ("rule", &legal(entry.rule)),
    ]);
    element.write_empty().map(drop)
}
