//! Checks the reader of bindings against the program of the same release.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rlint_sdk::schema::TypeKind;
use schema::store::record::{Body, Content, Field, ValueType};
use schema::{Repeat, Syntax};

use super::annotate::may_be_secret;
use super::cache::Cache;
use super::list::{self, Provider, Release, Source};
use super::merge::{are_alike, into_objects, is_blank};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
enum Effect {
    /// The bindings refuse something that the program takes.
    FalseAlarm,
    /// They take something that it refuses.
    Miss,
}

impl Effect {
    fn of(takes_more: bool) -> Self {
        if takes_more { Self::Miss } else { Self::FalseAlarm }
    }
}

#[derive(Default)]
struct Differences {
    members: usize,
    paths: BTreeMap<(Effect, &'static str), Vec<String>>,
}

/// Fails if the bindings that `line` names, as a line of the list would, can cause a false alarm.
pub(super) fn run(provider: &Provider, line: &str, cache: &Cache) -> Result<()> {
    let listed = list::parse(&format!("{} {}\n{line}", provider.address, provider.licence))?;
    let release = &listed[0].releases[0];
    let bindings = cache.types(provider, release)?;
    let program = Release { version: release.version.clone(), source: Source::Conda, ..*release };
    let program = cache.types(provider, &program)?;

    let mut differences = Differences::default();
    for (key @ (kind, name), real) in &program.bodies {
        match bindings.bodies.get(key) {
            Some(bound) => differences.body(real, bound, name),
            None if *kind == TypeKind::Ephemeral && !bindings.lists_ephemeral => {
                differences.add(Effect::Miss, "type is left out", name);
            }
            None => differences.add(Effect::FalseAlarm, "type is absent", name),
        }
    }
    for (_, name) in bindings.bodies.keys().filter(|key| !program.bodies.contains_key(key)) {
        differences.add(Effect::Miss, "type is extra", name);
    }

    println!("{} types, {} members", program.bodies.len(), differences.members);
    for ((effect, what), paths) in &differences.paths {
        let examples = paths[..paths.len().min(3)].join(", ");
        println!("{effect:?}: {what}: {}, such as {examples}", paths.len());
    }
    let is_safe = differences.paths.keys().all(|(effect, _)| *effect == Effect::Miss);
    ensure!(is_safe, "the bindings refuse something that the program takes");
    Ok(())
}

impl Differences {
    fn add(&mut self, effect: Effect, what: &'static str, path: &str) {
        self.paths.entry((effect, what)).or_default().push(path.into());
    }

    /// Notes a difference in how much something takes, where more is greater.
    fn leniency<T: Ord + Copy>(&mut self, real: T, bound: T, what: &'static str, path: &str) {
        if bound != real {
            self.add(Effect::of(bound > real), what, path);
        }
    }

    fn body(&mut self, real: &Body, bound: &Body, path: &str) {
        if is_blank(bound) {
            return self.add(Effect::Miss, "content is left out", path);
        }
        for (name, field) in &real.fields {
            self.members += 1;
            let path = format!("{path}.{name}");
            if field.sensitive && !may_be_secret(name, field) {
                self.add(Effect::Miss, "secret is not known by its name", &path);
            }
            match bound.fields.get(name) {
                Some(bound) => self.field(field, bound, &path),
                None => self.add(Effect::FalseAlarm, "member is absent", &path),
            }
        }
        for name in bound.fields.keys().filter(|name| !real.fields.contains_key(*name)) {
            self.add(Effect::Miss, "member is extra", &format!("{path}.{name}"));
        }
    }

    fn field(&mut self, real: &Field, bound: &Field, path: &str) {
        let most = |field: &Field| field.most.unwrap_or(usize::MAX);
        self.leniency(bound.least, real.least, "required", path);
        self.leniency(most(real), most(bound), "most blocks", path);
        self.leniency(!real.read_only, !bound.read_only, "read-only", path);
        if real.syntax != bound.syntax && !bound.read_only {
            self.add(Effect::of(bound.syntax == Syntax::Either), "block or argument", path);
        }
        match (&real.content, &bound.content) {
            (Content::Value(real), Content::Value(bound)) if are_alike(real, bound) => {}
            (_, Content::Unknown | Content::Value(ValueType::Any)) => {
                self.add(Effect::Miss, "type", path);
            }
            (content, Content::Objects(repeat, inner)) => match into_objects(content.clone()) {
                Some((real_repeat, mut body)) => {
                    if let Content::Value(_) = content {
                        // Whether an object's fields can be set is up to the attribute.
                        body.fields.values_mut().for_each(|it| it.read_only = real.read_only);
                    }
                    if real_repeat != *repeat && !is_blank(inner) {
                        self.add(Effect::of(*repeat == Repeat::Once), "nesting", path);
                    }
                    self.body(&body, inner, path);
                }
                None => self.add(Effect::FalseAlarm, "type", path),
            },
            _ => self.add(Effect::FalseAlarm, "type", path),
        }
    }
}
