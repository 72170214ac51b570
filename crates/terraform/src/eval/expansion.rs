//! The instances that `count`, `for_each`, `dynamic` and module calls make.

use hcl::Attribute;

use super::Evaluator;
use crate::value::{Data, Type, Value};
use crate::{Block, references};

/// How many instances of one block are looked at.
pub(super) const MAX_INSTANCES: usize = 1_000;
/// What an instance takes from the configuration's budget, for the checks that it will get.
/// Once that is spent, a block has its first instance only.
const INSTANCE_COST: usize = 4 << 10;

impl<'a> Evaluator<'a> {
    /// The instances of a resource, data source or module call, with `count` or `each` bound.
    ///
    /// There are none if their number is zero, unknown or invalid, and the first stands for all if
    /// the block does not tell them apart.
    pub fn instances(&self, block: &Block) -> Vec<Self> {
        let most = |name| {
            if mentions(block, name) { usize::MAX } else { 1 }
        };
        if let Some(count) = block.attribute("count") {
            let count = self.value(count.value()).convert(&Type::Number).unwrap_or(Value::UNKNOWN);
            let whole = count.as_number().and_then(|number| number.to_usize()).unwrap_or(0);
            // Terraform allows a sensitive count, and the indexes tell no more than its plan does.
            let indexes =
                (0..if whole > 1 { whole.min(most("count")) } else { whole }).map(Value::from);
            self.bind_each("count", indexes.map(count_object))
        } else if let Some(for_each) = block.attribute("for_each") {
            self.bind_each("each", iterators(&self.value(for_each.value())).take(most("each")))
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
        if block.attribute("count").is_some() {
            self.with("count", count_object(Value::unknown(Type::Number)))
        } else if block.attribute("for_each").is_some() {
            self.with("each", iterator(Value::UNKNOWN, Value::UNKNOWN))
        } else {
            self.clone()
        }
    }

    /// The nested blocks of one type, written or generated, each with the place to evaluate it.
    /// A generated one is its `content` block. An unknown `for_each` generates none.
    pub fn nested_blocks(&self, block: &Block<'a>, kind: &str) -> Vec<(Block<'a>, Self)> {
        let mut nested: Vec<_> =
            block.blocks_named(kind).map(|written| (written, self.clone())).collect();
        for dynamic in block.blocks_named("dynamic").filter(|dynamic| dynamic.name() == kind) {
            if let Some(content) = dynamic.blocks_named("content").next() {
                let instances = self.dynamic_instances(&dynamic).unwrap_or_default();
                nested.extend(instances.into_iter().map(|instance| (content.clone(), instance)));
            }
        }
        nested.sort_by_key(|(block, _)| block.header().span);
        nested
    }

    /// The places to evaluate the content of a `dynamic` block, or `None` if they are not known.
    pub fn dynamic_instances(&self, dynamic: &Block<'a>) -> Option<Vec<Self>> {
        let collection = self.value(dynamic.attribute("for_each")?.value());
        collection.known_len()?;
        let name = iterator_name(dynamic);
        Some(self.bind_each(name, iterators(&collection)))
    }

    /// Any one instance of the content of a `dynamic` block: its iterator is unknown.
    #[must_use]
    pub fn in_dynamic(&self, dynamic: &Block<'a>) -> Self {
        let any = iterator(Value::UNKNOWN, Value::UNKNOWN);
        self.with(iterator_name(dynamic), any)
    }

    fn bind_each(&self, name: &'a str, mut values: impl Iterator<Item = Value>) -> Vec<Self> {
        let configuration = self.configuration();
        let affordable = (values.by_ref().take(MAX_INSTANCES).enumerate())
            .take_while(|(index, _)| configuration.spend(INSTANCE_COST) || *index == 0);
        let instances: Vec<_> = affordable.map(|(_, value)| self.with(name, value)).collect();
        if instances.len() == MAX_INSTANCES && values.next().is_some() {
            configuration.has_too_many_instances.set(true);
        }
        instances
    }

    /// Visits this module instance, and then every instance beneath it.
    /// A child's variables are evaluated only when something reads them.
    pub fn walk(&self, visit: &mut dyn FnMut(&Evaluator<'a>)) {
        visit(self);
        for (call, callee) in self.callee().followed() {
            for instance in self.instances(call) {
                if self.configuration().spend(INSTANCE_COST) || self.is_root() {
                    instance.enter(call, callee).walk(visit);
                }
            }
        }
    }
}

fn iterator_name<'a>(dynamic: &Block<'a>) -> &'a str {
    let renamed = dynamic.attribute("iterator").map(Attribute::value);
    // In JSON that may be an argument as well as a block, the name is read as text.
    let name = renamed.and_then(|name| name.as_variable().or(name.as_str()));
    name.unwrap_or(dynamic.name())
}

fn mentions(block: &Block, name: &str) -> bool {
    block
        .layers()
        .any(|layer| references(layer.body().expressions()).any(|reference| reference.root == name))
}

fn count_object(index: Value) -> Value {
    Value::object([("index".into(), index)])
}

fn iterator(key: Value, value: Value) -> Value {
    Value::object([("key".into(), key), ("value".into(), value)])
}

/// The value of `each`, or of a `dynamic` block's iterator, for every element of a collection.
fn iterators(collection: &Value) -> impl Iterator<Item = Value> {
    let keys_are_known =
        !matches!(collection.data(), Data::Set(_)) || collection.known_len().is_some();
    let pairs = collection.pairs().filter(|_| keys_are_known).into_iter().flatten();
    pairs.map(|(key, value)| match collection.marks() {
        marks if marks.is_empty() => iterator(key, value.clone()),
        marks => iterator(Value::UNKNOWN, Value::UNKNOWN).marked(marks),
    })
}
