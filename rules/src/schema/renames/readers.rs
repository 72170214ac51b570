//! Finds where a module reads one attribute of one block, also through local values, loops and
//! the functions that only pass objects on.

use std::iter;

use hcl::{Call, Expr, ExprKind, File, Location, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::semantic::{Argument, Referent, Role, Site, root_of};
use terraform::{Address, Block, Nested, references};

/// A module's references, by what they name.
pub(super) struct Readers<'a, 'm> {
    arguments: &'m [Argument<'a>],
    by_address: FxHashMap<Address<'a>, Vec<(Expr<'a>, usize)>>,
    /// The arguments of each top-level block, by where it is.
    by_block: FxHashMap<Place<'a>, &'m [Argument<'a>]>,
}

type Place<'a> = (&'a str, Span);

/// An expression whose value is the objects at some depth of the path, alone or in sequences.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holder<'a> {
    expr: Expr<'a>,
    /// The index of the argument that it stands in.
    argument: usize,
    depth: usize,
    /// Whether they are in a map, so that the next name is a key.
    is_keyed: bool,
}

struct Search<'a, 's> {
    readers: &'s Readers<'a, 's>,
    path: &'s [&'a str],
    pending: Vec<Holder<'a>>,
    found: Vec<(&'a File, Span)>,
}

impl<'a, 'm> Readers<'a, 'm> {
    pub(super) fn new(arguments: &'m [Argument<'a>]) -> Self {
        let mut by_address = FxHashMap::<_, Vec<_>>::default();
        for argument in arguments.iter().filter(|it| has_references(it)) {
            for reference in references(argument.attribute.value().descendants()) {
                if let Referent::Declaration(address, named) = reference.referent()
                    && !argument.site.binds(reference.root)
                {
                    by_address.entry(address).or_default().push((named, argument.index));
                }
            }
        }
        let top = |argument: &Argument<'a>| argument.site.top().map(place);
        let blocks = arguments.chunk_by(|a, b| top(a) == top(b));
        let by_block = blocks.filter_map(|block| Some((top(&block[0])?, block))).collect();
        Self { arguments, by_address, by_block }
    }

    fn inside(&self, top: Option<&Block<'a>>) -> &'m [Argument<'a>] {
        top.and_then(|top| self.by_block.get(&place(top))).map_or(&[], |arguments| arguments)
    }

    /// The last name of `path` wherever that member of `block` is read.
    pub(super) fn of(&self, block: &Block<'a>, path: &[&'a str]) -> Vec<(&'a File, Span)> {
        let mut search = Search { readers: self, path, pending: Vec::new(), found: Vec::new() };
        if let Some(address) = Address::of(block) {
            search.follow_name(address, 0, block.has("for_each"));
            search.look_inside(block);
        }
        #[expect(clippy::mutable_key_type, reason = "an expression hashes by its place")]
        let mut seen = FxHashSet::default();
        while let Some(holder) = search.pending.pop() {
            if seen.insert(holder) {
                search.step(holder);
            }
        }
        search.found
    }
}

