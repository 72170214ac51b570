//! JUnit's XML: one failed test case for each finding and error.

use std::io::{self, Write};

use quick_xml::Writer;
use rustc_hash::FxHashMap;

use super::xml::{self, legal};
use super::{APPLICATION, APPLICATION_ERROR, title};
use diagnostic::{Diagnostic, Error, ErrorPlace, Location, Report};

struct Case<'a> {
    class: &'a str,
    name: String,
    kind: &'a str,
    message: String,
    text: String,
}

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let count = (report.findings.len() + report.errors.len()).to_string();
    let totals = [("tests", &*count), ("failures", &count), ("time", "0"), ("name", "")];
    let findings = report.findings.iter().map(|it| finding_case(it));
    let mut repeats = FxHashMap::default();
    // GitLab keeps one test for each class and name.
    let mut cases = findings.chain(report.errors.iter().map(error_case)).map(|mut case| {
        let repeat: &mut u32 = repeats.entry((case.class, case.name.clone())).or_default();
        *repeat += 1;
        if *repeat > 1 {
            case.name = format!("{} {repeat}", case.name);
        }
        case
    });
    xml::document(out, |writer| {
        writer.create_element("testsuites").write_inner_content(|writer| {
            let suite = writer.create_element("testsuite").with_attributes(totals);
            suite.write_inner_content(|writer| {
                writer.create_element("properties").write_empty()?;
                cases.try_for_each(|case| write_case(&case, writer))
            })?;
            Ok(())
        })
    })
}

fn finding_case(finding: &Diagnostic) -> Case<'_> {
    let (message, location) = (finding.text(), &finding.location);
    let (name, kind) = (&finding.rule.name, title(finding.severity));
    Case {
        class: &location.file,
        name: format!("{name} {location}"),
        kind,
        message: format!("{location}: {message}"),
        text: format!("{kind}: {message}\nRule: {name}\nRange: {location}"),
    }
}

fn error_case(Error { place, message }: &Error) -> Case<'_> {
    let Some(ErrorPlace { location, summary, .. }) = place.as_deref() else {
        return Case {
            class: APPLICATION,
            name: APPLICATION_ERROR.into(),
            kind: "error",
            message: message.clone(),
            text: format!("Error: {message}"),
        };
    };
    // Unlike a finding's range, an error's always has its end line.
    let Location { file, start, end, .. } = location;
    let range = format!("{file}:{},{}-{},{}", start.line, start.column, end.line, end.column);
    Case {
        class: file,
        name: format!("{summary} {range}"),
        kind: "error",
        message: format!("{range}: {message}"),
        text: format!("error: {message}\nSummary: {summary}\nRange: {range}"),
    }
}

fn write_case(case: &Case, writer: &mut Writer<impl Write>) -> io::Result<()> {
    let element = writer.create_element("testcase").with_attributes([
        ("classname", &*legal(case.class)),
        ("name", &legal(&case.name)),
        ("time", "0"),
    ]);
    element.write_inner_content(|writer| {
        writer
            .create_element("failure")
            .with_attributes([("message", &*legal(&case.message)), ("type", case.kind)])
            .write_text_content(xml::content(&case.text))
            .map(drop)
    })?;
    Ok(())
}
