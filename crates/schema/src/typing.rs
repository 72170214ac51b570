//! The schemas of the resources in one root and in the modules that it calls.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rlint_sdk::schema::TypeKind;
use rustc_hash::FxHashMap;
use terraform::eval::{self, AttributeSchema, Planned};
use terraform::value::{Text, Type, text};
use terraform::{Block, Module};

use crate::model::{Member, Repeat, Shape, Syntax};
use crate::requirements::address;
use crate::target::Target;
use crate::versions::{Choice, Chooser};

/// It gives values their types whether or not a rule checks the provider.
pub struct Typing<'a> {
    chooser: Chooser<'a>,
    /// By address.
    providers: RefCell<FxHashMap<String, Rc<Versions<'a>>>>,
    blocks: RefCell<FxHashMap<BlockKey, Option<Rc<Typed<'a>>>>>,
}

/// The addresses of a module and of a block's type in it, and where the block starts.
type BlockKey = ([usize; 2], u32);

struct Versions<'a> {
    address: String,
    choice: Choice<'a>,
    is_settled: OnceCell<bool>,
}

/// The schema of one block, in each version that the root gets of its provider. There is at least one.
pub struct Typed<'a> {
    versions: Rc<Versions<'a>>,
    pub shapes: Vec<(Target<'a>, &'a Shape)>,
}

impl<'a> Typing<'a> {
    pub fn new(chooser: Chooser<'a>) -> Self {
        Self { chooser, providers: RefCell::default(), blocks: RefCell::default() }
    }

    /// The schema of a resource or data source of `module`, unless a version has none.
    pub fn of(&self, module: &Module, block: &Block) -> Option<Rc<Typed<'a>>> {
        let key = [std::ptr::from_ref(module).addr(), block.type_name().as_ptr().addr()];
        let key = (key, block.header().span.start);
        self.blocks.borrow_mut().entry(key).or_insert_with(|| self.find(module, block)).clone()
    }

    fn find(&self, module: &Module, block: &Block) -> Option<Rc<Typed<'a>>> {
        let kind = match block.kind() {
            "resource" => TypeKind::Resource,
            "data" => TypeKind::Data,
            _ => return None,
        };
        let choose = |address: &String| {
            let choice = self.chooser.for_values(address, true);
            Rc::new(Versions { address: address.clone(), choice, is_settled: OnceCell::new() })
        };
        let address = address(module, block.provider()?.name)?;
        let versions =
            self.providers.borrow_mut().entry(address).or_insert_with_key(choose).clone();
        let shape =
            |&target: &Target<'a>| Some((target, target.schema.shape(kind, block.type_name())?));
        let shapes: Vec<_> = versions.choice.targets.iter().map(shape).collect::<Option<_>>()?;
        let is_whole = !shapes.is_empty() && versions.choice.unchecked.is_empty();
        is_whole.then(|| Rc::new(Typed { versions, shapes }))
    }

    /// Whether the root's callers leave the versions as they are. It may search the repository.
    pub fn is_settled(&self, typed: &Typed<'a>) -> bool {
        let Versions { address, choice, is_settled } = &*typed.versions;
        let is_exact = || self.chooser.for_values(address, false).targets == choice.targets;
        !choice.is_provisional || *is_settled.get_or_init(is_exact)
    }
}

impl eval::Schemas for Typing<'_> {
    fn attribute(&self, module: &Module, block: &Block, name: &str) -> Option<AttributeSchema> {
        let typed = self.of(module, block)?;
        let mut each = typed.shapes.iter().map(|(target, shape)| {
            Some(describe(*target, block.type_name(), name, shape.members.get(name)?))
        });
        let newest = each.next()?;
        each.fold(newest, |all, next| {
            let (all, next) = (all?, next?);
            Some(AttributeSchema {
                ty: if all.ty == next.ty { all.ty } else { Type::Any },
                is_sensitive: all.is_sensitive && next.is_sensitive,
                planned: if all.planned == next.planned { all.planned } else { Planned::Unseen },
            })
        })
    }

    fn names(&self, module: &Module, block: &Block) -> Option<Vec<Text>> {
        let typed = self.of(module, block)?;
        let [(target, shape)] = typed.shapes[..] else {
            return None;
        };
        let is_closed = !shape.open && !target.may_differ() && self.is_settled(&typed);
        is_closed.then(|| shape.members.keys().map(|name| text(name)).collect())
    }

    fn member(&self, module: &Module, block: &Block, path: &[&str]) -> eval::Member {
        let typed = self.of(module, block);
        let shapes = typed.iter().flat_map(|typed| &typed.shapes);
        let each = shapes.map(|(_, shape)| shape.written_member(path));
        each.reduce(crate::written::common).unwrap_or(eval::Member::Unknown)
    }
}

fn describe(target: Target, type_name: &str, name: &str, member: &Member) -> AttributeSchema {
    // HashiCorp's providers end the names of write-only arguments so, and never plan them.
    let is_write_only = name.ends_with("_wo");
    let is_sensitive = member.sensitive && !is_write_only && target.schema.knows_secrets();
    let is_list = matches!(member.inner, Some((Repeat::Sequence, _)));
    let planned = match &member.ty {
        _ if let Some(planned) = target.ruleset.planned(type_name, name) => planned,
        _ if member.sensitive && !is_sensitive => Planned::Unseen,
        ty if member.read_only && (ty.is_some() || is_list) => Planned::AfterApply,
        _ if name == "id" && member.least == 0 => Planned::AfterApply,
        None if is_list && member.syntax == Syntax::Block => Planned::Blocks,
        // A provider fills in what is left out of a block or object.
        Some(_) if member.inner.is_none() && !member.read_only => Planned::AsWritten,
        _ => Planned::Unseen,
    };
    // The names inside objects are left to the schema's own rules, which know more about them.
    let ty = match (&member.ty, &member.inner) {
        (Some(ty), None) => ty.clone(),
        (Some(Type::Set(_)), Some(_)) => Type::set(Type::Any),
        (Some(Type::Map(_)), Some(_)) => Type::map(Type::Any),
        // A set of blocks passes for a list, since the schemas do not tell them apart.
        _ if is_list => Type::list(Type::Any),
        _ => Type::Any,
    };
    AttributeSchema { ty, is_sensitive, planned }
}