impl<'a> Search<'a, '_> {
    fn follow_name(&mut self, address: Address<'a>, depth: usize, is_keyed: bool) {
        let uses = self.readers.by_address.get(&address).into_iter().flatten();
        self.pending.extend(uses.map(|&(expr, argument)| Holder {
            expr,
            argument,
            depth,
            is_keyed,
        }));
    }

    /// `self` and `ignore_changes`.
    fn look_inside(&mut self, block: &Block<'a>) {
        for argument in self.readers.inside(Some(block)) {
            let value = argument.attribute.value();
            let at = |expr| Holder { expr, argument: argument.index, depth: 0, is_keyed: false };
            if let (Role::IgnoredChanges, ExprKind::Tuple(paths)) = (argument.role, value.kind()) {
                for root in paths.iter().map(root_of) {
                    if let Some(name) = root.as_variable().or(root.as_str()) {
                        self.member(at(root), name, root);
                    }
                }
            } else if argument.site.binds("self") {
                self.pending.extend(uses_in(value.descendants(), "self").map(at));
            }
        }
    }

    fn step(&mut self, holder: Holder<'a>) {
        let Holder { expr, is_keyed, .. } = holder;
        let argument = &self.readers.arguments[holder.argument];
        if expr == argument.attribute.value() {
            return self.leave_argument(holder, argument);
        }
        let Some(outer) = expr.parent() else {
            return;
        };
        let same = Holder { expr: outer, ..holder };
        let element = |expr| Holder { expr, is_keyed: false, ..holder };
        match outer.kind() {
            ExprKind::Parens(_) | ExprKind::Wrapped(_) => self.pending.push(same),
            ExprKind::GetAttr { .. } if is_keyed => self.pending.push(element(outer)),
            ExprKind::GetAttr { name, .. } => self.member(same, name, outer),
            ExprKind::Index { base, key, .. } if base == expr => match key.as_str() {
                Some(name) if !is_keyed => self.member(same, name, key),
                _ => self.pending.push(element(outer)),
            },
            ExprKind::Splat { source, each, .. } if source == expr => {
                let item = each.descendants().find(|it| matches!(it.kind(), ExprKind::SplatItem));
                self.pending.extend(item.map(|expr| Holder { expr, ..holder }));
            }
            ExprKind::Splat { .. } if !is_keyed => self.pending.push(same),
            ExprKind::For(looped) | ExprKind::TemplateFor(looped)
                if looped.collection() == expr =>
            {
                let parts = [looped.key(), Some(looped.value()), looped.condition()];
                for part in parts.into_iter().flatten() {
                    self.pending
                        .extend(uses_in(part.descendants(), looped.value_name()).map(element));
                }
            }
            ExprKind::For(looped) if looped.value() == expr && !is_keyed => {
                self.pending.push(Holder { is_keyed: looped.key().is_some(), ..same });
            }
            ExprKind::Conditional { condition, then, otherwise }
                if condition != expr && (is_nothing(then) || is_nothing(otherwise)) =>
            {
                self.pending.push(same);
            }
            ExprKind::Call(call) if call.arguments.get(0) == Some(expr) => self.call(call, same),
            _ => {}
        }
    }

    /// `result` is the call, as if it gave its first argument.
    fn call(&mut self, call: Call<'a>, result: Holder<'a>) {
        let element = Holder { is_keyed: false, ..result };
        // Another argument could bring objects of another type.
        let has_no_others = |from| call.arguments.iter().skip(from).all(is_nothing);
        match call.name {
            "values" | "element" if result.is_keyed == (call.name == "values") => {
                self.pending.push(element);
            }
            "one" | "flatten" | "tolist" | "toset" | "tomap" | "try" | "concat"
            | "coalescelist"
                if has_no_others(1) =>
            {
                self.pending.push(result);
            }
            "lookup" if result.is_keyed && has_no_others(2) => self.pending.push(element),
            "lookup" if !result.is_keyed => {
                if let Some(key) = call.arguments.get(1)
                    && let Some(name) = key.as_str()
                {
                    self.member(result, name, key);
                }
            }
            _ => {}
        }
    }

    /// Follows the whole value of a local or of a `for_each`.
    fn leave_argument(&mut self, holder: Holder<'a>, argument: &Argument<'a>) {
        let name = argument.attribute.name();
        let Some(block) = &argument.site.block else {
            return self.follow_name(Address::Local(name), holder.depth, holder.is_keyed);
        };
        if name != "for_each" {
            return;
        }
        let nested = Nested(block.clone());
        let iterator = if nested.is_dynamic() { nested.iterator() } else { "each" };
        let own = Some(place(block));
        for inner in
            self.readers.inside(argument.site.top()).iter().filter(|it| it.role == Role::Value)
        {
            if binder(&inner.site, iterator).map(place) == own {
                let uses = uses_in(inner.attribute.value().descendants(), iterator);
                let values = uses
                    .filter_map(Expr::next_step)
                    .filter(|step| matches!(step.kind(), ExprKind::GetAttr { name: "value", .. }));
                let at = |expr| Holder { expr, argument: inner.index, is_keyed: false, ..holder };
                self.pending.extend(values.map(at));
            }
        }
    }

    /// `read` reads the member `name`, which `word` ends with.
    fn member(&mut self, read: Holder<'a>, name: &str, word: Expr<'a>) {
        if name != self.path[read.depth] {
            return;
        }
        if read.depth + 1 < self.path.len() {
            self.pending.push(Holder { depth: read.depth + 1, ..read });
        } else {
            self.found.extend(last_word(word.location(), name));
        }
    }
}

/// Where `name` stands last in the text `at`.
pub(super) fn last_word<'a>(at: Location<'a>, name: &str) -> Option<(&'a File, Span)> {
    let start = at.span.start as usize + at.file.text()[at.span].rfind(name)?;
    Some((at.file, Span::new(start, start + name.len())))
}

fn place<'a>(block: &Block<'a>) -> Place<'a> {
    (block.header().file.name(), block.header().span)
}

fn has_references(argument: &Argument) -> bool {
    matches!(argument.role, Role::Value | Role::Dependencies)
}

/// The block whose `for_each` gives `iterator` its meaning at `site`.
fn binder<'s, 'a>(site: &'s Site<'a>, iterator: &str) -> Option<&'s Block<'a>> {
    let mut outward = iter::successors(Some(site), |site| site.outer.as_deref());
    let binding = outward.find(|site| site.bindings.iter().any(|it| it.name() == iterator))?;
    // The content of a `dynamic` block is what binds its iterator.
    binding.outer.as_deref().unwrap_or(binding).block.as_ref()
}

fn is_nothing(expr: Expr) -> bool {
    match expr.kind() {
        ExprKind::Null => true,
        ExprKind::Tuple(items) => items.is_empty(),
        ExprKind::Object(items) => items.is_empty(),
        _ => false,
    }
}

/// Where `name` stands in `expressions` with the meaning that it has around them.
fn uses_in<'a>(
    expressions: impl DoubleEndedIterator<Item = Expr<'a>>,
    name: &str,
) -> impl Iterator<Item = Expr<'a>> {
    references(expressions).filter(move |it| it.root == name).map(terraform::Reference::root_expr)
}
