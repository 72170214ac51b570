//! `yamldecode`.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use libyaml_safer::{Event, EventData, MappingStyle, Parser, ScalarStyle, SequenceStyle};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::scalar;
use crate::functions::json::MAX_DEPTH;
use crate::functions::prelude::*;

/// Where Terraform's scanner and the crate's part ways: directives, the escapes `\/` and `\'`,
/// a `:` just before the end of a flow item, and a tag just before a comma, on which the crate panics.
static DISPUTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^%|\\[/']|:[,\]}]|(^|[^0-9A-Za-z])![!-~]*,").expect("the pattern is valid")
});

/// The sizes of the documents that are worth keeping, and how many a thread keeps.
const KEPT_BYTES: RangeInclusive<usize> = 2 << 10..=256 << 10;
const KEPT_DOCUMENTS: usize = 4;

struct Kept {
    source: String,
    value: Value,
    /// Charged on every use, so that no result depends on what a thread has kept.
    cost: usize,
}

/// A shared module decodes its data files again for each of its callers, so the last are kept.
pub(super) fn yamldecode(call: &Call) -> Outcome {
    thread_local! {
        static KEPT: RefCell<VecDeque<Kept>> = RefCell::default();
    }
    let (source, budget) = (call.str(0), call.context.budget());
    KEPT.with_borrow_mut(|kept| {
        if let Some(kept) = kept.iter().find(|kept| kept.source == source)
            && budget.charge(kept.cost).is_ok()
        {
            return Ok(kept.value.clone());
        }
        let before = budget.remaining();
        let value = decode(call)?;
        if KEPT_BYTES.contains(&source.len()) {
            let cost = before - budget.remaining();
            kept.push_front(Kept { source: source.into(), value: value.clone(), cost });
            kept.truncate(KEPT_DOCUMENTS);
        }
        Ok(value)
    })
}

fn decode(call: &Call) -> Outcome {
    let source = call.str(0).strip_prefix('\u{feff}').unwrap_or(call.str(0));
    if DISPUTED.is_match(source) {
        return Err(Inexact);
    }
    // The crate panics on a block scalar without a final line break.
    let is_unterminated = !source.ends_with(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
    let terminated = [source, if is_unterminated { "\n" } else { "" }].concat();
    let mut parser = Parser::new();
    parser.set_input(terminated.as_bytes());
    let mut decoder = Decoder {
        call,
        parser,
        anchors: FxHashMap::default(),
        open_brackets: 0,
        unterminated: is_unterminated.then_some(source),
    };
    decoder.document()
}

struct Decoder<'a> {
    call: &'a Call<'a>,
    parser: Parser<&'a [u8]>,
    anchors: FxHashMap<String, Value>,
    open_brackets: usize,
    /// The source, if a line break had to be added to it.
    unterminated: Option<&'a str>,
}

