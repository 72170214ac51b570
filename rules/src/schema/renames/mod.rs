//! The fix for a member that has only changed its name.

mod readers;

use diagnostic::{Fix, Safety};
use hcl::{Edit, File, Span};
use rustc_hash::FxHashSet;
use schema::Name;
use terraform::{Block, Nested};

use self::readers::Readers;
use super::names;
use super::objects::Object;
use super::versions::Versions;
use crate::context::Context;
use crate::mistakes::{Mistake, Renaming};

/// For a mistake with the member of `object` at `path`, if that was renamed. `holder` is the block
/// that sets it, unless the mistake is in a read.
pub(super) fn renaming<'a>(
    object: &Object<'a>,
    path: &[&'a str],
    holder: Option<&Block<'a>>,
) -> Option<Box<Renaming<'a>>> {
    let new = names::new_name(object.target, object.member(path))?;
    let edits = match holder {
        Some(holder) => rename_in(holder, path.last()?, new)?,
        None => Vec::new(),
    };
    let Object { block, name, .. } = *object;
    Some(Box::new(Renaming { block, owner: name, path: path.to_vec(), new, edits }))
}

/// `None` if the block sets both names, so that a person must choose.
fn rename_in<'a>(holder: &Block<'a>, old: &str, new: &str) -> Option<Vec<(&'a File, Edit)>> {
    if holder.has(new) || holder.nested_named(new).next().is_some() {
        return None;
    }
    let mut edits = Vec::new();
    for body in holder.layers().map(hcl::Block::body) {
        let file = body.file();
        edits.extend(body.attribute(old).map(|it| (file, Edit::replace(it.name_span(), new))));
        for nested in body.blocks().map(|it| Nested(it.into())).filter(|it| it.kind() == old) {
            let span = nested.kind_location().span;
            let quote = if file.text()[span].starts_with('"') { "\"" } else { "" };
            edits.push((file, Edit::replace(span, format!("{quote}{new}{quote}"))));
            if nested.is_dynamic() && !nested.0.has("iterator") {
                // Its content goes on using the old name.
                let start = nested.0.attribute("for_each")?.span().start;
                let line = file.text()[..start as usize].rsplit('\n').next()?;
                if !line.trim().is_empty() {
                    return None;
                }
                edits.push((file, Edit::insert(start, format!("iterator = {old}\n{line}"))));
            }
        }
    }
    Some(edits)
}

/// Gives a fix to each mistake whose renaming suits every version that the module gets.
pub(super) fn attach_fixes<'a>(
    mistakes: &mut [Mistake<'a>],
    ctx: &Context<'a>,
    versions: &Versions<'a>,
) {
    if mistakes.iter().all(|mistake| mistake.renaming.is_none()) {
        return;
    }
    let model = ctx.model();
    let readers = Readers::new(model.arguments());
    let mut followed = FxHashSet::default();
    for mistake in mistakes {
        let Some(renaming) = mistake.renaming.take() else {
            continue;
        };
        let Renaming { block, owner, path, new, mut edits } = *renaming;
        let name = Name { path: &path, ..owner };
        let suits_all = (versions.beside(mistake.target))
            .is_some_and(|all| all.iter().all(|&target| names::has_sibling(target, name, new)));
        if !suits_all {
            continue;
        }
        let rename = |(file, span): (_, Span)| (file, Edit::replace(span, new));
        // One fix for a member has all its reads. Any number of them may be mistakes themselves.
        if followed.insert((std::ptr::from_ref(block), path.clone())) || !edits.is_empty() {
            edits.extend(readers.of(block, &path).into_iter().map(rename));
        } else {
            let old = path.last().copied().unwrap_or_default();
            edits.extend(readers::last_word(mistake.at, old).map(rename));
        }
        if edits.iter().any(|(file, _)| file.is_json() || ctx.module.is_generated(file)) {
            continue;
        }
        let mut followers: Vec<_> =
            edits.into_iter().map(|(file, edit)| (file.name().into(), edit)).collect();
        followers.sort_unstable();
        followers.dedup();
        if !followers.is_empty() {
            mistake.fix = Some(Box::new(Fix { followers, ..Fix::new(Safety::Unsafe, Vec::new()) }));
        }
    }
}
