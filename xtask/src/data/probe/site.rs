//! Lists the arguments to probe.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::form::{Form, Scalar};
use crate::data::schema::TypeName;

/// Types with more blocks than this (WAF, QuickSight, Lex) repeat a few blocks thousands of
/// times. Among them, blocks of one name and shape are probed once.
const REPETITIVE_SIZE: usize = 500;

/// Junk in these blocks makes the provider panic.
const FRAGILE: [(&str, &str); 2] = [
    ("aws_dynamodb_global_secondary_index", "key_schema"),
    ("aws_dynamodb_table", "global_secondary_index"),
];

/// An argument of a type.
pub(super) struct Site<'a> {
    pub type_name: TypeName<'a>,
    pub root: &'a Form,
    pub path: Vec<&'a str>,
    pub scalar: Scalar,
    /// Its place among the arguments of its block.
    pub position: usize,
    /// Whether its type is so large that each validation of it is slow.
    pub is_repetitive: bool,
    /// The other blocks that it stands for.
    twins: Vec<(TypeName<'a>, Vec<&'a str>)>,
}

impl<'a> Site<'a> {
    pub(super) fn name(&self) -> &'a str {
        self.path[self.path.len() - 1]
    }

    pub(super) fn block(&self) -> &[&'a str] {
        &self.path[..self.path.len() - 1]
    }

    /// Each type and dotted path where what is learnt here holds.
    pub(super) fn places(&self) -> impl Iterator<Item = (TypeName<'a>, String)> {
        let twins = self
            .twins
            .iter()
            .map(|(type_name, block)| (*type_name, format!("{}.{}", block.join("."), self.name())));
        twins.chain([(self.type_name, self.path.join("."))])
    }
}

pub(super) fn sites<'a>(forms: &'a [(TypeName<'a>, Form)]) -> Vec<Site<'a>> {
    let mut sites = Vec::<Site>::new();
    let mut probed = HashMap::<(&str, &Form), Range<usize>>::new();
    for &(type_name, ref root) in forms {
        let is_repetitive = root.size() > REPETITIVE_SIZE;
        let mut blocks = VecDeque::from([(Vec::new(), root)]);
        while let Some((block, form)) = blocks.pop_front() {
            let path_to = |name: &'a str| [&block[..], &[name]].concat();
            for (name, child) in &form.children {
                if name != "timeouts" && !FRAGILE.contains(&(type_name.name, name)) {
                    blocks.push_back((path_to(name), child));
                }
            }
            let shape = if is_repetitive { block.last().map(|&name| (name, form)) } else { None };
            if let Some(earlier) = shape.and_then(|shape| probed.get(&shape)) {
                for site in &mut sites[earlier.clone()] {
                    site.twins.push((type_name, block.clone()));
                }
                continue;
            }
            let start = sites.len();
            for (position, (name, argument)) in form.arguments.iter().enumerate() {
                let path = path_to(name);
                // The SDK adds `id` to every type, and refuses any value for it.
                if argument.may_be_limited() && path != ["id"] {
                    sites.push(Site {
                        type_name,
                        root,
                        path,
                        scalar: argument.scalar,
                        position,
                        is_repetitive,
                        twins: Vec::new(),
                    });
                }
            }
            probed.extend(shape.map(|shape| (shape, start..sites.len())));
        }
    }
    sites
}
