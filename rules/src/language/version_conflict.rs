use std::collections::{BTreeMap, BTreeSet};

use files::join;
use hcl::{File, Location};
use terraform::eval::Evaluator;
use terraform::version::{Constraints, Version};
use terraform::{Dialect, LOCK_FILE, Module};

use crate::prelude::*;

rule! {
    /// Finds version constraints that no release meets.
    ///
    /// `terraform init` needs one version of Terraform, and one of each provider, that suits a module
    /// and all the local modules beneath it. In a root module it also refuses a lock file whose version
    /// the constraints no longer allow, until `init -upgrade` is run.
    ///
    /// ```hcl,bad
    /// terraform { required_version = "~> 1.5.0" }
    /// module "network" { source = "./network" }
    ///
    /// # file: network/main.tf
    /// terraform { required_version = ">= 1.9" }
    /// ```
    ///
    /// ```hcl,good
    /// terraform { required_version = "~> 1.10.0" }
    /// module "network" { source = "./network" }
    ///
    /// # file: network/main.tf
    /// terraform { required_version = ">= 1.9" }
    /// ```
    name: "terraform_version_conflict",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed, inputs: Inputs::Outside },
}

/// The texts of constraints, by the name of the tool or the address of the provider.
type Demands<'a> = BTreeMap<String, BTreeSet<&'a str>>;

fn check(ctx: &mut Context) {
    let module = ctx.module;
    // What could not be read may override a constraint.
    if module.is_broken() {
        return;
    }
    let mut all = Accepted { demands: Demands::new(), locked: locked_versions(ctx) };
    for (subject, at) in own_constraints(module) {
        let texts = at.as_str().into_iter().collect();
        all.add(ctx, subject, &texts, at.location(), "this constraint");
    }
    for call in module.blocks(Kind::Module) {
        let mut beneath = Demands::new();
        if let Some(callee) = ctx.whole_callee(call) {
            add_demands(&callee, &mut beneath, &mut BTreeSet::new());
        }
        // A module that contradicts itself has its own finding.
        for (subject, texts) in beneath.into_iter().filter(|(_, texts)| can_be_met(texts)) {
            all.add(ctx, subject, &texts, call.header(), &format!("module `{}`", call.name()));
        }
    }
}

/// The constraints so far that go together.
struct Accepted<'a> {
    demands: Demands<'a>,
    locked: BTreeMap<String, (Version, String)>,
}

impl<'a> Accepted<'a> {
    fn add(
        &mut self,
        ctx: &mut Context<'a>,
        subject: String,
        texts: &BTreeSet<&'a str>,
        at: Location<'a>,
        origin: &str,
    ) {
        let earlier = self.demands.entry(subject.clone()).or_default();
        if texts.is_subset(earlier) {
            return;
        }
        let both = earlier.union(texts).copied().collect();
        if !can_be_met(&both) {
            let message = if can_be_met(texts) {
                let (wanted, others) = (list(texts), list(earlier));
                format!("{origin} needs {subject} {wanted}, but others need {others}")
            } else {
                format!("no version of {subject} meets {}", list(texts))
            };
            ctx.report(at, message).anchored(Anchor::Module).naming(subject);
            return;
        }
        *earlier = both;
        if let Some((version, text)) = self.locked.get(&subject)
            && !parse(texts).allows(version)
        {
            let wanted = list(texts);
            ctx.report(
                at,
                format!("{origin} needs {subject} {wanted}, but {LOCK_FILE} has {text}"),
            )
            .anchored(Anchor::Module)
            .naming(&subject)
            .help(Some("run `terraform init -upgrade`"));
            self.locked.remove(&subject);
        }
    }
}

fn list(texts: &BTreeSet<&str>) -> String {
    format!("`{}`", Vec::from_iter(texts.iter().copied()).join("` and `"))
}

fn own_constraints(module: &Module) -> Vec<(String, Expr<'_>)> {
    let settings = module.settings();
    let of_tools = settings.required_versions.iter().map(|required| {
        let is_terraform = Dialect::of_file(required.file().name()) == Dialect::Terraform;
        ((if is_terraform { "Terraform" } else { "OpenTofu" }).to_owned(), required.value())
    });
    let entries =
        settings.required_providers.iter().filter_map(|entry| match entry.value().kind() {
            ExprKind::Object(items) => Some((entry.name(), items.get("version")?)),
            _ => Some((entry.name(), entry.value())),
        });
    let blocks = (module.blocks(Kind::Provider).iter())
        .filter_map(|provider| Some((provider.name(), provider.attribute("version")?.value())));
    let of_providers = (entries.chain(blocks))
        .filter_map(|(name, version)| Some((schema::address(module, name)?, version)));
    of_tools.chain(of_providers).collect()
}

fn add_demands<'a>(
    scope: &Evaluator<'a>,
    demands: &mut Demands<'a>,
    seen: &mut BTreeSet<&'a std::path::Path>,
) {
    let module = scope.module();
    if module.is_broken() || !seen.insert(module.folder()) {
        return;
    }
    for (subject, constraint) in own_constraints(module) {
        demands.entry(subject).or_default().extend(constraint.as_str());
    }
    for callee in module.blocks(Kind::Module).iter().filter_map(|call| scope.any_called_by(call)) {
        add_demands(&callee, demands, seen);
    }
}

/// Without what is malformed, or names a prerelease, whose rules differ between the tools.
fn parse(texts: &BTreeSet<&str>) -> Constraints {
    let all = texts.iter().filter_map(|text| Constraints::parse(text)).flat_map(|parsed| parsed.0);
    Constraints(all.filter(|constraint| constraint.version.prerelease.is_none()).collect())
}

/// The lowest version that meets them all is zero, one that they name, or the next after such a one.
fn can_be_met(texts: &BTreeSet<&str>) -> bool {
    /// Each is compared with all the others.
    const MOST_CONSTRAINTS: usize = 200;
    let constraints = parse(texts);
    let mut candidates = constraints.0.iter().flat_map(|constraint| {
        let number = |at: usize| constraint.version.numbers.get(at).copied().unwrap_or(0);
        let next = Version::new([number(0), number(1), number(2).saturating_add(1)]);
        [constraint.version.clone(), next]
    });
    constraints.0.len() > MOST_CONSTRAINTS
        || constraints.allows(&Version::new([0]))
        || candidates.any(|version| constraints.allows(&version))
}

/// Each with its text, by provider. Terraform reads no lock file of a called module.
fn locked_versions(ctx: &Context) -> BTreeMap<String, (Version, String)> {
    let module = ctx.module;
    let is_root = module.settings().backend.is_some()
        || module.blocks(Kind::Provider).iter().any(Block::configures);
    let has_lock = module.other_names().iter().any(|name| name == LOCK_FILE);
    if !is_root || !has_lock || ctx.subject.is_run_by_unit {
        return BTreeMap::new();
    }
    let bytes = ctx.subject.sources.bytes(&join(module.folder(), LOCK_FILE)).unwrap_or_default();
    let file = File::parse_bytes(LOCK_FILE, bytes);
    let entries = file.body().blocks_named("provider").filter_map(|entry| {
        let text = entry.body().attribute("version")?.value().as_str()?;
        let version = Version::parse(text).filter(|version| version.prerelease.is_none())?;
        Some((schema::normal_address(entry.label(0)?), (version, text.to_owned())))
    });
    entries.collect()
}
