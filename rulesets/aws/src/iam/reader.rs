//! Finds the policies of a plan, and reads each whatever its form.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use common::condition::is_empty;
use common::table::Table;
use rlint_sdk::Query;
use rlint_sdk::plan::{Block, Data, Instance, Place, Plan, Value};

use super::{Statement, document, json};

/// Resource type, path, kind of policy, its greatest length, and source.
pub(crate) const ARGUMENTS: Table = Table(&[include_str!("../../lists/policies.tsv")]);

/// Documents that each merge the one before twice would otherwise double at every step.
const MAX_STATEMENTS: usize = 2_000;
const MAX_NESTING: usize = 32;

pub(crate) struct Policy {
    pub tree: Value,
    /// The headers of the documents that it is made of. Empty if it is written as JSON.
    pub documents: Vec<Place>,
    /// The values in the topmost of those.
    pub causes: Vec<Place>,
}

#[derive(Clone)]
pub(crate) enum Reading {
    Read(Rc<Policy>),
    /// With what is wrong.
    NotJson(String),
    Unknown,
}

/// An argument that takes a policy, in one instance.
pub(crate) struct Use {
    pub instance: Rc<Instance>,
    pub place: Place,
    pub kind: &'static str,
    pub limit: Option<usize>,
    /// Whether the value is text without unknown parts.
    pub is_text: bool,
    pub reading: Reading,
}

impl Use {
    pub(crate) fn policy(&self) -> Option<&Policy> {
        match &self.reading {
            Reading::Read(policy) => Some(policy),
            _ => None,
        }
    }
}

/// Every policy that a resource of the plan is given.
pub(crate) fn uses(plan: &mut Plan) -> Rc<Vec<Use>> {
    plan.shared(|plan| {
        let query = |type_name| {
            let paths = Vec::from_iter(ARGUMENTS.rows_of(type_name).map(|[path]| path));
            (!paths.is_empty())
                .then(|| Query::resource(type_name).attributes(paths).attribute("type"))
        };
        let queries = plan.types("resource").filter_map(query).collect();
        let (instances, reader, mut all) = (plan.instances(queries), Reader::of(plan), Vec::new());
        for instance in instances.into_iter().filter(takes_iam_policies).map(Rc::new) {
            for [path, kind, limit] in ARGUMENTS.rows_of(&instance.type_name) {
                all.extend(instance.body.arguments_at(path).into_iter().map(|argument| Use {
                    instance: Rc::clone(&instance),
                    place: argument.place,
                    kind,
                    limit: limit.parse().ok(),
                    is_text: argument.value.is_known(),
                    reading: reader.read(&argument.value, 0),
                }));
            }
        }
        all
    })
}

/// An organization's policies about tags, backups and the like have grammars of their own.
fn takes_iam_policies(instance: &Instance) -> bool {
    let kind = instance.body.argument("type").map(|it| &it.value).filter(|it| !it.is_null());
    kind.is_none_or(|it| {
        matches!(it.as_str(), Some("SERVICE_CONTROL_POLICY" | "RESOURCE_CONTROL_POLICY"))
    })
}

pub(crate) struct Reader {
    /// By address.
    pub documents: BTreeMap<String, Block>,
    rendered: RefCell<BTreeMap<String, Reading>>,
}

impl Reader {
    pub(crate) fn of(plan: &mut Plan) -> Rc<Self> {
        plan.shared(|plan| {
            let has_any = plan.types("data").any(|it| it == document::TYPE);
            let documents = plan.instances(Vec::from_iter(has_any.then(document::query)));
            let documents = documents.into_iter().map(|it| (it.address, it.body)).collect();
            Self { documents, rendered: RefCell::default() }
        })
    }

    /// The policies that `document` merges and that are not documents themselves, with their places.
    pub(crate) fn merged_texts(&self, document: &Block) -> Vec<(Place, Rc<Policy>)> {
        let arguments = document::SOURCES.iter().chain(&document::OVERRIDES);
        let arguments = arguments.filter_map(|name| document.argument(name));
        let values =
            arguments.flat_map(|it| it.value.items().iter().map(|value| (it.place, value)));
        let texts = values.filter_map(|(place, value)| match self.read(value, 0) {
            Reading::Read(policy) if policy.documents.is_empty() => Some((place, policy)),
            _ => None,
        });
        texts.collect()
    }

    fn read(&self, value: &Value, depth: usize) -> Reading {
        let of_document = value.origins.iter().find(|origin| {
            origin.is_data
                && origin.type_name == document::TYPE
                && origin.attribute.ends_with("json")
        });
        let tree = match &value.data {
            _ if is_empty(value) => return Reading::Unknown,
            Data::String(text) if text.trim().is_empty() => return Reading::Unknown,
            Data::String(_) | Data::Template(_) => json::parse(value),
            Data::Json(tree) => Ok((**tree).clone()),
            _ => {
                return of_document
                    .map_or(Reading::Unknown, |it| self.document(&it.instance, depth));
            }
        };
        match tree {
            Ok(tree) => {
                Reading::Read(Rc::new(Policy { tree, documents: Vec::new(), causes: Vec::new() }))
            }
            Err(reason) => reason.map_or(Reading::Unknown, Reading::NotJson),
        }
    }

    fn document(&self, address: &str, depth: usize) -> Reading {
        if let Some(known) = self.rendered.borrow().get(address) {
            return known.clone();
        }
        let Some(block) = self.documents.get(address).filter(|_| depth < MAX_NESTING) else {
            return Reading::Unknown;
        };
        // Documents that merge each other find this.
        self.rendered.borrow_mut().insert(address.into(), Reading::Unknown);
        let mut documents = vec![block.header];
        let [sources, overrides] = [document::SOURCES, document::OVERRIDES]
            .map(|names| self.statements_of(block, names, depth + 1, &mut documents));
        documents.sort();
        documents.dedup();
        let (tree, causes) = (document::render(block, sources, overrides), block.places());
        let reading = Reading::Read(Rc::new(Policy { tree, documents, causes }));
        self.rendered.borrow_mut().insert(address.into(), reading.clone());
        reading
    }

    fn statements_of(
        &self,
        block: &Block,
        names: [&str; 2],
        depth: usize,
        documents: &mut Vec<Place>,
    ) -> Vec<Value> {
        let values =
            names.iter().filter_map(|name| block.argument(name)).flat_map(|it| it.value.items());
        let mut statements = Vec::new();
        for value in values.filter(|value| !is_empty(value)) {
            match self.read(value, depth) {
                Reading::Read(policy) if policy.tree.as_map().is_some() => {
                    documents.extend(&policy.documents);
                    statements.extend(policy.statements().map(|it| it.0.clone()));
                }
                _ => statements.push(Value::default()),
            }
            if statements.len() > MAX_STATEMENTS {
                return vec![Value::default()];
            }
        }
        statements
    }
}

impl Policy {
    /// One that is not known may stand for any number.
    pub(crate) fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        self.tree.get("Statement").into_iter().flat_map(Value::items).map(Statement)
    }
}
