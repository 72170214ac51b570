//! Finds an argument that takes one kind of identifier and is given another.
//!
//! A kind is a thing and a form, such as `iam_role:arn`. A thing of `*` is one that is not told, and
//! a form of `*` is any.

use std::cell::LazyCell;

use rlint_sdk::Query;
use rlint_sdk::plan::{Data, Origin, Plan, Value};

use super::Tables;
use super::root::{Root, Wanted};
use crate::memo::{Memo, remembered};
use crate::table::{Table, entries};

pub const ABOUT: &str = "Finds an argument that takes one kind of identifier and gets another, such as an ID for a name.

A value is judged by the attribute that it was read from, through locals, variables, outputs and lists. \
Text that is written out, and a string that is built around a value, are not judged. Two resources may \
share a name, so another resource's name is reported only if the root's resources of the right type \
all have other names.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    pub thing: &'static str,
    pub form: &'static str,
}

impl Kind {
    fn parse(text: &'static str) -> Self {
        let (thing, form) = text.split_once(':').unwrap_or((text, "*"));
        Self { thing, form }
    }

    /// What the attribute is, if the table of identifiers says.
    pub fn of(origin: &Origin, identifiers: Table) -> Option<Self> {
        let any_type = format!("{}_*", origin.type_name.split('_').next()?);
        let rows = [&origin.type_name, &any_type].map(|it| identifiers.rows_of(it));
        let mut rows = rows.into_iter().flatten();
        rows.find(|[attribute, _]| *attribute == origin.attribute)
            .map(|[_, kind]| Self::parse(kind))
    }

    fn may_be(self, other: Self) -> bool {
        let fits = |own, others| own == others || own == "*" || others == "*";
        fits(self.thing, other.thing) && fits(self.form, other.form)
    }

    fn describe(self) -> String {
        let form = match self.form {
            "*" => return format!("a reference to the {}", self.thing.replace('_', " ")),
            "id" | "arn" | "url" => self.form.to_uppercase(),
            form => form.replace('_', " "),
        };
        match self.thing {
            "*" => format!("its {form}"),
            thing => format!("the {}'s {form}", thing.replace('_', " ")),
        }
    }
}

pub(super) fn want(tables: &Tables, type_name: &str, wanted: &mut Wanted) {
    for [paths] in tables.references.rows_of(type_name) {
        wanted.add(type_name, entries(paths));
    }
}

pub fn check(plan: &mut Plan, tables: &'static Tables) {
    let root = Root::of(plan, tables);
    for (type_name, instances) in &root.by_type {
        for [paths, kinds] in tables.references.rows_of(type_name) {
            let accepted = LazyCell::new(|| Vec::from_iter(entries(kinds).map(Kind::parse)));
            let arguments = entries(paths)
                .flat_map(|path| instances.iter().flat_map(move |it| it.body.arguments_at(path)));
            for argument in arguments {
                let values = match &argument.value.data {
                    Data::Elements(any) => std::slice::from_ref(&**any),
                    _ => argument.value.items(),
                };
                let mut wrong =
                    values.iter().filter_map(|value| mismatch(value, &accepted, tables));
                let Some((origin, given, _)) = wrong.find(|&(_, given, value)| {
                    !may_share_a_name(plan, tables, value, given, &accepted)
                }) else {
                    continue;
                };
                let message = format!(
                    "`{}` takes {}, and {}.{} is {}",
                    argument.name,
                    accepted[0].describe(),
                    origin.instance,
                    origin.attribute,
                    given.describe()
                );
                plan.report(argument.place, message);
            }
        }
    }
}

fn mismatch<'v>(
    value: &'v Value,
    accepted: &[Kind],
    tables: &'static Tables,
) -> Option<(&'v Origin, Kind, &'v Value)> {
    let is_accepted = |given: Kind| accepted.iter().any(|kind| kind.may_be(given));
    let mut wrong = None;
    for origin in &value.origins {
        // An argument that takes the right kind is reported itself if it was given another.
        let (given, taken) = kinds_of(origin, tables);
        if given.into_iter().chain(entries(taken).map(Kind::parse)).any(is_accepted) {
            return None;
        }
        let only = (!taken.is_empty() && !taken.contains(',')).then(|| Kind::parse(taken));
        wrong = wrong.or(given.or(only).map(|kind| (origin, kind, value)));
    }
    wrong
}

/// What an attribute is, and the kinds that it takes if it is an argument too.
fn kinds_of(origin: &Origin, tables: &'static Tables) -> (Option<Kind>, &'static str) {
    thread_local!(static KINDS: Memo<(Option<Kind>, &'static str)> = Memo::default());
    remembered(&KINDS, tables, &[&origin.type_name, ".", &origin.attribute].concat(), || {
        let mut rows = tables.references.rows_of(&origin.type_name);
        let taken = rows.find(|[paths, _]| entries(paths).any(|path| path == origin.attribute));
        (Kind::of(origin, tables.identifiers), taken.map_or("", |[_, kinds]| kinds))
    })
}

/// Whether one thing's name may well be that of the thing that is wanted.
fn may_share_a_name(
    plan: &mut Plan,
    tables: &Tables,
    value: &Value,
    given: Kind,
    accepted: &[Kind],
) -> bool {
    let any_name = Kind { thing: "*", form: "name" };
    let Some(wanted) = accepted.iter().find(|kind| kind.may_be(any_name) && given.may_be(any_name))
    else {
        return false;
    };
    let Some(name) = value.as_str() else { return true };
    let names = plan.shared(|plan| Names::ask(plan, tables));
    let mut names = names.0.iter().filter(|(thing, _)| *thing == wanted.thing).peekable();
    names.peek().is_none() || names.any(|(_, other)| other.as_deref().is_none_or(|it| it == name))
}

/// The thing and the name, if it is known, of each instance that has one.
struct Names(Vec<(&'static str, Option<String>)>);

impl Names {
    fn ask(plan: &mut Plan, tables: &Tables) -> Self {
        let name_of = |type_name: &str| {
            let rows = tables.identifiers.rows_of(type_name);
            let mut rows = rows.map(|[attribute, kind]| (attribute, Kind::parse(kind)));
            rows.find(|(attribute, kind)| kind.form == "name" && *attribute != "id")
        };
        let query = |type_name| Some(Query::resource(type_name).attribute(name_of(type_name)?.0));
        let queries = plan.types("resource").filter_map(query).collect();
        let names = plan.instances(queries).into_iter().filter_map(|instance| {
            let (attribute, kind) = name_of(&instance.type_name)?;
            Some((kind.thing, instance.body.text(attribute).map(String::from)))
        });
        Self(names.collect())
    }
}
