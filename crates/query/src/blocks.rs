//! Copies the parts of a block that a guest asks for.

use diagnostic::secrets::is_withheld_from_plugins;
use hcl::{Expr, ExprKind, Location};
use rlint_sdk::{self as sdk, Range, Select};
use rustc_hash::FxHashMap;
use terraform::Block;
use terraform::eval::Evaluator;

use crate::files::Files;
use crate::values;

/// What is wanted at the end of a path.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Evaluated,
    Written,
    Block,
}

/// What a guest has been shown.
#[derive(Default)]
pub(crate) struct Shown<'a> {
    pub files: Files<'a>,
    /// The values and list elements, by which a finding is traced to a module's caller.
    pub expressions: FxHashMap<Range, Expr<'a>>,
    pub weight: usize,
}

/// Copies from one top-level block.
pub(crate) struct Copier<'s, 'a> {
    pub shown: &'s mut Shown<'a>,
    pub top: &'s Block<'a>,
    pub expand: bool,
}

impl<'a> Copier<'_, 'a> {
    /// One instance of the block, whose values `scope` gives.
    pub(crate) fn copy(&mut self, select: &Select, scope: &Evaluator<'a>) -> sdk::Block {
        let lists = [
            (&select.attributes, Want::Evaluated),
            (&select.written, Want::Written),
            (&select.blocks, Want::Block),
        ];
        let paths: Vec<_> = (lists.into_iter())
            .flat_map(|(paths, want)| paths.iter().map(move |path| (path.as_str(), want)))
            .collect();
        let top = self.top;
        let mut copy = self.body(top, &paths, scope);
        self.name(&mut copy, top.kind(), top, true);
        if matches!(top.kind(), "resource" | "data" | "ephemeral" | "action") {
            copy.provider = top.provider().as_ref().map(ToString::to_string).unwrap_or_default();
        }
        copy
    }

    fn name(&mut self, copy: &mut sdk::Block, keyword: &str, header: &Block<'a>, has_labels: bool) {
        let written = header.written();
        copy.keyword = keyword.into();
        copy.header = self.range(written.header());
        copy.keyword_range = self.range(written.file().at(written.kind_span()));
        if has_labels {
            copy.labels = written.labels().map(|label| label.text.into()).collect();
        }
    }

    fn body(
        &mut self,
        block: &Block<'a>,
        paths: &[(&str, Want)],
        scope: &Evaluator<'a>,
    ) -> sdk::Block {
        let mut copy = sdk::Block::default();
        let mut nested_kinds = Vec::new();
        let escapes: Vec<_> = block.escapes().collect();
        let holders = || std::iter::once(block).chain(&escapes);
        for &(path, want) in paths {
            let (name, _) = path.split_once('.').unwrap_or((path, ""));
            if name != path || want == Want::Block {
                if !nested_kinds.contains(&name) {
                    nested_kinds.push(name);
                }
            } else if let Some(attribute) = holders().find_map(|holder| holder.attribute(name))
                && copy.attribute(name).is_none()
            {
                copy.attributes.push(self.attribute(attribute, want, scope));
            }
        }
        for kind in nested_kinds {
            let inner: Vec<_> = (paths.iter())
                .filter_map(|&(path, want)| {
                    Some((path.strip_prefix(kind)?.strip_prefix('.')?, want))
                })
                .collect();
            for holder in holders() {
                self.add_nested(&mut copy, holder, kind, &inner, scope);
            }
        }
        copy
    }

    /// A generated block has the header of its `dynamic` block.
    fn add_nested(
        &mut self,
        copy: &mut sdk::Block,
        parent: &Block<'a>,
        kind: &str,
        paths: &[(&str, Want)],
        scope: &Evaluator<'a>,
    ) {
        let earlier = copy.blocks.len();
        // Some providers take `ingress = […]` for `ingress { … }`.
        let mut is_open = parent.has(kind) && parent.blocks_named(kind).next().is_none();
        for nested in parent.nested_named(kind) {
            let expanded = if self.expand {
                scope.expand(&nested)
            } else {
                scope.expand_any(&nested).map(|(content, scope)| (content, vec![scope]))
            };
            let Some((content, scopes)) = expanded else {
                is_open = true;
                continue;
            };
            for scope in &scopes {
                let mut block = self.body(&content, paths, scope);
                self.name(&mut block, kind, &nested.0, !nested.is_dynamic());
                copy.blocks.push(block);
            }
        }
        copy.blocks[earlier..].sort_by_key(|block| block.header);
        if is_open {
            copy.unknown_blocks.push(kind.into());
        }
    }

    fn attribute(
        &mut self,
        attribute: hcl::Attribute<'a>,
        want: Want,
        scope: &Evaluator<'a>,
    ) -> sdk::Attribute {
        let expr = attribute.value();
        let mut copy = sdk::Attribute::default();
        copy.name = attribute.name().into();
        copy.name_range = self.range(attribute.file().at(attribute.name_span()));
        copy.value_range = self.expression(expr);
        if let ExprKind::Tuple(items) = expr.without_parens().kind() {
            copy.element_ranges = items.iter().map(|item| self.expression(item)).collect();
        }
        copy.value = match want {
            Want::Written => values::written(expr),
            _ => values::evaluated(&scope.value(expr), &mut self.shown.weight),
        };
        if is_withheld_from_plugins(self.top, attribute.name()) && !copy.value.is_null() {
            copy.value = sdk::Value::Sensitive;
        }
        copy
    }

    fn expression(&mut self, expr: Expr<'a>) -> Range {
        let range = self.range(expr.location());
        self.shown.expressions.insert(range, expr);
        range
    }

    fn range(&mut self, location: Location<'a>) -> Range {
        self.shown.files.range(location)
    }
}
