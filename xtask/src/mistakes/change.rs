//! Seeded changes to any token, line or block. Nothing here knows what Terraform or rlint check.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use hcl::{Body, Expr, ExprKind, File};
use regex::Regex;

use super::module::Module;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Typo,
    Deletion,
    Copy,
    Move,
    SwappedValue,
    Index,
}

pub(super) const KINDS: [Kind; 6] =
    [Kind::Typo, Kind::Deletion, Kind::Copy, Kind::Move, Kind::SwappedValue, Kind::Index];

pub(super) struct Change {
    pub kind: Kind,
    pub file: String,
    /// They do not overlap, and the last in the file is first.
    pub edits: Vec<(Range<usize>, String)>,
}

impl Change {
    pub(super) fn describe(&self, module: &Module) -> String {
        let file = module.files.iter().find(|file| file.name() == self.file);
        let file = file.expect("the change is for this module");
        let start = |text: &str| text.trim().chars().take(70).collect::<String>();
        let edit = |(range, text): &(Range<usize>, String)| {
            let line = file.position(range.start as u32).line;
            format!("{line}: {:?} to {:?}", start(&file.text()[range.clone()]), start(text))
        };
        let edits: Vec<_> = self.edits.iter().map(edit).collect();
        format!("{}:{}", module.folder.join(&self.file).display(), edits.join(", and at "))
    }
}

/// Up to `count` distinct changes. Each kind is as likely as any other, and so is each place.
pub(super) fn seeded(module: &Module, count: usize, rng: &mut Rng) -> Vec<Change> {
    let places = Places::of(module);
    let mut seen = BTreeSet::from([module.digest()]);
    let attempts = (0..count * 4).filter_map(|_| places.change(rng));
    attempts.filter(|change| seen.insert(module.with(change).digest())).take(count).collect()
}

type Place<'a> = (&'a File, Range<usize>);

/// Everything but comments and descriptions, which are only prose.
#[derive(Default)]
struct Places<'a> {
    tokens: Vec<Place<'a>>,
    lines: Vec<Place<'a>>,
    blocks: Vec<Place<'a>>,
    values: Vec<Expr<'a>>,
}

impl<'a> Places<'a> {
    fn of(module: &'a Module) -> Self {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+|\S").unwrap());
        let mut places = Self::default();
        for file in &module.files {
            let mut prose: Vec<_> = file.comments().map(|comment| comment.span.range()).collect();
            places.add_body(file, file.body(), &mut prose);
            let tokens = TOKEN.find_iter(file.text()).map(|token| token.range());
            for token in tokens.filter(|it| !prose.iter().any(|text| text.contains(&it.start))) {
                let line = whole_lines(file, token.clone());
                if places.lines.last().is_none_or(|last| last.1 != line) {
                    places.lines.push((file, line));
                }
                places.tokens.push((file, token));
            }
        }
        places
    }

    fn add_body(&mut self, file: &'a File, body: Body<'a>, prose: &mut Vec<Range<usize>>) {
        for attribute in body.attributes() {
            if attribute.name() == "description" && attribute.value().as_str().is_some() {
                prose.push(attribute.value().span().range());
            } else {
                self.values.extend(attribute.value().descendants().filter(|it| is_value(*it)));
            }
        }
        for block in body.blocks() {
            self.blocks.push((file, whole_lines(file, block.span().range())));
            self.add_body(file, block.body(), prose);
        }
    }

