//! The text of a baseline. `docs/baseline-format.md` describes it.

use std::borrow::Cow;
use std::path::Path;

use files::{FileSystem, path_text};
use serde::{Deserialize, Serialize};

use crate::engine::filter::{Key, Tally, place};

const VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    version: u64,
    #[serde(borrow)]
    entries: Vec<Entry<'a>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Entry<'a> {
    #[serde(borrow)]
    path: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    error: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    rule: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    block: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    argument: Cow<'a, str>,
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    name: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
}

/// `folder` is the real folder of the file. A failure is the end of a sentence about the file, and
/// quotes nothing of it: a checkout can name any file as its baseline.
pub(super) fn parse(bytes: &[u8], folder: &Path) -> Result<Tally, String> {
    let text = str::from_utf8(bytes).map_err(|_| "is not UTF-8; save it as that")?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let document: Document = serde_json::from_str(text).map_err(|error| fault(text, &error))?;
    if document.version != VERSION {
        return Err(other_version(document.version));
    }
    let (mut tally, mut last_path) = (Tally::default(), None);
    let (mut place_text, mut key_text) = (String::new(), String::new());
    for (index, entry) in document.entries.iter().enumerate() {
        let Entry { path, error, rule, block, argument, name, count } = entry;
        if path.is_empty() || error.is_empty() == rule.is_empty() {
            let number = index + 1;
            return Err(format!(
                "is malformed: entry {number} needs a `path`, and either a `rule` or an `error`"
            ));
        }
        if last_path.replace(path) != Some(path) {
            place_text = place(&files::join(folder, &**path), path.ends_with('/'));
        }
        let (is_error, kind) = if rule.is_empty() { (true, error) } else { (false, rule) };
        Key { is_error, kind, block, argument, name }.write(&mut key_text);
        tally.add(&place_text, &key_text, count.unwrap_or(1));
    }
    Ok(tally)
}

fn fault(text: &str, error: &serde_json::Error) -> String {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    if let Ok(Header { version }) = serde_json::from_str(text)
        && version != VERSION
    {
        return other_version(version);
    }
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return format!("has the marks of an unfinished merge at line {}", index + 1);
    }
    if error.is_data() {
        let (line, column) = (error.line(), error.column());
        format!("is malformed: at line {line}, column {column}, {}", misfit(error))
    } else if text.trim().is_empty() {
        "is empty".into()
    } else {
        // Only its words about data quote the text.
        format!("is not valid JSON: {error}")
    }
}

/// What is wrong with valid JSON, in words that hold nothing of it.
fn misfit(error: &serde_json::Error) -> String {
    let words = error.to_string();
    let words = words.rsplit_once(" at line ").map_or(&*words, |(words, _)| words);
    match words.rsplit_once(", expected ") {
        Some((_, "u32" | "u64")) => "expected a whole number, without a sign or quotes".into(),
        Some((_, "a sequence")) => "expected a list".into(),
        Some((_, expected)) if expected.starts_with("struct") => "expected an object".into(),
        Some((_, expected)) => format!("expected {expected}"),
        // A key of the format is missing or repeated.
        None => words.into(),
    }
}

fn other_version(version: u64) -> String {
    if version > VERSION {
        format!("has a later format than version {VERSION}, which this rlint reads; update rlint")
    } else {
        "is malformed: its `version` is that of no format".into()
    }
}

/// `home` starts in the real folder of the file.
pub(super) fn write(tally: &Tally, home: &FileSystem) -> String {
    let (mut lines, mut last) = (Vec::new(), (None, String::new()));
    for (place, key, count) in tally.iter().filter(|&(.., count)| count > 0) {
        if last.0.replace(place) != Some(place) {
            last.1 = path_text(&home.relative(Path::new(place))).into_owned();
            if place.ends_with('/') {
                last.1.push('/');
            }
        }
        let Key { is_error, kind, block, argument, name } = Key::parse(key);
        let (error, rule) = if is_error { (kind, "") } else { ("", kind) };
        let entry = Entry {
            path: last.1.as_str().into(),
            error: error.into(),
            rule: rule.into(),
            block: block.into(),
            argument: argument.into(),
            name: name.into(),
            count: (count > 1).then_some(count),
        };
        lines.push(serde_json::to_string(&entry).expect("an entry has only texts and a number"));
    }
    lines.sort_unstable();
    let indent = if lines.is_empty() { "" } else { "\n    " };
    let entries = lines.join(",\n    ");
    format!("{{\n  \"version\": {VERSION},\n  \"entries\": [{indent}{entries}\n  ]\n}}\n")
}
