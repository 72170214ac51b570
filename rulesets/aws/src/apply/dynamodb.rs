//! A table's attributes must be exactly those that its keys and indexes use.

use rlint_sdk::plan::{Argument, Block, Plan};

const KEYS: [&str; 6] = [
    "hash_key",
    "range_key",
    "global_secondary_index.hash_key",
    "global_secondary_index.range_key",
    "global_secondary_index.key_schema.attribute_name",
    "local_secondary_index.range_key",
];
const ATTRIBUTES: &str = "attribute.name";
/// A table that is made from another has that one's attributes.
const COPIES: [&str; 2] = ["restore_source_name", "restore_source_table_arn"];

pub(super) fn check(plan: &mut Plan) {
    let paths = KEYS.into_iter().chain(COPIES).chain([ATTRIBUTES]);
    for table in common::resources(plan, &["aws_dynamodb_table"], paths) {
        let table = &table.body;
        if COPIES.iter().filter_map(|name| table.argument(name)).any(|it| !it.value.is_null()) {
            continue;
        }
        let (keys, attributes) = (Names::at(table, &KEYS), Names::at(table, &[ATTRIBUTES]));
        // A misspelt name is in neither list, and is one mistake.
        if let Some((key, name)) = keys.missing_from(&attributes) {
            let message =
                format!("the key {name:?} has no `attribute` block; add one with its type");
            plan.report(table.header, message).causes([key.place]);
        } else if let Some((attribute, name)) = attributes.missing_from(&keys) {
            let message = format!(
                "no key or index uses the attribute {name:?}; declare only those that are keys"
            );
            plan.report(attribute.place, message).causes(keys.arguments.iter().map(|it| it.place));
        }
    }
}

struct Names<'b> {
    arguments: Vec<&'b Argument>,
    is_whole: bool,
}

impl<'b> Names<'b> {
    fn at(table: &'b Block, paths: &[&str]) -> Self {
        let arguments = Vec::from_iter(paths.iter().flat_map(|path| table.arguments_at(path)));
        let is_whole = arguments.iter().all(|argument| argument.value.is_known())
            && !paths.iter().any(|path| table.may_have_more(path));
        Self { arguments, is_whole }
    }

    fn known(&self) -> impl Iterator<Item = (&'b Argument, &'b str)> {
        let known = self.arguments.iter().filter_map(|&it| Some((it, it.value.as_str()?)));
        known.filter(|(_, name)| !name.is_empty())
    }

    fn missing_from(&self, others: &Self) -> Option<(&'b Argument, &'b str)> {
        self.known().find(|(_, name)| others.is_whole && !others.known().any(|(_, it)| it == *name))
    }
}
