//! Every argument of a module, with what it means and the names that it sees.

use std::cell::OnceCell;
use std::rc::Rc;

use hcl::Attribute;

use super::mentions::{Mention, mentions};
use super::site::{Binding, Site};
use crate::grammar::{self, Form, Grammar, Rest};
use crate::module::{Block, Kind, Module, Nested};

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

pub struct Argument<'a> {
    /// Its place in [`Model::arguments`].
    pub index: usize,
    pub attribute: Attribute<'a>,
    pub role: Role,
    pub site: Rc<Site<'a>>,
    mentions: OnceCell<Vec<Mention<'a>>>,
}

impl<'a> Argument<'a> {
    /// The references that need a declaration.
    pub fn mentions(&self) -> &[Mention<'a>] {
        self.mentions.get_or_init(|| match self.role {
            Role::Value | Role::Dependencies => {
                mentions(self.attribute.value(), self.site.module, |name| self.site.binds(name))
            }
            _ => Vec::new(),
        })
    }
}

/// The arguments of a module at any depth, and its local values.
pub struct Model<'a> {
    pub module: &'a Module,
    /// Those that count once overrides are merged, but for those of variables without `validation`.
    /// Those of one block are adjacent.
    pub arguments: Vec<Argument<'a>>,
    pub site_count: usize,
}

/// Much of a module is variables, and outside `validation` they hold only constants.
pub(super) fn is_plain_variable(block: &Block) -> bool {
    block.kind() == "variable" && block.layers().all(|it| it.body().blocks().next().is_none())
}

impl<'a> Model<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut model = Self { module, arguments: Vec::new(), site_count: 0 };
        let locals = model.site(None, None, Vec::new());
        for local in module.written_locals() {
            if module.local(local.name()).map(Attribute::value) == Some(local.value()) {
                model.add(local, Role::Value, &locals);
            }
        }
        let kinds = Kind::ALL.into_iter().filter(|kind| *kind != Kind::Data);
        for block in kinds
            .flat_map(|kind| module.blocks(kind))
            .filter(|block| !is_plain_variable(block))
            .chain(module.data_sources())
        {
            model.add_top_level(block);
        }
        // In JSON, the strings of a backend are no templates.
        if let Some(backend) = module.settings().backend.filter(|it| !it.file().is_json()) {
            let site = model.site(Some(backend.into()), None, Vec::new());
            model.add_body(&site, &grammar::OPEN);
        }
        model
    }

    fn site(
        &mut self,
        block: Option<Block<'a>>,
        outer: Option<&Rc<Site<'a>>>,
        bindings: Vec<Binding<'a>>,
    ) -> Rc<Site<'a>> {
        let index = self.site_count;
        self.site_count += 1;
        Rc::new(Site { index, module: self.module, block, outer: outer.cloned(), bindings })
    }

    fn add(&mut self, attribute: Attribute<'a>, role: Role, site: &Rc<Site<'a>>) {
        self.arguments.push(Argument {
            index: self.arguments.len(),
            attribute,
            role,
            site: Rc::clone(site),
            mentions: OnceCell::new(),
        });
    }

    fn add_top_level(&mut self, block: &Block<'a>) {
        let Some(grammar) = grammar_of(block, &grammar::FILE) else {
            return;
        };
        let instances = || Binding::of_instances(block).into_iter();
        let bindings = match block.kind() {
            // Their provisioners see the instance that is being destroyed.
            "removed" => vec![Binding::Object("count"), Binding::Object("each")],
            "action" => instances().chain([Binding::Object("caller")]).collect(),
            "variable" | "output" | "check" | "moved" => Vec::new(),
            _ => instances().collect(),
        };
        let inside = self.site(Some(block.clone()), None, bindings);
        for attribute in block.attributes() {
            if matches!(attribute.name(), "count" | "for_each") {
                let outside = self.site(Some(block.clone()), None, Vec::new());
                self.add(attribute, role(grammar, attribute.name()), &outside);
            } else {
                self.add_attribute(attribute, &inside, grammar);
            }
        }
        let is_walked_apart = |nested: &Block| block.kind() == "check" && nested.kind() == "data";
        for nested in block.blocks().filter(|nested| !is_walked_apart(nested)) {
            self.add_nested(nested, &inside, grammar);
        }
    }

    fn add_attribute(&mut self, attribute: Attribute<'a>, site: &Rc<Site<'a>>, grammar: &Grammar) {
        let role = role(grammar, attribute.name());
        let mut blocks = attribute.as_blocks().peekable();
        if role != Role::Value || blocks.peek().is_none() {
            return self.add(attribute, role, site);
        }
        self.add(attribute, Role::MaybeBlocks, site);
        blocks.for_each(|block| self.add_nested(block.into(), site, grammar));
    }

    fn add_nested(&mut self, block: Block<'a>, outer: &Rc<Site<'a>>, around: &Grammar) {
        let Some((parent, grammar)) =
            outer.block.clone().map(Nested).zip(grammar_of(&block, around))
        else {
            return;
        };
        let bindings = match (parent.0.kind(), block.kind()) {
            (_, "content") if parent.is_dynamic() => vec![Binding::Iterator(parent.iterator())],
            ("resource" | "removed", "provisioner" | "connection")
            | ("lifecycle", "postcondition" | "action_trigger") => vec![Binding::Object("self")],
            _ => Vec::new(),
        };
        let site = self.site(Some(block), Some(outer), bindings);
        self.add_body(&site, grammar);
    }

    fn add_body(&mut self, site: &Rc<Site<'a>>, grammar: &Grammar) {
        let Some(block) = &site.block else {
            return;
        };
        for attribute in block.attributes() {
            self.add_attribute(attribute, site, grammar);
        }
        block.blocks().for_each(|nested| self.add_nested(nested, site, grammar));
    }
}

fn role(grammar: &Grammar, name: &str) -> Role {
    let form = match (grammar.argument(name), grammar.rest) {
        (Some(argument), _) => argument.form,
        // What it was meant to be is not known.
        (None, Rest::Refused) => return Role::Inert,
        (None, _) => Form::Value,
    };
    match form {
        Form::Value | Form::EarlyValue | Form::Condition => Role::Value,
        Form::Dependencies | Form::Triggers | Form::Actions => Role::Dependencies,
        Form::Provider | Form::Providers => Role::Provider,
        Form::IgnoredChanges => Role::IgnoredChanges,
        Form::Constant
        | Form::Flag
        | Form::Text
        | Form::Constraint
        | Form::Type
        | Form::Keyword(_)
        | Form::Syntax
        | Form::Requirement
        | Form::Address
        | Form::Reserved => Role::Inert,
    }
}

/// The grammar of a block that stands in a body of `outer`, unless none may stand there.
fn grammar_of(block: &Block, outer: &Grammar) -> Option<&'static Grammar> {
    match (outer.block(block.kind()), outer.rest) {
        (Some(listed), _) => Some(listed.body_for(block.written().label(0))),
        (None, Rest::Refused) => None,
        (None, _) => Some(outer.of_other_blocks()),
    }
}
