//! The kinds of top-level block.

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
