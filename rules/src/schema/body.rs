//! Checks the arguments and nested blocks that a block holds.

use hcl::{Attribute, ExprKind, Location};
use rustc_hash::FxHashMap;
use terraform::eval::Evaluator;
use terraform::{Block, Nested};

use super::objects::{Object, Objects};
use super::{names, renames, values};
use crate::mistakes::{Collector, Problem};
use schema::{Member, Repeat, Shape, Syntax};

/// The names that are Terraform's own at the top of a block. A `_` block holds the provider's
/// arguments of those names.
pub(super) const META: &[&str] =
    &["count", "for_each", "provider", "depends_on", "lifecycle", "connection", "provisioner", "_"];
const PROVIDER_META: &[&str] = &["alias", "version", "for_each", "_"];

pub(super) fn check<'a>(
    object: &Object<'a>,
    objects: &Objects<'a>,
    evaluator: &Evaluator<'a>,
    collector: &mut Collector<'a, '_>,
) {
    let Object { block, shape, .. } = *object;
    let is_provider = block.kind() == "provider";
    let body = Body {
        name: block.type_name(),
        object,
        path: Vec::new(),
        block,
        shape,
        evaluator: evaluator.unexpanded(block),
        objects,
        is_deprecated: shape.deprecated,
        collector,
    };
    if !is_provider {
        body.check(block, META);
    } else if !sets_nothing(block) {
        body.check(block, PROVIDER_META);
    }
}

/// Such a block stands for a configuration that is made elsewhere.
fn sets_nothing(provider: &Block) -> bool {
    let mut names = provider.attributes().map(Attribute::name);
    names.all(|name| PROVIDER_META.contains(&name)) && provider.blocks().next().is_none()
}

struct Body<'a, 'b, 'm> {
    /// What messages call it.
    name: &'a str,
    object: &'b Object<'a>,
    /// The nested blocks from the object down to this one.
    path: Vec<&'a str>,
    block: &'b Block<'a>,
    shape: &'a Shape,
    evaluator: Evaluator<'a>,
    objects: &'b Objects<'a>,
    /// Whether this or an enclosing block is, which one finding says for all that it holds.
    is_deprecated: bool,
    collector: &'b mut Collector<'a, 'm>,
}

/// How often each member is written.
type Tally<'a> = FxHashMap<&'a str, Count>;

#[derive(Clone, Copy, Default)]
struct Count {
    blocks: usize,
    /// It is an argument, a `dynamic` block, or a mistake that has its finding already.
    is_settled: bool,
}

impl<'a> Body<'a, '_, '_> {
    fn check(mut self, block: &Block<'a>, meta: &[&str]) {
        let mut tally = Tally::default();
        self.members(block, meta, &mut tally);
        if meta.contains(&"_") {
            for escape in block.escapes() {
                self.members(&escape, &[], &mut tally);
            }
        }
        self.missing(block.header(), &tally);
    }

    fn members(&mut self, block: &Block<'a>, meta: &[&str], tally: &mut Tally<'a>) {
        let mut nested: Vec<_> = block.nested().collect();
        for attribute in block.attributes().filter(|it| !meta.contains(&it.name())) {
            let name = attribute.name();
            if !self.is_json_blocks(attribute) {
                self.argument(attribute, tally);
            } else if !nested.iter().any(|it| it.0.kind() == name) {
                nested.extend(block.blocks_named(name).map(Nested));
            }
        }
        for inner in nested.iter().filter(|it| !meta.contains(&it.0.kind())) {
            self.block(inner, tally);
        }
    }

    /// In JSON, only the schema tells blocks from an argument.
    fn is_json_blocks(&self, attribute: Attribute) -> bool {
        let is_block = |member: &Member| member.syntax == Syntax::Block;
        attribute.file().is_json()
            && (self.shape.members.get(attribute.name())).is_some_and(is_block)
            && matches!(
                attribute.value().kind(),
                ExprKind::Null | ExprKind::Object(_) | ExprKind::Tuple(_)
            )
    }

    fn argument(&mut self, attribute: Attribute<'a>, tally: &mut Tally<'a>) {
        let (name, at) = (attribute.name(), attribute.file().at(attribute.name_span()));
        let Some(member) = self.member("argument", name, at, tally) else {
            return;
        };
        let count = tally.entry(name).or_default();
        if member.syntax == Syntax::Block {
            count.is_settled = true;
            let message = format!("`{name}` is a block, not an argument; write `{name} {{ … }}`");
            self.collector.add(Problem::UnknownArgument, at, message);
            return;
        }
        let value = values::evaluate(attribute.value(), &self.evaluator, self.objects);
        if value.is_null() {
            return;
        }
        count.is_settled = true;
        if value.is_known() || values::is_meant_to_be_set(attribute.value(), &self.evaluator) {
            self.note_if_discouraged(name, member, at);
        }
        if !member.read_only {
            values::check(name, member, attribute.value(), &value, self.collector);
        }
    }

