//! Which arguments and blocks a language has, as tables. Native and JSON syntax share them.

mod backends;
mod language;
mod provisioners;

use hcl::Shape;

pub use language::FILE;

/// What a body may hold.
pub struct Grammar {
    pub arguments: &'static [Argument],
    pub blocks: &'static [Block],
    pub rest: Rest,
}

/// What the names mean that a [`Grammar`] does not list.
#[derive(Clone, Copy)]
pub enum Rest {
    /// Each is a mistake.
    Refused,
    /// The list may lack some, so only a near miss of a listed name is a mistake.
    MayBeNewer,
    /// Each is an argument of this form.
    Arguments(Form),
    /// A provider decides, and its blocks may be `dynamic`.
    Provider,
    /// Nothing is known of them.
    Open,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub name: &'static str,
    pub form: Form,
    pub is_required: bool,
}

/// What an argument's expression must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Any expression.
    Value,
    /// One that is evaluated before any resource, so that it may read only variables and locals.
    EarlyValue,
    /// One that must read something.
    Condition,
    /// Any constant.
    Constant,
    /// A constant bool.
    Flag,
    /// A constant string.
    Text,
    /// A constant version constraint.
    Constraint,
    Type,
    /// One of these words.
    Keyword(&'static [&'static str]),
    /// Words or addresses that are not judged.
    Syntax,
    /// A list of whole objects.
    Dependencies,
    /// `all`, or a list of the resource's attributes.
    IgnoredChanges,
    /// A list of managed resources or their attributes.
    Triggers,
    /// A list of actions.
    Actions,
    Provider,
    /// An object of provider configurations.
    Providers,
    /// An entry of `required_providers`.
    Requirement,
    /// The address of a resource or module, or of one instance.
    Address,
    /// Nothing: the language keeps the name, and so no provider has it.
    Reserved,
}

impl Form {
    /// Whether Terraform reads the expression as it is written, and never evaluates it.
    pub fn is_read_as_written(self) -> bool {
        self.shape() == Shape::Expression
    }

    fn shape(self) -> Shape {
        match self {
            Self::Value | Self::EarlyValue | Self::Condition | Self::Reserved => Shape::Argument,
            Self::Constant | Self::Flag | Self::Text | Self::Constraint | Self::Requirement => {
                Shape::Literal
            }
            Self::Type
            | Self::Keyword(_)
            | Self::Syntax
            | Self::Dependencies
            | Self::IgnoredChanges
            | Self::Triggers
            | Self::Actions
            | Self::Provider
            | Self::Providers
            | Self::Address => Shape::Expression,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Block {
    pub name: &'static str,
    /// `None` if their number is not judged.
    pub labels: Option<usize>,
    pub body: &'static Grammar,
    /// What stands in place of `body` for some first labels.
    pub bodies_by_label: &'static [(&'static str, &'static Grammar)],
    pub is_required: bool,
    pub may_repeat: bool,
}

pub static OPEN: Grammar = Grammar { arguments: &[], blocks: &[], rest: Rest::Open };

impl Grammar {
    pub const fn closed(arguments: &'static [Argument], blocks: &'static [Block]) -> Self {
        Self { arguments, blocks, rest: Rest::Refused }
    }

    pub fn argument(&self, name: &str) -> Option<&'static Argument> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    pub fn block(&self, name: &str) -> Option<&'static Block> {
        match self.rest {
            Rest::Provider if name == language::DYNAMIC.name => Some(&language::DYNAMIC),
            _ => self.blocks.iter().find(|block| block.name == name),
        }
    }

    /// The grammar of a nested block that it does not list.
    pub fn of_other_blocks(&self) -> &'static Self {
        if matches!(self.rest, Rest::Provider) { &language::PROVIDERS_OWN } else { &OPEN }
    }

    /// The names that may be written in it.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let arguments = self.arguments.iter().filter(|argument| argument.form != Form::Reserved);
        arguments.map(|argument| argument.name).chain(self.blocks.iter().map(|block| block.name))
    }
}

impl Argument {
    pub const fn new(name: &'static str, form: Form) -> Self {
        Self { name, form, is_required: false }
    }

    pub const fn required(name: &'static str, form: Form) -> Self {
        Self { name, form, is_required: true }
    }

    /// Optional arguments of one form.
    pub const fn all<const N: usize>(form: Form, names: [&'static str; N]) -> [Self; N] {
        let mut arguments = [Self::new("", form); N];
        let mut at = 0;
        while at < N {
            arguments[at].name = names[at];
            at += 1;
        }
        arguments
    }
}

impl Block {
    pub const fn new(name: &'static str, labels: usize, body: &'static Grammar) -> Self {
        Self { labels: Some(labels), ..Self::with_any_labels(name, body) }
    }

    pub const fn with_any_labels(name: &'static str, body: &'static Grammar) -> Self {
        Self {
            name,
            labels: None,
            body,
            bodies_by_label: &[],
            is_required: false,
            may_repeat: true,
        }
    }

    const fn once(self) -> Self {
        Self { may_repeat: false, ..self }
    }

    const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn body_for(&self, label: Option<&str>) -> &'static Grammar {
        let own = self.bodies_by_label.iter().find(|(name, _)| Some(*name) == label);
        own.map_or(self.body, |(_, body)| body)
    }
}

/// What a property of a `.tf.json` file means.
pub(crate) fn json_shape(enclosing: &[&str], name: &str) -> Shape {
    let grammar = enclosing.iter().fold(&FILE, |outer, kind| {
        outer.block(kind).map_or_else(|| outer.of_other_blocks(), |block| block.body)
    });
    if let Some(block) = grammar.block(name) {
        return Shape::Block { labels: block.labels.unwrap_or(0) };
    }
    let form = match (grammar.argument(name), grammar.rest) {
        (Some(argument), _) => argument.form,
        (None, Rest::Arguments(form)) => form,
        (None, Rest::Refused) => Form::Value,
        // Only a schema could tell.
        (None, Rest::MayBeNewer | Rest::Provider | Rest::Open) => return Shape::ArgumentOrBlock,
    };
    form.shape()
}
