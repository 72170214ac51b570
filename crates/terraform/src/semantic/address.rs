//! The name of a declaration within its module.

use std::fmt::{self, Display};

use hcl::{Attribute, Location};

use crate::module::{Block, Kind, Module, ProviderRef};

/// An address whose names are in a file's text.
pub type Address<'a> = AddressOf<&'a str>;

/// It is displayed as a reference to it is written, such as `data.aws_ami.base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressOf<Name> {
    Variable(Name),
    Local(Name),
    Output(Name),
    Call(Name),
    Check(Name),
    /// A resource, data source, ephemeral resource or action, by its type and name.
    Resource(Kind, Name, Name),
    /// A provider configuration, by the provider's local name and its alias.
    Provider(Name, Option<Name>),
}

/// What an address stands for in a module, with overrides merged.
#[derive(Clone, Copy)]
pub enum Declaration<'a> {
    Block(&'a Block<'a>),
    Local(Attribute<'a>),
}

impl<'a> Address<'a> {
    /// The address of a top-level block, unless its kind has none.
    pub fn of(block: &Block<'a>) -> Option<Self> {
        let name = block.name();
        Some(match Kind::from_keyword(block.kind())? {
            Kind::Variable => Self::Variable(name),
            Kind::Output => Self::Output(name),
            Kind::Module => Self::Call(name),
            Kind::Check => Self::Check(name),
            Kind::Provider => block.defined_provider().into(),
            kind @ (Kind::Resource | Kind::Data | Kind::Ephemeral | Kind::Action) => {
                Self::Resource(kind, block.type_name(), name)
            }
            Kind::Import | Kind::Moved | Kind::Removed => return None,
        })
    }

    /// The address of the declaration that a place is in.
    pub fn around(Location { file, span }: Location<'a>) -> Option<Self> {
        let block = file.body().block_at(span.start)?;
        if block.kind() != "locals" {
            return Self::of(&block.into());
        }
        block.body().attribute_at(span.start).map(|local| Self::Local(local.name()))
    }

    pub fn find(self, module: &Module) -> Option<Declaration<'_>> {
        let block = match self {
            Self::Local(name) => return module.local(name).map(Declaration::Local),
            Self::Variable(name) => module.variable(name),
            Self::Output(name) => module.block(Kind::Output, &[name]),
            Self::Call(name) => module.block(Kind::Module, &[name]),
            Self::Check(name) => module.block(Kind::Check, &[name]),
            Self::Provider(name, alias) => module.provider(ProviderRef { name, alias }),
            Self::Resource(kind, type_name, name) => module
                .block(kind, &[type_name, name])
                .or_else(|| module.checked_data().iter().find(|it| Address::of(it) == Some(self))),
        };
        block.map(Declaration::Block)
    }

    pub fn find_block(self, module: &Module) -> Option<&Block<'_>> {
        match self.find(module)? {
            Declaration::Block(block) => Some(block),
            Declaration::Local(_) => None,
        }
    }

    /// The last name in it.
    pub fn name(self) -> &'a str {
        match self {
            Self::Variable(name)
            | Self::Local(name)
            | Self::Output(name)
            | Self::Call(name)
            | Self::Check(name)
            | Self::Resource(_, _, name) => name,
            Self::Provider(name, alias) => alias.unwrap_or(name),
        }
    }

    /// The names that `module` has in place of the last one.
    pub fn siblings(self, module: &Module) -> Vec<&str> {
        let (kind, type_name) = match self {
            Self::Local(_) => return module.written_locals().map(Attribute::name).collect(),
            Self::Variable(_) => (Kind::Variable, None),
            Self::Output(_) => (Kind::Output, None),
            Self::Call(_) => (Kind::Module, None),
            Self::Check(_) => (Kind::Check, None),
            Self::Provider(..) => (Kind::Provider, None),
            Self::Resource(kind, type_name, _) => (kind, Some(type_name)),
        };
        let is_alike = |block: &&Block| type_name.is_none_or(|wanted| block.type_name() == wanted);
        module.blocks(kind).iter().filter(is_alike).map(Block::name).collect()
    }

    /// A copy that outlives the file.
    pub fn into_owned(self) -> AddressOf<Box<str>> {
        self.map(|&name| name.into())
    }
}

impl AddressOf<Box<str>> {
    pub fn borrowed(&self) -> Address<'_> {
        self.map(|name| &**name)
    }
}

impl<Name> AddressOf<Name> {
    fn map<'s, Other>(&'s self, convert: impl Fn(&'s Name) -> Other) -> AddressOf<Other> {
        match self {
            Self::Variable(name) => AddressOf::Variable(convert(name)),
            Self::Local(name) => AddressOf::Local(convert(name)),
            Self::Output(name) => AddressOf::Output(convert(name)),
            Self::Call(name) => AddressOf::Call(convert(name)),
            Self::Check(name) => AddressOf::Check(convert(name)),
            Self::Resource(kind, type_name, name) => {
                AddressOf::Resource(*kind, convert(type_name), convert(name))
            }
            Self::Provider(name, alias) => {
                AddressOf::Provider(convert(name), alias.as_ref().map(convert))
            }
        }
    }
}

impl<'a> From<ProviderRef<'a>> for Address<'a> {
    fn from(ProviderRef { name, alias }: ProviderRef<'a>) -> Self {
        Self::Provider(name, alias)
    }
}

impl<Name: Display> Display for AddressOf<Name> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(f, "var.{name}"),
            Self::Local(name) => write!(f, "local.{name}"),
            Self::Output(name) => write!(f, "output.{name}"),
            Self::Call(name) => write!(f, "module.{name}"),
            Self::Check(name) => write!(f, "check.{name}"),
            Self::Resource(Kind::Resource, type_name, name) => write!(f, "{type_name}.{name}"),
            Self::Resource(kind, type_name, name) => {
                write!(f, "{}.{type_name}.{name}", kind.keyword())
            }
            Self::Provider(name, None) => write!(f, "provider.{name}"),
            Self::Provider(name, Some(alias)) => write!(f, "provider.{name}.{alias}"),
        }
    }
}

impl<'a> Declaration<'a> {
    /// A block's header, or a whole local value.
    pub fn location(self) -> Location<'a> {
        match self {
            Self::Block(block) => block.header(),
            Self::Local(local) => local.location(),
        }
    }
}