impl Decoder<'_> {
    fn next(&mut self) -> Outcome<Event> {
        self.call.charge_elements(1)?;
        self.parser.parse().map_err(|error| {
            let place = error.problem_mark().map(|mark| format!(": see line {}", mark.line + 1));
            invalid(format!("the text is not YAML{}", place.unwrap_or_default()))
        })
    }

    fn document(&mut self) -> Outcome {
        let _stream_start = self.next()?;
        if self.next()?.data == EventData::StreamEnd {
            return Err(invalid("the text holds no document"));
        }
        let value = self.node(0)?.ok_or(Inexact)?;
        let _document_end = self.next()?;
        if self.next()?.data != EventData::StreamEnd {
            return Err(invalid("the text holds more than one document"));
        }
        Ok(value)
    }

    /// The next value, or `None` at the end of a sequence or mapping.
    fn node(&mut self, depth: usize) -> Outcome<Option<Value>> {
        let event = self.next()?;
        let (anchor, value) = match event.data {
            EventData::Alias { anchor } => (None, self.alias(&anchor)?),
            EventData::Scalar { anchor, tag, mut value, style, .. } => {
                if style == ScalarStyle::Plain && self.open_brackets > 0 && value.contains('?') {
                    return Err(invalid("between brackets, text with a `?` needs quotes"));
                }
                if matches!(style, ScalarStyle::Literal | ScalarStyle::Folded) {
                    self.drop_added_break(&mut value, event.end_mark.index)?;
                }
                (anchor, scalar::resolve(self.call, &value, tag.as_deref(), style)?)
            }
            EventData::SequenceStart { anchor, tag, style, .. } => {
                self.open_brackets += usize::from(style == SequenceStyle::Flow);
                self.open(anchor.as_deref(), tag.as_deref(), "seq")?;
                (anchor, self.sequence(depth + 1)?)
            }
            EventData::MappingStart { anchor, tag, style, .. } => {
                self.open_brackets += usize::from(style == MappingStyle::Flow);
                self.open(anchor.as_deref(), tag.as_deref(), "map")?;
                (anchor, self.mapping(depth + 1)?)
            }
            _ => {
                // No block can stand between brackets, so if any are open, this closes one.
                self.open_brackets = self.open_brackets.saturating_sub(1);
                return Ok(None);
            }
        };
        if depth + value.depth() > MAX_DEPTH {
            return Err(Inexact);
        }
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }

    /// Undoes the effect of the added line break on a block scalar that ends at `end`.
    fn drop_added_break(&self, value: &mut String, end: u64) -> Outcome<()> {
        match self.unterminated.filter(|source| end > source.len() as u64) {
            Some(source) if source.ends_with([' ', '\t']) => return Err(Inexact),
            Some(_) if value.ends_with('\n') => _ = value.pop(),
            _ => {}
        }
        Ok(())
    }

    fn alias(&self, anchor: &str) -> Outcome {
        let value = self
            .anchors
            .get(anchor)
            .ok_or_else(|| invalid("an alias names no complete value before it"))?;
        // Sharing makes an alias free here, but not for whatever walks the result.
        self.call.charge(value.weight())?;
        Ok(value.clone())
    }

    /// Starts a collection, inside which its anchor no longer means an earlier value.
    fn open(&mut self, anchor: Option<&str>, tag: Option<&str>, own_tag: &str) -> Outcome<()> {
        if let Some(anchor) = anchor {
            self.anchors.remove(anchor);
        }
        match tag.map(scalar::standard_tag).transpose()? {
            Some(tag) if tag != own_tag => Err(invalid("a collection has a tag of another kind")),
            _ => Ok(()),
        }
    }

    /// Like [`Self::node`], for a part of a collection.
    fn part(&mut self, depth: usize) -> Outcome<Option<Value>> {
        if depth > MAX_DEPTH { Err(Inexact) } else { self.node(depth) }
    }

    fn sequence(&mut self, depth: usize) -> Outcome {
        let items = std::iter::from_fn(|| self.part(depth).transpose());
        Ok(Value::tuple(items.collect::<Outcome<Vec<_>>>()?))
    }

    fn mapping(&mut self, depth: usize) -> Outcome {
        let mut entries = BTreeMap::new();
        while let Some(key) = self.part(depth)? {
            let key = key.convert(&Type::String).ok().and_then(|key| key.as_text().cloned());
            let key = key.ok_or_else(|| invalid("a key is null or a collection"))?;
            let value = self.part(depth)?.ok_or(Inexact)?;
            if &*key == "<<" {
                // Unlike in YAML's own rules, merged entries replace earlier ones.
                for merged in value.as_items().unwrap_or(std::slice::from_ref(&value)) {
                    let merged = merged.as_entries();
                    let merged =
                        merged.ok_or_else(|| invalid("`<<` takes a mapping, or a list of them"))?;
                    self.call.charge_elements(merged.len())?;
                    entries.extend(merged.clone());
                }
            } else {
                entries.insert(key, value);
            }
        }
        Ok(Value::object(entries))
    }
}
