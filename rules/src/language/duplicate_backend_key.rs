use std::collections::BTreeSet;

use diagnostic::Claim;
use files::RelativePath;
use hcl::Location;
use rustc_hash::FxHashMap;
use terraform::Module;
use terraform::eval::constant;
use terraform::value::Value;
use terragrunt::{Origin, Unit};

use crate::prelude::*;

rule! {
    /// Finds modules and Terragrunt units of one run that keep their state in the same place.
    ///
    /// Each would destroy what the other created. Two states are the same if these settings are
    /// equal:
    ///
    /// | Backend | Settings |
    /// |---|---|
    /// | `s3` | `bucket`, `key`, and if set `workspace_key_prefix` and the endpoint |
    /// | `gcs` | `bucket`, `prefix` |
    /// | `azurerm` | `storage_account_name`, `container_name`, `key` |
    /// | `consul` | `address`, `path` |
    ///
    /// rlint does not compare a setting that is unknown, is left to `-backend-config`, or contains
    /// `$`, `<` or `{{`. It takes a bucket name with capital letters for a placeholder, and skips
    /// that too. A unit's `remote_state` overrides its module's backend.
    ///
    /// ```hcl,bad
    /// # file: root.hcl
    /// remote_state {
    ///   backend = "gcs"
    ///   config  = { bucket = "state", prefix = "live" }
    /// }
    /// # file: app/terragrunt.hcl
    /// include "root" { path = find_in_parent_folders("root.hcl") }
    /// # file: db/terragrunt.hcl
    /// include "root" { path = find_in_parent_folders("root.hcl") }
    /// ```
    ///
    /// ```hcl,good
    /// # file: root.hcl
    /// remote_state {
    ///   backend = "gcs"
    ///   config  = { bucket = "state", prefix = path_relative_to_include() }
    /// }
    /// # file: app/terragrunt.hcl
    /// include "root" { path = find_in_parent_folders("root.hcl") }
    /// # file: db/terragrunt.hcl
    /// include "root" { path = find_in_parent_folders("root.hcl") }
    /// ```
    name: "terraform_duplicate_backend_key",
    severity: Warning,
    preset: Strict,
    needs: {
        phase: Phase::AcrossModules(compare),
        view: View::Completed,
        inputs: Inputs::Outside,
        reads_units: true,
    },
}

/// A message names at most this many modules.
const MOST_NAMED: usize = 6;

fn check(ctx: &mut Context) {
    let state = match ctx.subject.unit {
        Some(unit) => of_unit(unit),
        // What could not be read may override the backend.
        None if ctx.subject.is_run_by_unit || ctx.module.is_broken() => None,
        None => of_module(ctx.module),
    };
    if let Some(State { name, identity, at }) = state {
        ctx.claim(identity, at, format!("share the state `{name}`"))
            .help(Some("give each its own"));
    }
}

/// Puts the modules that share a state in front of each message.
fn compare(claims: &mut [&mut Claim]) {
    let mut owners = FxHashMap::<_, BTreeSet<_>>::default();
    for claim in &*claims {
        owners.entry(claim.key.clone()).or_default().insert(claim.module.clone());
    }
    // Many units may take their claim from one line.
    let mut reported = BTreeSet::new();
    for claim in claims {
        let folders = &owners[&claim.key];
        claim.diagnostic.take_if(|it| folders.len() < 2 || !reported.insert(it.location.clone()));
        if let Some(diagnostic) = &mut claim.diagnostic {
            diagnostic.message = format!("{} {}", list(folders), diagnostic.message).into();
        }
    }
}

fn list(folders: &BTreeSet<RelativePath>) -> String {
    let names = folders.iter().take(MOST_NAMED);
    let mut names: Vec<_> = names.map(|it| files::folder_in_words(it)).collect();
    let last = match folders.len() - names.len() {
        0 => names.pop().unwrap_or_default(),
        others => format!("{others} more"),
    };
    format!("{} and {last}", names.join(", "))
}

struct State<'a> {
    /// For people.
    name: String,
    identity: String,
    at: Location<'a>,
}

