//! Builds the policy that an `aws_iam_policy_document` renders.

use std::collections::BTreeSet;

use common::condition::is_empty;
use rlint_sdk::Query;
use rlint_sdk::plan::{Block, Data, Value};

pub(super) const TYPE: &str = "aws_iam_policy_document";

/// The arguments that name other policies. The two that end in `_json` are gone in aws 5.
pub(super) const SOURCES: [&str; 2] = ["source_json", "source_policy_documents"];
pub(super) const OVERRIDES: [&str; 2] = ["override_policy_documents", "override_json"];

const LISTS: [(&str, &str); 4] = [
    ("actions", "Action"),
    ("not_actions", "NotAction"),
    ("resources", "Resource"),
    ("not_resources", "NotResource"),
];
const PRINCIPALS: [(&str, &str); 2] =
    [("principals", "Principal"), ("not_principals", "NotPrincipal")];

pub(super) fn query() -> Query {
    let own = ["sid", "effect", "condition.test", "condition.variable", "condition.values"];
    let own = own.into_iter().chain(LISTS.map(|(name, _)| name)).map(String::from);
    let principals =
        PRINCIPALS.iter().flat_map(|(it, _)| [format!("{it}.type"), format!("{it}.identifiers")]);
    let paths = own.chain(principals).map(|path| format!("statement.{path}"));
    Query::data(TYPE)
        .attribute("version")
        .attributes(SOURCES)
        .attributes(OVERRIDES)
        .attributes(paths)
}

/// `sources` and `overrides` are the statements of the other policies. An unknown one stands for any number.
pub(super) fn render(document: &Block, sources: Vec<Value>, overrides: Vec<Value>) -> Value {
    let mut own = Vec::from_iter(document.blocks_at("statement").into_iter().map(statement));
    if document.unknown_blocks.iter().any(|name| name == "statement") {
        own.push(Value::default());
    }
    let mut statements = sources;
    merge(&mut statements, own);
    for statement in overrides {
        merge(&mut statements, vec![statement]);
    }
    let version =
        document.argument("version").map(|it| it.value.clone()).filter(|it| !is_empty(it));
    let mut entries = vec![("Version".into(), version.unwrap_or_else(|| text("2012-10-17")))];
    if !statements.is_empty() {
        entries.push(("Statement".into(), Data::List(statements).into()));
    }
    Data::Map(entries).into()
}

/// A later statement replaces an earlier one with the same ID.
fn merge(statements: &mut Vec<Value>, later: Vec<Value>) {
    let has_unknown_id =
        |it: &Value| it.as_map().is_none() || it.get("Sid").is_some_and(|id| !id.is_known());
    let has_id = |it: &Value| has_unknown_id(it) || it.get("Sid").is_some_and(|id| !is_empty(id));
    let may_replace_any = later.iter().any(has_unknown_id);
    let ids: BTreeSet<_> =
        later.iter().filter_map(|it| it.get("Sid")?.as_str()).filter(|id| !id.is_empty()).collect();
    statements
        .retain(|it| !it.get("Sid").and_then(Value::as_str).is_some_and(|id| ids.contains(id)));
    for earlier in statements.iter_mut().filter(|it| has_id(it)) {
        if may_replace_any || (has_unknown_id(earlier) && !ids.is_empty()) {
            *earlier = Value::default();
        }
    }
    statements.extend(later);
}

fn statement(block: &Block) -> Value {
    let set = |name| block.argument(name).map(|it| &it.value).filter(|it| !is_empty(it));
    let mut entries = Vec::new();
    entries.extend(set("sid").map(|id| ("Sid", id.clone())));
    entries.push(("Effect", set("effect").cloned().unwrap_or_else(|| text("Allow"))));
    entries.extend(LISTS.iter().filter_map(|&(name, key)| Some((key, joined([set(name)?])))));
    entries
        .extend(PRINCIPALS.iter().filter_map(|&(name, key)| Some((key, principals(block, name)?))));
    entries.extend(conditions(block).map(|all| ("Condition", all)));
    Data::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()).into()
}

fn principals(statement: &Block, name: &str) -> Option<Value> {
    let blocks = statement.blocks_at(name);
    if let [only] = blocks[..]
        && only.text("type") == Some("*")
    {
        return Some(
            only.argument("identifiers").map_or_else(Value::default, |it| joined([&it.value])),
        );
    }
    let by_type = grouped(&blocks, "type", |blocks| values_of(blocks, "identifiers"));
    by_type.or_else(|| statement.may_have_more(name).then(Value::default))
}

fn conditions(statement: &Block) -> Option<Value> {
    if statement.may_have_more("condition") {
        return Some(Value::default());
    }
    grouped(&statement.blocks_at("condition"), "test", |blocks| {
        grouped(blocks, "variable", |blocks| values_of(blocks, "values")).unwrap_or_default()
    })
}

/// A map with an entry for each value that `blocks` have for `key`. `None` if there are no blocks.
fn grouped(blocks: &[&Block], key: &str, entry: impl Fn(&[&Block]) -> Value) -> Option<Value> {
    blocks.first()?;
    let Some(keys) = blocks.iter().map(|block| block.text(key)).collect::<Option<BTreeSet<_>>>()
    else {
        return Some(Value::default());
    };
    let with =
        |name| Vec::from_iter(blocks.iter().copied().filter(|it| it.text(key) == Some(name)));
    Some(Data::Map(keys.into_iter().map(|name| (name.into(), entry(&with(name)))).collect()).into())
}

fn values_of(blocks: &[&Block], name: &str) -> Value {
    joined(blocks.iter().filter_map(|block| Some(&block.argument(name)?.value)))
}

/// The elements of some sets. The provider writes a list of one as its element.
fn joined<'v>(sets: impl IntoIterator<Item = &'v Value>) -> Value {
    let mut seen = BTreeSet::new();
    let items = sets.into_iter().flat_map(Value::items).filter(|it| !it.is_null());
    let mut items = Vec::from_iter(
        items.filter(|it| it.as_str().is_none_or(|text| seen.insert(text))).cloned(),
    );
    if items.len() == 1 { items.remove(0) } else { Data::List(items).into() }
}

fn text(text: &str) -> Value {
    Data::String(text.into()).into()
}