    fn block(&mut self, nested: &Nested<'a>, tally: &mut Tally<'a>) {
        let (name, at) = (nested.kind(), nested.kind_location());
        let Some(member) = self.member("block", name, at, tally) else {
            return;
        };
        let count = tally.entry(name).or_default();
        let (Some((repeat, shape)), Syntax::Block | Syntax::Either) =
            (&member.inner, member.syntax)
        else {
            count.is_settled = true;
            let message = format!("`{name}` is an argument, not a block; write `{name} = …`");
            self.collector.add(Problem::UnknownArgument, at, message);
            return;
        };
        self.note_if_discouraged(name, member, at);
        if member.read_only {
            return;
        }
        if nested.is_dynamic() {
            count.is_settled = true;
            // Terraform never reads the content if it generates nothing.
            if nested.collection().is_none() || self.evaluator.count_of(nested) == Some(0) {
                return;
            }
        } else {
            count.blocks += 1;
            if let Some(label) =
                nested.0.written().labels().next().filter(|_| *repeat != Repeat::Map)
            {
                let message = format!("a `{name}` block takes no label");
                self.collector.add(Problem::UnknownArgument, at.file.at(label.span), message);
            }
            if let Some(most) = member.most.filter(|&most| count.blocks == most + 1)
                && !self.object.target.may_differ()
            {
                let message = format!("`{}` takes at most {}", self.name, blocks(most, name));
                self.collector.add(Problem::InvalidValue, nested.0.header(), message);
            }
        }
        if let Some((content, evaluator)) = self.evaluator.expand_any(nested) {
            let body = Body {
                name,
                object: self.object,
                path: self.path_to(name),
                block: &content,
                shape,
                evaluator,
                objects: self.objects,
                is_deprecated: self.is_deprecated || member.deprecated,
                collector: self.collector,
            };
            body.check(&content, &[]);
        }
    }

    /// The member called `name`. If there is none, the one that was meant is not also missing.
    fn member(
        &mut self,
        noun: &str,
        name: &'a str,
        at: Location<'a>,
        tally: &mut Tally<'a>,
    ) -> Option<&'a Member> {
        let members = &self.shape.members;
        let found = members.get(name);
        if found.is_none() && !self.shape.open {
            // Most schemas let `id` be set, though only the provider does.
            let settable = members
                .iter()
                .filter(|(name, it)| !it.read_only && (*name != "id" || it.least > 0));
            let mut settable: Vec<_> = settable.collect();
            // Of two names that are equally near, the first wins.
            settable.sort_by_key(|(_, member)| member.least == 0);
            let path = self.path_to(name);
            let known = settable.iter().map(|&(name, _)| name.as_str());
            let names::Unknown { advice, meant } =
                names::unknown(self.object.target, self.object.member(&path), known)?;
            if let Some(meant) = meant {
                tally.entry(meant).or_default().is_settled = true;
            }
            let message = format!("`{}` has no {noun} `{name}`{advice}", self.name);
            let mistake = self.collector.add(Problem::UnknownArgument, at, message);
            mistake.is_secret = meant.is_some_and(|meant| members[meant].sensitive);
            mistake.renaming = renames::renaming(self.object, &path, Some(self.block));
        }
        found
    }

    fn path_to(&self, name: &'a str) -> Vec<&'a str> {
        [&self.path[..], &[name]].concat()
    }

    fn note_if_discouraged(&mut self, name: &'a str, member: &Member, at: Location<'a>) {
        let (problem, state) = if member.read_only && !self.may_have_become_settable(name) {
            (Problem::UnknownArgument, "read-only: the provider sets it")
        } else if member.deprecated && !self.is_deprecated {
            (Problem::DeprecatedArgument, "deprecated")
        } else {
            return;
        };
        let (path, replacement) = (self.path_to(name), member.replacement.as_deref());
        let advice = names::deprecated(self.object.target, self.object.member(&path), replacement);
        let message = format!("`{name}` of `{}` is {state}{advice}", self.name);
        let mistake = self.collector.add(problem, at, message);
        mistake.is_secret = member.sensitive;
        mistake.renaming = renames::renaming(self.object, &path, Some(self.block));
    }

    /// Minor releases let attributes be set, but not those that were renamed.
    fn may_have_become_settable(&self, name: &'a str) -> bool {
        let (target, path) = (self.object.target, self.path_to(name));
        target.may_differ() && names::new_name(target, self.object.member(&path)).is_none()
    }

    fn missing(&mut self, header: Location<'a>, tally: &Tally) {
        for (name, member) in self.shape.members.iter().filter(|(_, it)| it.least > 0) {
            let count = tally.get(name.as_str()).copied().unwrap_or_default();
            if count.is_settled || count.blocks >= member.least {
                continue;
            }
            let needed = match member.syntax {
                Syntax::Block => blocks(member.least, name),
                _ => format!("a value for `{name}`"),
            };
            let message = format!("`{}` needs {needed}", self.name);
            self.collector
                .add(Problem::MissingArgument, header, message)
                .naming(name)
                .is_omission = true;
        }
    }
}

pub(super) fn blocks(count: usize, name: &str) -> String {
    match count {
        1 => format!("one `{name}` block"),
        _ => format!("{count} `{name}` blocks"),
    }
}
