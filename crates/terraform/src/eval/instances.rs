//! Which instances a block has in a plan, and what they are called.

use std::fmt;

use hcl::Expr;

use super::expansion::{MAX_INSTANCES, count_object, iterators};
use super::{Evaluator, Result, Work};
use crate::value::{Data, ErrorKind, Number, Text, Type, Value};
use crate::{Address, Block};

/// What `count`, `for_each` or OpenTofu's `enabled` make of a block.
#[derive(Clone)]
pub enum Expansion {
    Single,
    Disabled,
    Count(usize),
    /// With a map, an object or a set of strings.
    Each(Value),
    Unknown,
    /// Terraform refuses it.
    Invalid,
}

/// What tells an instance from the others of its block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    None,
    Index(usize),
    Name(Text),
    Unknown,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Name(name) => write!(f, "[{name:?}]"),
            Self::Unknown => f.write_str("[*]"),
        }
    }
}

impl Evaluator<'_> {
    pub fn expansion(&self, block: &Block) -> Expansion {
        self.meter().run(|work| self.expansion_for(block, work))
    }

    pub(super) fn expansion_for(&self, block: &Block, work: &Work) -> Expansion {
        let enabled = || block.blocks_named("lifecycle").find_map(|it| it.attribute("enabled"));
        let Some(argument) =
            block.attribute("count").or_else(|| block.attribute("for_each")).or_else(enabled)
        else {
            return Expansion::Single;
        };
        let value = match self.repetition(argument.value(), work) {
            Ok(value) if value.is_known() => value,
            Err(error) if error.kind == ErrorKind::Invalid => return Expansion::Invalid,
            _ => return Expansion::Unknown,
        };
        let as_type = |ty| value.convert(&ty).unwrap_or(Value::NULL);
        match (argument.name(), value.data()) {
            ("count", _) => (as_type(Type::Number).as_number().and_then(Number::to_usize))
                .map_or(Expansion::Invalid, Expansion::Count),
            ("enabled", _) => match as_type(Type::Bool).as_bool() {
                Some(true) => Expansion::Single,
                Some(false) => Expansion::Disabled,
                None => Expansion::Invalid,
            },
            _ if !value.marks().is_empty() => Expansion::Invalid,
            (_, Data::Set(_)) if !value.is_wholly_known() => Expansion::Unknown,
            (_, Data::Set(items)) if items.iter().all(|item| item.as_str().is_some()) => {
                Expansion::Each(value)
            }
            (_, Data::Map(_) | Data::Object(_)) => Expansion::Each(value),
            _ => Expansion::Invalid,
        }
    }

    /// The value of a `count`, `for_each` or `enabled`, which every rule about its block needs.
    pub(super) fn repetition(&self, expr: Expr, work: &Work) -> Result<Value> {
        let evaluate = || self.apart(expr, work, |work| work.evaluate(expr, &self.top_level()));
        self.instance.state.value(expr, expr, evaluate)
    }

    /// Every instance, however alike they are. `None` if they are not known, or past a limit.
    pub fn all_instances(&self, expansion: &Expansion) -> Option<Vec<Self>> {
        let (count, all) = match expansion {
            Expansion::Single => (1, vec![self.clone()]),
            Expansion::Disabled => (0, Vec::new()),
            &Expansion::Count(count) if count <= MAX_INSTANCES => {
                (count, self.bind_each("count", (0..count).map(Value::from).map(count_object)))
            }
            Expansion::Each(all) if let Some(count @ ..=MAX_INSTANCES) = all.known_len() => {
                (count, self.bind_each("each", iterators(all)))
            }
            _ => return None,
        };
        (all.len() == count).then_some(all)
    }

    /// As [`Self::instances`], but none unless they certainly exist.
    pub fn certain_instances(&self, block: &Block) -> Vec<Self> {
        match self.expansion(block) {
            Expansion::Unknown | Expansion::Invalid => Vec::new(),
            _ => self.instances(block),
        }
    }

    /// Whether this place stands for any instance of a block, of which there may be none.
    pub fn may_be_absent(&self) -> bool {
        self.may_be_absent
    }

    /// Whether this instance, and each call that leads to it, certainly exists.
    pub fn is_certain(&self) -> bool {
        self.lineage().all(|place| !place.may_be_absent)
    }

    /// The key of the instance of `block` that this place is in.
    pub fn key(&self, block: &Block) -> Key {
        let part = |name, attribute| self.bound(name)?.as_entries()?.get(attribute);
        let known = if block.has("count") {
            part("count", "index").and_then(|index| index.as_number()?.to_usize()).map(Key::Index)
        } else if block.has("for_each") {
            part("each", "key").and_then(Value::as_text).cloned().map(Key::Name)
        } else {
            Some(Key::None)
        };
        known.unwrap_or(Key::Unknown)
    }

    /// The address of that instance, such as `module.net["eu"].aws_subnet.private[0]`.
    pub fn address(&self, block: &Block) -> Text {
        let (prefix, key) = (self.address_prefix(), self.key(block));
        match Address::of(block) {
            Some(own) => format!("{prefix}{own}{key}").into(),
            None => format!("{prefix}{}{key}", block.kind()).into(),
        }
    }

    /// What the addresses in this module instance start with: nothing in the root.
    pub fn address_prefix(&self) -> &str {
        self.instance.state.prefix.get_or_init(|| match self.caller() {
            Some((caller, call)) => format!("{}.", caller.address(call)).into(),
            None => "".into(),
        })
    }
}
