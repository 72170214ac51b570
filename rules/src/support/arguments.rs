//! Every argument of a module, with what it means and the names that it sees.

use std::cell::OnceCell;
use std::iter;
use std::rc::Rc;

use hcl::Attribute;
use terraform::eval::{self, Evaluator};
use terraform::value::Value;
use terraform::{Block, Kind};

use super::mentions::{self, Mention};

/// What Terraform makes of an argument's expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is evaluated.
    Value,
    /// A list of references that are not evaluated, such as `depends_on`.
    Dependencies,
    /// `provider` or `providers`.
    Provider,
    /// `ignore_changes`.
    IgnoredChanges,
    /// A type, a keyword, a constant, or an address that needs no declaration.
    Inert,
    /// A JSON object that may be blocks. Its properties follow as arguments of their own.
    MaybeBlocks,
}

/// A body that holds arguments.
pub struct Site<'a> {
    /// `None` for local values. A `dynamic` block and its `content` are a site each.
    pub block: Option<Block<'a>>,
    pub outer: Option<Rc<Site<'a>>>,
    /// For any input and any instance. It [binds](Evaluator::binds) `count`, `each`, `self` and
    /// iterators where they exist.
    pub evaluator: Evaluator<'a>,
    may_not_run: OnceCell<bool>,
}

pub struct Argument<'a> {
    pub attribute: Attribute<'a>,
    pub role: Role,
    pub site: Rc<Site<'a>>,
    outcome: OnceCell<eval::Result<Value>>,
    mentions: OnceCell<Vec<Mention<'a>>>,
}

impl<'a> Site<'a> {
    /// The blocks around an argument, innermost first.
    pub fn blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        iter::successors(Some(self), |site| site.outer.as_deref())
            .filter_map(|site| site.block.as_ref())
    }

    /// The outermost block; in a `check`, that is its `data` block. `None` for local values.
    pub fn top(&self) -> Option<&Block<'a>> {
        self.blocks().last()
    }

    /// Whether this lies in a `dynamic` block that may generate nothing.
    pub fn may_not_run(&self) -> bool {
        let Some(outer) = &self.outer else {
            return false;
        };
        *self.may_not_run.get_or_init(|| {
            let dynamic = outer.block.as_ref().filter(|it| it.kind() == "dynamic");
            let length = |it: Attribute| outer.evaluator.value(it.value()).known_len();
            outer.may_not_run()
                || (dynamic.and_then(|dynamic| dynamic.attribute("for_each")))
                    .is_some_and(|for_each| matches!(length(for_each), None | Some(0)))
        })
    }
}

impl<'a> Argument<'a> {
    /// The references that need a declaration.
    pub fn mentions(&self) -> &[Mention<'a>] {
        self.mentions.get_or_init(|| match self.role {
            Role::Value | Role::Dependencies => {
                mentions::of(self.attribute.value(), &self.site.evaluator)
            }
            _ => Vec::new(),
        })
    }

    /// The value for any input. It is evaluated once, for all rules.
    pub fn outcome(&self) -> &eval::Result<Value> {
        self.outcome.get_or_init(|| match self.site.block {
            Some(_) => self.site.evaluator.evaluate(self.attribute.value()),
            None => self.site.evaluator.evaluate_local(self.attribute),
        })
    }
}

/// The arguments that count once overrides are merged, but for those of variables without
/// `validation`. Those of one block are adjacent.
pub fn all<'a>(evaluator: &Evaluator<'a>) -> Vec<Argument<'a>> {
    let module = evaluator.module();
    let mut walk = Walk::default();
    let locals = site(None, None, evaluator.clone());
    for local in module.written_locals() {
        if module.local(local.name()).map(Attribute::value) == Some(local.value()) {
            walk.add(local, Role::Value, &locals);
        }
    }
    let kinds = Kind::ALL.into_iter().filter(|kind| *kind != Kind::Data);
    for block in kinds
        .flat_map(|kind| module.blocks(kind))
        .filter(|block| !is_plain_variable(block))
        .chain(module.data_sources())
    {
        walk.top_level(block, evaluator);
    }
    // In JSON, the strings of a backend are no templates.
    if let Some(backend) = module.settings().backend.filter(|it| !it.file().is_json()) {
        walk.body(&site(Some(backend.into()), None, evaluator.clone()));
    }
    walk.arguments
}

