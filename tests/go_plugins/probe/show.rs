//! A host's answers in words.

use rmpv::Value;
use tflint::wire::messages::{Body, Range, Step, ValueMark};

/// Each top-level block on a line. An expression's bound value follows `→`.
pub(crate) fn outline(body: &Body) -> String {
    parts(body, &|_| String::new()).join("\n")
}

pub(crate) fn outline_with_ranges(body: &Body) -> String {
    let show = |ranges: &[&Range]| {
        let one = |Range { start, end, .. }: &&Range| {
            format!("{}:{}@{}-{}", start.line, start.column, start.byte, end.byte)
        };
        format!("<{} {}>", ranges[0].filename, Vec::from_iter(ranges.iter().map(one)).join(" "))
    };
    parts(body, &show).join("\n")
}

fn parts(body: &Body, ranges: &dyn Fn(&[&Range]) -> String) -> Vec<String> {
    let attributes = body.attributes.iter().map(|entry| {
        let (attribute, expression) = (&entry.value, &entry.value.expression);
        let at = ranges(&[&attribute.range, &attribute.name_range, &expression.range]);
        let bound =
            expression.value.as_ref().map(|it| format!(" → {}", value(it, &expression.marks)));
        let source = String::from_utf8_lossy(&expression.source);
        format!("{}{at} = {source}{}", attribute.name, bound.unwrap_or_default())
    });
    let mut all: Vec<_> = attributes.collect();
    all.sort();
    all.extend(body.blocks.iter().map(|block| {
        let at = [&block.header, &block.kind_range].into_iter().chain(&block.label_ranges);
        let header = [std::slice::from_ref(&block.kind), &block.labels].concat().join(".");
        let inside = parts(&block.body, ranges).join("; ");
        format!("{header}{} {{{inside}}}", ranges(&Vec::from_iter(at)))
    }));
    all
}

/// A value that carries its type is `TYPE: VALUE`.
pub(super) fn value(mut packed: &[u8], marks: &[ValueMark]) -> String {
    let mut marks: Vec<_> = marks.iter().map(mark).collect();
    marks.sort();
    words(&rmpv::decode::read_value(&mut packed).unwrap()) + &marks.concat()
}

fn words(value: &Value) -> String {
    match value {
        Value::Ext(..) => "unknown".into(),
        Value::Array(items) => match &items[..] {
            [Value::Binary(ty), inner] => {
                format!("{}: {}", String::from_utf8_lossy(ty).replace('"', ""), words(inner))
            }
            _ => format!("[{}]", Vec::from_iter(items.iter().map(words)).join(", ")),
        },
        Value::Map(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{key}: {}", words(value)));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        other => other.to_string(),
    }
}

fn mark(ValueMark { path, sensitive, ephemeral }: &ValueMark) -> String {
    let steps = path.steps.iter().map(|step| match step {
        Step { attribute: Some(name), .. } => format!(".{name}"),
        Step { key: Some(key), .. } => format!("[{key:?}]"),
        Step { index, .. } => format!("[{}]", index.unwrap()),
    });
    let kinds = [(*sensitive, " sensitive"), (*ephemeral, " ephemeral")];
    let kinds: String = kinds.iter().filter(|it| it.0).map(|it| it.1).collect();
    kinds + &String::from_iter(steps)
}
