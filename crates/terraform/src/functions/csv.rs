//! CSV.

use std::sync::LazyLock;

use csv::{ReaderBuilder, Terminator};
use regex::Regex;

use super::prelude::*;
use crate::value::{Text, text};

pub(super) const FUNCTIONS: &[Function] =
    &[Function::new("csvdecode", &[STRING], Kind::Any, csvdecode)];

/// The `csv` crate makes the best of stray quotes, which Terraform refuses.
static WELL_QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    let field = r#"("([^"]|"")*"|[^",\n]*)"#;
    Regex::new(&format!(r"^{field}([,\n]{field})*$")).expect("the pattern is valid")
});

fn csvdecode(call: &Call) -> Outcome {
    let source = call.str(0);
    // To Terraform a lone CR is text, and so is a byte order mark; the crate drops a leading one.
    let source = format!("\n{}", source.strip_suffix('\r').unwrap_or(source).replace("\r\n", "\n"));
    if source.contains('"') && !WELL_QUOTED.is_match(&source) {
        return Err(invalid("a quote is not closed, or stands inside a field"));
    }
    call.charge_elements(source.matches([',', '\n']).count())?;
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .terminator(Terminator::Any(b'\n'))
        .from_reader(source.as_bytes());
    let mut records = reader.records().enumerate().map(|(row, record)| {
        record.map_err(|_| invalid(format!("row {row} does not have as many fields as the header")))
    });
    let header = records.next().ok_or_else(|| invalid("there is no header line"))??;
    let names: Vec<Text> = header.iter().map(text).collect();
    let row_type = Type::object(names.iter().map(|name| (name.clone(), Type::String)));
    if matches!(&row_type, Type::Object(columns) if columns.len() < names.len()) {
        return Err(invalid("two columns have the same name"));
    }
    let rows = records.map(|record| {
        Ok(Value::object(names.iter().cloned().zip(record?.iter().map(Value::from))))
    });
    Ok(Value::list(row_type, rows.collect::<Outcome<Vec<_>>>()?))
}