/// Much of a module is variables, and outside `validation` they hold only constants.
pub fn is_plain_variable(block: &Block) -> bool {
    block.kind() == "variable" && block.layers().all(|it| it.body().blocks().next().is_none())
}

fn site<'a>(
    block: Option<Block<'a>>,
    outer: Option<&Rc<Site<'a>>>,
    evaluator: Evaluator<'a>,
) -> Rc<Site<'a>> {
    Rc::new(Site { block, outer: outer.cloned(), evaluator, may_not_run: OnceCell::new() })
}

#[derive(Default)]
struct Walk<'a> {
    arguments: Vec<Argument<'a>>,
}

impl<'a> Walk<'a> {
    fn add(&mut self, attribute: Attribute<'a>, role: Role, site: &Rc<Site<'a>>) {
        self.arguments.push(Argument {
            attribute,
            role,
            site: Rc::clone(site),
            outcome: OnceCell::new(),
            mentions: OnceCell::new(),
        });
    }

    fn top_level(&mut self, block: &Block<'a>, evaluator: &Evaluator<'a>) {
        let instance = match block.kind() {
            // Their provisioners see the instance that is being destroyed.
            "removed" => (evaluator.with("count", Value::UNKNOWN)).with("each", Value::UNKNOWN),
            "action" => evaluator.unexpanded(block).with("caller", Value::UNKNOWN),
            "variable" | "output" | "check" | "moved" => evaluator.clone(),
            _ => evaluator.unexpanded(block),
        };
        let inside = site(Some(block.clone()), None, instance);
        for attribute in block.attributes() {
            let role = top_level_role(block.kind(), attribute.name());
            if matches!(attribute.name(), "count" | "for_each") {
                let outside = site(Some(block.clone()), None, evaluator.clone());
                self.add(attribute, role, &outside);
            } else {
                self.attribute(attribute, role, &inside);
            }
        }
        let is_walked_apart = |nested: &Block| block.kind() == "check" && nested.kind() == "data";
        for nested in block.blocks().filter(|nested| !is_walked_apart(nested)) {
            self.nested(nested, &inside);
        }
    }

    fn attribute(&mut self, attribute: Attribute<'a>, role: Role, site: &Rc<Site<'a>>) {
        let mut blocks = attribute.as_blocks().peekable();
        if role != Role::Value || blocks.peek().is_none() {
            return self.add(attribute, role, site);
        }
        self.add(attribute, Role::MaybeBlocks, site);
        blocks.for_each(|block| self.nested(block.into(), site));
    }

    fn nested(&mut self, block: Block<'a>, outer: &Rc<Site<'a>>) {
        let Some(parent) = &outer.block else {
            return;
        };
        let evaluator = match (parent.kind(), block.kind()) {
            ("dynamic", "content") => outer.evaluator.in_dynamic(parent),
            ("resource" | "removed", "provisioner" | "connection")
            | ("lifecycle", "postcondition" | "action_trigger") => {
                outer.evaluator.with("self", Value::UNKNOWN)
            }
            _ => outer.evaluator.clone(),
        };
        self.body(&site(Some(block), Some(outer), evaluator));
    }

    fn body(&mut self, site: &Rc<Site<'a>>) {
        let Some(block) = &site.block else {
            return;
        };
        for attribute in block.attributes() {
            self.attribute(attribute, nested_role(block.kind(), attribute.name()), site);
        }
        block.blocks().for_each(|nested| self.nested(nested, site));
    }
}

fn top_level_role(kind: &str, name: &str) -> Role {
    match (kind, name) {
        ("variable" | "moved", _) | ("output", "type") | ("removed", "from") | ("import", "to") => {
            Role::Inert
        }
        ("provider", _) | ("module", "provider") => Role::Value,
        ("module", "providers") | (_, "provider") => Role::Provider,
        (_, "depends_on") => Role::Dependencies,
        _ => Role::Value,
    }
}

fn nested_role(kind: &str, name: &str) -> Role {
    match (kind, name) {
        ("lifecycle", "ignore_changes") => Role::IgnoredChanges,
        ("lifecycle", "replace_triggered_by") | ("action_trigger", "actions") => Role::Dependencies,
        ("dynamic", "iterator" | "labels")
        | ("provisioner" | "action_trigger", "when" | "on_failure")
        | ("action_trigger", "events") => Role::Inert,
        _ => Role::Value,
    }
}