/// The settings that say where a backend's state is. The last is the key.
fn address(backend: &str) -> Option<&'static [&'static str]> {
    Some(match backend {
        "s3" => &["bucket", "key"],
        "gcs" => &["bucket", "prefix"],
        "azurerm" => &["storage_account_name", "container_name", "key"],
        "consul" => &["address", "path"],
        _ => return None,
    })
}

fn state<'a>(
    backend: &str,
    setting: impl Fn(&str) -> Option<Value>,
    place: impl FnOnce(&str) -> Option<Location<'a>>,
) -> Option<State<'a>> {
    let text = |value: Value| {
        let text = value.as_public_str()?;
        let is_gap = text.is_empty() || text.contains(['$', '<']) || text.contains("{{");
        (!is_gap).then(|| text.to_owned())
    };
    let optional = |value: Option<Value>| match value.filter(|it| !it.is_null()) {
        Some(value) => text(value),
        None => Some(String::new()),
    };
    let names = address(backend)?;
    let parts = names.iter().map(|name| text(setting(name)?));
    let parts: Vec<_> = parts.collect::<Option<_>>()?;
    // A name such as `YOUR_BUCKET` is a gap too, since storage is named in lower case.
    if backend != "consul" && parts[0].contains(char::is_uppercase) {
        return None;
    }
    let endpoint = match setting("endpoints").filter(|it| !it.is_null()) {
        Some(endpoints) => endpoints.as_entries()?.get("s3").cloned(),
        None => None,
    };
    let endpoint = optional(endpoint.or_else(|| setting("endpoint")))?;
    let workspaces = optional(setting("workspace_key_prefix"))?;
    Some(State {
        // An address may hold a password.
        name: parts[usize::from(backend == "consul")..].join("/"),
        identity: format!("{:?}", (backend, parts, endpoint, workspaces)),
        at: place(names.last()?)?,
    })
}

fn of_module(module: &Module) -> Option<State<'_>> {
    let backend = module.settings().backend?;
    let written = |name: &str| Some(backend.body().attribute(name)?.value());
    // OpenTofu may write the endpoints as a block.
    if backend.body().blocks().any(|it| it.kind() == "endpoints") {
        return None;
    }
    state(
        backend.label(0)?,
        |name| Some(constant(written(name)?).unwrap_or(Value::UNKNOWN)),
        |key| Some(written(key)?.location()),
    )
}

/// Kept with the file, which every unit of a repository may include.
struct OverridesBackend(bool);

impl OverridesBackend {
    fn of(file: &hcl::File) -> Self {
        Self(file.expressions().filter_map(Expr::as_str).any(|it| it.contains("-backend-config")))
    }
}

fn of_unit<'a>(unit: &'a Unit) -> Option<State<'a>> {
    let is_overridden = unit.merged().any(|it| it.file().derived(OverridesBackend::of).0);
    if is_overridden || unit.is_template() || unit.sets("remote_state") || unit.is_skipped() {
        return None;
    }
    let Some((scope, remote_state)) = unit.blocks("remote_state").next() else {
        return if unit.own().is_partial() { None } else { of_module_of(unit) };
    };
    let config = remote_state.body().attribute("config")?.value();
    let settings = scope.value(config);
    if !settings.marks().is_empty() {
        return None;
    }
    let settings = settings.as_entries()?;
    let written_key = |key: &str| match config.kind() {
        ExprKind::Object(items) => items.get(key),
        _ => None,
    };
    state(
        scope.setting(remote_state, "backend")?.as_str()?,
        |name| settings.get(name).cloned(),
        |key| Some(written_key(key).unwrap_or(config).location()),
    )
}

fn of_module_of<'a>(unit: &'a Unit) -> Option<State<'a>> {
    let module = unit.module()?;
    let state = of_module(module)?;
    if !module.is_generated(state.at.file) {
        return (!module.is_broken()).then_some(state);
    }
    let name = std::path::Path::new(state.at.file.name()).file_name()?;
    let generated = unit.generation().files.iter().find(|it| *it.name == *name)?;
    let at = match &generated.origin {
        Origin::Text(file, span) => file.at(*span),
        Origin::Copy(file) => file.at(state.at.span),
    };
    Some(State { at, ..state })
}
