//! Blocks, and what `block` says of them, as values.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use hcl::Expr;
use terraform::eval::Work;
use terraform::value::{self, Origin, Text, Value, text};

use super::survey::Provider;
use super::{Argument, Item, Reader, View};

pub(crate) const BLOCK_FIELDS: [&str; 8] =
    ["keyword", "labels", "type", "name", "address", "file", "environment", "provider"];

/// Blocks that each have names of their own would otherwise take space with the square of their number.
const MOST_SHARED_NAMES: usize = 256;

/// What a tagged object stands for.
#[derive(Clone)]
pub(super) enum Tagged<'a> {
    Block(Rc<Item<'a>>),
    /// What `block` says of it.
    Description(Rc<Item<'a>>),
    /// A provider that no block configures.
    Empty,
}

impl<'a> Reader<'_, 'a> {
    /// A tag is an origin, since that stays with a value through loops, tuples and conditionals.
    fn tag(&self, meaning: Tagged<'a>) -> Arc<Origin> {
        let tag = Arc::new(Origin {
            instance: Text::default(),
            type_name: Text::default(),
            is_data: false,
            attribute: Text::default(),
            earlier: None,
        });
        self.survey.tagged.borrow_mut().insert(Arc::as_ptr(&tag), (Arc::clone(&tag), meaning));
        tag
    }

    pub(super) fn tagged(&self, value: &Value) -> Option<Tagged<'a>> {
        Some(self.survey.tagged.borrow().get(&Arc::as_ptr(value.origin()?))?.1.clone())
    }

    /// If it `is_whole`, it holds every argument that is written.
    pub(super) fn object(&self, item: &Rc<Item<'a>>, is_whole: bool) -> Value {
        let tag = Some(item.tags[0].get_or_init(|| self.tag(Tagged::Block(item.clone()))).clone());
        if !is_whole {
            return Value::object([]).with_origin(tag);
        }
        if let Some(known) = item.wholes.borrow().get(&self.view) {
            return known.clone();
        }
        let entry = |name| (text(name), self.value(&item.argument(name), true));
        let whole = Value::object(item.names().into_iter().map(entry)).with_origin(tag);
        item.wholes.borrow_mut().insert(self.view, whole.clone());
        whole
    }

    pub(super) fn list<'i>(
        &self,
        items: impl IntoIterator<Item = &'i Rc<Item<'a>>>,
        is_whole: bool,
    ) -> Value
    where
        'a: 'i,
    {
        Value::tuple(items.into_iter().map(|item| self.object(item, is_whole)))
    }

    /// Whole blocks that all have the same names, since a list needs elements of one type.
    fn uniform_list(&self, items: &[Rc<Item<'a>>]) -> Value {
        let list = self.list(items, true);
        let (mut nulls, null) = (BTreeMap::new(), self.view.null());
        let blocks = list.as_items().into_iter().flatten().filter_map(Value::as_entries);
        for (name, value) in blocks.flatten().filter(|(_, value)| !value.is_null()) {
            let typed = || if null.is_null() { Value::null(value.ty()) } else { null.clone() };
            nulls.entry(name.clone()).or_insert_with(typed);
        }
        if nulls.len() > MOST_SHARED_NAMES {
            return list;
        }
        list.map_parts(|whole| {
            let mut entries = whole.as_entries().cloned().unwrap_or_default();
            entries.retain(|name, value| !(value.is_null() && nulls.contains_key(name)));
            Value::object(nulls.clone().into_iter().chain(entries))
                .with_origin(whole.origin().cloned())
        })
    }

    fn value(&self, argument: &Argument<'a>, is_whole: bool) -> Value {
        match argument {
            Argument::Absent => self.view.null(),
            Argument::Computed | Argument::Blocks { items: None, .. } => Value::UNKNOWN,
            // A rule that fails on it may be right to take it for a list of blocks.
            Argument::Value { may_be_blocks: true, .. } if self.view == View::WithoutNulls => {
                Value::UNKNOWN
            }
            Argument::Value { value, is_secret, .. } => self.view.apply(value, *is_secret),
            Argument::Blocks { items: Some(items), .. } if items.is_empty() => self.view.null(),
            Argument::Blocks { items: Some(items), .. } if is_whole => self.uniform_list(items),
            Argument::Blocks { items: Some(items), .. } => self.list(items, false),
        }
    }

    /// The part `name` of a tagged object, which `at` reads.
    pub(super) fn pick(
        &self,
        whole: &Tagged<'a>,
        name: &str,
        at: Expr,
        work: &Work,
    ) -> value::Result<Value> {
        let usage = &self.source.usage;
        let item = match whole {
            Tagged::Block(item) => item,
            Tagged::Description(item) => {
                let missing = || value::Error::invalid("`block` has no field of this name");
                return self.field(item, name, usage.needs_whole_block(at)).ok_or_else(missing);
            }
            Tagged::Empty => return Ok(self.view.null()),
        };
        let (argument, is_whole) = (item.argument(name), usage.needs_whole_elements(at));
        self.note(item, Some(name), &argument);
        let value = self.value(&argument, is_whole);
        let is_blocks = matches!(*argument, Argument::Blocks { .. });
        if is_blocks || self.view != View::AsItIs {
            work.budget().charge(value.weight())?;
        }
        if is_blocks && is_whole {
            argument.visit(item, &mut |owner, inner| self.note(owner, None, inner));
        }
        Ok(value)
    }

    pub(super) fn description(&self, item: &Rc<Item<'a>>, is_whole: bool) -> Value {
        let tag = item.tags[1].get_or_init(|| self.tag(Tagged::Description(item.clone())));
        let names = if is_whole { &BLOCK_FIELDS[..] } else { &[] };
        let entry = |name: &&str| Some((text(name), self.field(item, name, true)?));
        Value::object(names.iter().filter_map(entry)).with_origin(Some(Arc::clone(tag)))
    }

    fn field(&self, item: &Item<'a>, name: &str, is_whole: bool) -> Option<Value> {
        let (written, keyword) = (&item.written, item.written.kind());
        let labels = || {
            let all = written.0.written().labels().map(|label| Value::from(label.text));
            all.skip(usize::from(written.is_dynamic()))
        };
        let has_type =
            labels().len() > 1 || matches!(keyword, "provider" | "backend" | "provisioner");
        if matches!(name, "file" | "environment") {
            self.has_read_place.set(true);
        }
        let value = match name {
            "keyword" => Some(keyword.into()),
            "labels" => Some(Value::list(value::Type::String, labels())),
            "type" => labels().next().filter(|_| has_type),
            "name" => labels().next_back(),
            "address" => Some(self.survey.address(item)),
            "file" => Some(self.survey.path(item.header().file)),
            "environment" => self.survey.environment(),
            "provider" => match self.survey.provider(item) {
                Provider::None => None,
                Provider::Unknown => Some(Value::UNKNOWN),
                Provider::Empty => {
                    Some(Value::object([]).with_origin(Some(self.tag(Tagged::Empty))))
                }
                Provider::Configured(provider) => Some(self.object(&provider, is_whole)),
            },
            _ => return None,
        };
        Some(value.unwrap_or_else(|| self.view.null()))
    }
}
