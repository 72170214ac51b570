//! The block structure of the Terraform language.

use hcl::Shape;

/// The top-level blocks, but for `terraform` and `locals`, whose contents merge across blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Resource,
    Data,
    Ephemeral,
    Action,
    Module,
    Provider,
    Variable,
    Output,
    Check,
    Import,
    Moved,
    Removed,
}

impl Kind {
    pub const ALL: [Self; 12] = [
        Self::Resource,
        Self::Data,
        Self::Ephemeral,
        Self::Action,
        Self::Module,
        Self::Provider,
        Self::Variable,
        Self::Output,
        Self::Check,
        Self::Import,
        Self::Moved,
        Self::Removed,
    ];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
            Self::Action => "action",
            Self::Module => "module",
            Self::Provider => "provider",
            Self::Variable => "variable",
            Self::Output => "output",
            Self::Check => "check",
            Self::Import => "import",
            Self::Moved => "moved",
            Self::Removed => "removed",
        }
    }

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.keyword() == keyword)
    }

    pub fn label_count(self) -> usize {
        match self {
            Self::Resource | Self::Data | Self::Ephemeral | Self::Action => 2,
            Self::Module | Self::Provider | Self::Variable | Self::Output | Self::Check => 1,
            Self::Import | Self::Moved | Self::Removed => 0,
        }
    }
}

/// What a property of a `.tf.json` file means.
pub(crate) fn json_shape(enclosing: &[&str], name: &str) -> Shape {
    let block = |labels| Shape::Block { labels };
    let meta_arguments_apply = matches!(
        enclosing,
        ["resource" | "data" | "ephemeral" | "action" | "module" | "output" | "import" | "removed"]
            | ["check", "data"]
    );
    match (enclosing, name) {
        ([], "terraform" | "locals" | "language") | (["language"], "compatible_with") => block(0),
        ([], _) => {
            Kind::from_keyword(name).map_or(Shape::Argument, |kind| block(kind.label_count()))
        }
        (["locals"], _) => Shape::Argument,

        (["terraform"], "required_providers" | "cloud" | "encryption") => block(0),
        (["terraform"], "backend" | "provider_meta") => block(1),
        (["terraform", "required_providers"], _) => Shape::Literal,
        (["variable"], "validation") | (["output"], "precondition") | (["check"], "assert") => {
            block(0)
        }
        (["variable" | "output"], "type") => Shape::Expression,
        (["variable"], _) | (["output"], "description" | "deprecated") => Shape::Literal,
        (["check"], "data") => block(2),

        (["module"], "providers") | (["moved" | "removed" | "import"], "from" | "to") => {
            Shape::Expression
        }
        (_, "depends_on") if meta_arguments_apply => Shape::Expression,
        (["module"], "lifecycle")
        | (["module" | "resource" | "data" | "ephemeral" | "action" | "provider"], "_") => block(0),
        (["module" | "output"] | ["module", "_" | "lifecycle"], _) => Shape::Argument,
        (["language", ..], _) => Shape::Literal,
        (_, "provider") if meta_arguments_apply => Shape::Expression,
        (_, "lifecycle" | "connection") if meta_arguments_apply => block(0),
        (_, "provisioner") if meta_arguments_apply => block(1),
        ([.., "lifecycle"], "precondition" | "postcondition" | "action_trigger") => block(0),
        ([.., "lifecycle"], "ignore_changes" | "replace_triggered_by") => Shape::Expression,
        ([.., "action_trigger"], "actions" | "events") => Shape::Expression,
        ([.., "provisioner"], "connection") => block(0),
        ([.., "provisioner"], "when" | "on_failure") => Shape::Expression,

        (_, "dynamic") => block(1),
        ([.., "dynamic"], "content") => block(0),
        ([.., "dynamic"], "iterator") => Shape::Expression,
        (_, "count" | "for_each") => Shape::Argument,
        // Only the provider's schema could tell.
        _ => Shape::ArgumentOrBlock,
    }
}