    fn change(&self, rng: &mut Rng) -> Option<Change> {
        let kind = *rng.choice(&KINDS)?;
        let any_size = *rng.choice(&[&self.tokens, &self.lines, &self.blocks])?;
        let (file, range) = rng.choice(if kind == Kind::Typo { &self.tokens } else { any_size })?;
        let (mut file, text) = (*file, &file.text()[range.clone()]);
        let mut edits = match kind {
            Kind::Typo => vec![(range.clone(), mistyped(text, rng)?)],
            Kind::Deletion => vec![(range.clone(), String::new())],
            Kind::Copy => vec![(range.clone(), text.repeat(2))],
            Kind::Move => {
                let starts = if text.ends_with('\n') { &self.lines } else { &self.tokens };
                let is_apart =
                    |it: &&Place| std::ptr::eq(it.0, file) && !range.contains(&it.1.start);
                let to = rng.choice(Vec::from_iter(starts.iter().filter(is_apart)))?.1.start;
                vec![(range.clone(), String::new()), (to..to, text.to_owned())]
            }
            Kind::SwappedValue => {
                let (old, new) = (rng.choice(&self.values)?, rng.choice(&self.values)?);
                file = old.file();
                vec![(old.span().range(), new.source().to_owned())]
            }
            Kind::Index => {
                let (changed, text) = self.indexed(rng)?;
                file = changed.file();
                vec![(changed.span().range(), text)]
            }
        };
        edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        Some(Change { kind, file: file.name().into(), edits })
    }

    /// An expression that has an index, without it, or any reference with one more.
    fn indexed(&self, rng: &mut Rng) -> Option<(Expr<'a>, String)> {
        let parts = self.values.iter().flat_map(|value| value.descendants());
        if rng.bool() {
            let dropped = parts.filter_map(|expr| match expr.kind() {
                ExprKind::Index { base, .. } => Some((expr, base.source().to_owned())),
                _ => None,
            });
            return rng.choice(Vec::from_iter(dropped));
        }
        let references = parts.filter(|expr| matches!(expr.kind(), ExprKind::GetAttr { .. }));
        let reference = rng.choice(Vec::from_iter(references))?;
        Some((reference, format!("{}[{}]", reference.source(), rng.usize(0..2))))
    }
}

/// Whether it could stand by itself, which the start of a reference or a template's text cannot.
fn is_value(expr: Expr) -> bool {
    let is_text = expr.as_str().is_some() && !expr.source().starts_with('"');
    !is_text
        && expr.next_step().is_none()
        && !expr.source().starts_with(['.', '%'])
        && !expr.source().is_empty()
}

fn whole_lines(file: &File, range: Range<usize>) -> Range<usize> {
    let text = file.text();
    let start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[range.end..].find('\n').map_or(text.len(), |at| range.end + at + 1)
}

/// Drops, doubles or replaces a character of a word, or swaps it with the next.
fn mistyped(word: &str, rng: &mut Rng) -> Option<String> {
    let mut letters: Vec<_> = word.chars().collect();
    let at = rng.usize(..letters.len());
    let letter = Some(letters[at]).filter(|letter| letter.is_alphanumeric())?;
    match rng.usize(..4) {
        0 => _ = letters.remove(at),
        1 => letters.insert(at, letter),
        2 => letters[at] = if letter.is_numeric() { rng.digit(10) } else { rng.lowercase() },
        _ if at + 1 < letters.len() => letters.swap(at, at + 1),
        _ => return None,
    }
    Some(letters.into_iter().collect())
}

#[test]
fn changes_are_seeded_distinct_and_of_every_kind() {
    let text = "# prose\nlocals {\n  a = [1, 2]\n  b = local.a[0]\n}\noutput \"b\" {\n  value = local.b\n}\n";
    let module = Module { folder: "m".into(), files: vec![File::parse("main.tf", text)] };
    let texts = |seed| -> Vec<_> {
        let changes = seeded(&module, 60, &mut Rng::with_seed(seed));
        assert_eq!(BTreeSet::from_iter(changes.iter().map(|it| it.kind)).len(), KINDS.len());
        changes.iter().map(|it| module.with(it).files[0].text().to_owned()).collect()
    };
    let first = texts(1);
    assert_eq!(BTreeSet::from_iter(&first).len(), first.len());
    assert!(first.iter().all(|changed| changed != text && changed.contains("# prose\n")));
    assert_eq!(first, texts(1));
    assert_ne!(first, texts(2));
}
