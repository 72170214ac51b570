//! The instances that `count`, `for_each`, `dynamic` and module calls make.

use super::{Evaluator, Expansion};
use crate::semantic::Binding;
use crate::value::{Data, Number, Type, Value};
use crate::{Block, Nested, references};

/// How many instances of one block are looked at.
pub(super) const MAX_INSTANCES: usize = 1_000;
/// What an instance takes from the configuration's budget, for the checks that it will get.
/// Once that is spent, a block has its first instance only.
pub(super) const INSTANCE_COST: usize = 4 << 10;

impl<'a> Evaluator<'a> {
    /// The instances of a resource, data source or module call, with `count` or `each` bound.
    ///
    /// The first stands for all if the block does not tell them apart. There are none if their
    /// number is zero or invalid. If it is unknown, a plan has one with an unknown key.
    pub fn instances(&self, block: &Block) -> Vec<Self> {
        if self.mode().plans() && matches!(self.expansion(block), Expansion::Unknown) {
            return vec![Self { may_be_absent: true, ..self.unexpanded(block) }];
        }
        let most = |name| {
            if mentions(block, name) { usize::MAX } else { 1 }
        };
        let value = |argument: hcl::Attribute| {
            let value = self.meter().run(|work| self.repetition(argument.value(), work));
            value.unwrap_or(Value::UNKNOWN)
        };
        if let Some(count) = block.attribute("count") {
            let count = value(count).convert(&Type::Number).unwrap_or(Value::UNKNOWN);
            let whole = count.as_number().and_then(Number::to_usize).unwrap_or(0);
            // Terraform allows a sensitive count, and the indexes tell no more than its plan does.
            let indexes =
                (0..if whole > 1 { whole.min(most("count")) } else { whole }).map(Value::from);
            self.bind_each("count", indexes.map(count_object))
        } else if let Some(for_each) = block.attribute("for_each") {
            let all = value(for_each);
            let is_several = all.known_len().is_some_and(|length| length > 1);
            self.bind_each("each", iterators(&all).take(if is_several { most("each") } else { 1 }))
        } else if self.is_disabled(block) {
            Vec::new()
        } else {
            vec![self.clone()]
        }
    }

    /// OpenTofu's `lifecycle { enabled = … }`, which stands for a count of one or none.
    fn is_disabled(&self, block: &Block) -> bool {
        let mut flags =
            block.blocks_named("lifecycle").filter_map(|lifecycle| lifecycle.attribute("enabled"));
        flags.any(|enabled| self.value(enabled.value()).as_bool() != Some(true))
    }

    /// Any one instance of `block`, however many there are: `count.index` or `each` is unknown.
    #[must_use]
    pub fn unexpanded(&self, block: &Block) -> Self {
        Binding::of_instances(block).map_or_else(|| self.clone(), |binding| self.with_any(binding))
    }

    /// The same place, where `binding` stands for any instance.
    #[must_use]
    pub fn with_any(&self, binding: Binding<'a>) -> Self {
        thread_local! {
            static ANY_COUNT: Value = count_object(Value::unknown(Type::Number));
            static ANY_ITERATOR: Value = iterator(Value::UNKNOWN, Value::UNKNOWN);
        }
        let value = match binding {
            Binding::Count => ANY_COUNT.with(Value::clone),
            Binding::Iterator(_) => ANY_ITERATOR.with(Value::clone),
            Binding::Object(_) => Value::UNKNOWN,
        };
        let may_be_absent = self.may_be_absent || !matches!(binding, Binding::Object(_));
        Self { may_be_absent, ..self.with(binding.name(), value) }
    }

    /// The block that holds the arguments of `nested`, and the place to evaluate it for each block
    /// that Terraform makes of it. `None` if it is not known which those are.
    pub fn expand(&self, nested: &Nested<'a>) -> Option<(Block<'a>, Vec<Self>)> {
        let content = nested.content()?;
        if !nested.is_dynamic() {
            return Some((content, vec![self.clone()]));
        }
        let collection = self.value(nested.collection()?);
        collection.known_len()?;
        Some((content, self.bind_each(nested.iterator(), iterators(&collection))))
    }

    /// The same for any one of those blocks, however many there are.
    pub fn expand_any(&self, nested: &Nested<'a>) -> Option<(Block<'a>, Self)> {
        let content = nested.content()?;
        if !nested.is_dynamic() {
            return Some((content, self.clone()));
        }
        Some((content, self.with_any(Binding::Iterator(nested.iterator()))))
    }

    /// How many blocks Terraform makes of `nested`, if that is known.
    pub fn count_of(&self, nested: &Nested) -> Option<usize> {
        if nested.is_dynamic() { self.value(nested.collection()?).known_len() } else { Some(1) }
    }

    /// All the blocks of one type in `block`, each with the place to evaluate it. `None` if some
    /// are not known.
    pub fn nested_blocks(&self, block: &Block<'a>, kind: &str) -> Option<Vec<(Block<'a>, Self)>> {
        let mut blocks = Vec::new();
        for nested in block.nested_named(kind) {
            let (content, scopes) = self.expand(&nested)?;
            blocks.extend(scopes.into_iter().map(|scope| (content.clone(), scope)));
        }
        blocks.sort_by_key(|(block, _)| block.header().span);
        Some(blocks)
    }

    pub(super) fn bind_each(
        &self,
        name: &'a str,
        mut values: impl Iterator<Item = Value>,
    ) -> Vec<Self> {
        let affordable = (values.by_ref().take(MAX_INSTANCES).enumerate())
            .take_while(|(index, _)| self.meter().spend(INSTANCE_COST) || *index == 0);
        let instances: Vec<_> = affordable.map(|(_, value)| self.with(name, value)).collect();
        if instances.len() == MAX_INSTANCES && values.next().is_some() {
            self.configuration().has_too_many_instances.set(true);
        }
        instances
    }

    /// Visits this module instance, and then every instance beneath it.
    /// A child's variables are evaluated only when something reads them.
    pub fn walk(&self, visit: &mut dyn FnMut(&Evaluator<'a>)) {
        visit(self);
        for (call, callee) in self.callee().followed(self.mode()) {
            for instance in self.instances(call) {
                if self.meter().spend(INSTANCE_COST) || self.is_root() {
                    instance.enter(call, callee).walk(visit);
                }
            }
        }
    }
}

fn mentions(block: &Block, name: &str) -> bool {
    block
        .layers()
        .any(|layer| references(layer.body().expressions()).any(|reference| reference.root == name))
}

pub(super) fn count_object(index: Value) -> Value {
    Value::object([("index".into(), index)])
}

fn iterator(key: Value, value: Value) -> Value {
    Value::object([("key".into(), key), ("value".into(), value)])
}

/// The value of `each`, or of a `dynamic` block's iterator, for every element of a collection.
pub(super) fn iterators(collection: &Value) -> impl Iterator<Item = Value> {
    let keys_are_known =
        !matches!(collection.data(), Data::Set(_)) || collection.known_len().is_some();
    let pairs = if keys_are_known { collection.pairs() } else { None };
    pairs.into_iter().flatten().map(|(key, value)| match collection.marks() {
        marks if marks.is_empty() => iterator(key, value.clone()),
        marks => iterator(Value::UNKNOWN, Value::UNKNOWN).marked(marks),
    })
}
