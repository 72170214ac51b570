use rlint_sdk::{Block, CloudLookup, Context, Query, Rule, Severity, Value};

use crate::services::{Need, Place};

pub(super) const RULE: Rule = Rule::new("google_disabled_api", Severity::Error, check)
    .about("Finds resources whose API is not enabled in the project, nor by the configuration.")
    .on(&["resource.google_*"])
    .finds_omissions()
    .deep();

const IN_RESOURCE_PROJECT: &str = "ListEnabledServices";
const IN_QUOTA_PROJECT: &str = "ListEnabledServicesOfQuotaProject";

/// What a resource's arguments say about the object that it belongs to.
enum Parent {
    InProject(String),
    /// It may be in any project.
    Unknown,
    /// There is none, or only its short name.
    Local,
}

fn check(ctx: &mut Context) {
    let Some(enabled_here) = enabled_by_configuration(ctx) else {
        return;
    };
    let needs: Vec<_> = (ctx.types("resource"))
        .filter_map(|resource_type| Some((resource_type, Need::of(resource_type)?)))
        .filter(|(_, need)| !need.services.iter().any(|service| enabled_here.contains(service)))
        .collect();
    let queries = needs.iter().map(|(resource_type, need)| {
        Query::resource(resource_type).attribute("project").attributes(&need.parent_arguments)
    });
    let (mut subjects, mut lookups) = (Vec::new(), Vec::new());
    for ((_, need), resources) in needs.iter().zip(ctx.batch(queries.collect())) {
        for resource in resources {
            if let Some(lookup) = lookup(&resource, need) {
                subjects.push((resource.header, &need.services[0]));
                lookups.push(lookup);
            }
        }
    }
    for ((header, service), enabled) in subjects.into_iter().zip(ctx.cloud(lookups)) {
        if enabled.is_some_and(|enabled| enabled.is_empty()) {
            let remedy = "add a `google_project_service` for it";
            ctx.report(header, format!("{service} is not enabled in this project; {remedy}"));
        }
    }
}

/// Nothing if there is no telling in which project to look.
fn lookup(resource: &Block, need: &Need) -> Option<CloudLookup> {
    let (operation, project) = match (need.place, parent(resource, need)) {
        (Place::Project, Parent::InProject(project)) => (IN_RESOURCE_PROJECT, Some(project)),
        (Place::Project, parent) => {
            let own = CloudLookup::for_resource(resource, IN_RESOURCE_PROJECT, "")?.project;
            if own.is_none() && matches!(parent, Parent::Unknown) {
                return None;
            }
            (IN_RESOURCE_PROJECT, own)
        }
        (Place::Parent, Parent::InProject(project)) => (IN_QUOTA_PROJECT, Some(project)),
        (Place::Parent | Place::Caller, _) => (IN_QUOTA_PROJECT, None),
    };
    Some(CloudLookup {
        operation: operation.into(),
        provider: resource.provider.clone(),
        region: None,
        project,
        names: need.services.clone(),
    })
}

fn parent(resource: &Block, need: &Need) -> Parent {
    let mut parent = Parent::Local;
    for attribute in need.parent_arguments.iter().filter_map(|name| resource.attribute(name)) {
        match &attribute.value {
            Value::String(name) if name.contains('/') => match project_in(name) {
                Some(project) => return Parent::InProject(project.into()),
                None => parent = Parent::Unknown,
            },
            Value::Unknown | Value::Sensitive => parent = Parent::Unknown,
            _ => {}
        }
    }
    parent
}

/// The project in a full name or a self link. The wildcards `-` and `_` are none.
fn project_in(name: &str) -> Option<&str> {
    let project = name.split('/').skip_while(|part| *part != "projects").nth(1)?;
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_id = project.chars().all(|c| is_plain(c) || "-.:".contains(c));
    if is_id && project.starts_with(is_plain) { Some(project) } else { None }
}

/// Nothing if some of the services are not known.
fn enabled_by_configuration(ctx: &mut Context) -> Option<Vec<String>> {
    let enablers = Query::resource("google_project_service").attribute("service");
    let enablers = enablers.with_called_modules();
    let instances = ctx.blocks(enablers.clone());
    // A block without instances may have a `for_each` over unknown services.
    let lacks_instances = |block: &Block| instances.iter().all(|i| i.header != block.header);
    let written = ctx.blocks(enablers.unexpanded());
    let service = |block: &Block| Some(block.attribute("service")?.value.as_str()?.into());
    let enablers = (instances.iter()).chain(written.iter().filter(|block| lacks_instances(block)));
    enablers.map(service).collect()
}

#[cfg(test)]
mod tests {
    use query::testing::Test;

    fn project() -> Test {
        crate::test(&super::RULE).cloud("ListEnabledServices", &["compute.googleapis.com"])
    }

    #[test]
    fn enabled_in_the_project_or_by_the_configuration() {
        let child =
            r#"resource "google_project_service" "a" { service = "spanner.googleapis.com" }"#;
        let source = r#"
resource "google_redis_instance" "a" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "google_compute_disk" "b" {}
resource "google_pubsub_topic" "c" {}
resource "google_project_service" "d" { service = "pubsub.googleapis.com" }
resource "google_spanner_instance" "e" {}
module "apis" { source = "./apis" }
"#;
        let test = project().file("apis/main.tf", child);
        test.check(source).says("redis.googleapis.com");
    }

    #[test]
    fn unknown_services_may_be_any() {
        project().check(
            r#"
variable "services" {}
resource "google_redis_instance" "a" {}
resource "google_project_service" "b" { service = "pubsub.googleapis.com" }
resource "google_project_service" "c" {
  for_each = var.services
  service  = each.key
}
"#,
        );
    }

    #[test]
    fn an_older_name_of_the_storage_api_will_do() {
        let test =
            |service| crate::test(&super::RULE).cloud(super::IN_RESOURCE_PROJECT, &[service]);
        let bucket = "resource \"google_storage_bucket\" \"a\" {}\n";
        test("storage-api.googleapis.com").check(bucket);
        let marked = format!("{bucket}#{}\n", "^".repeat(35));
        test("dns.googleapis.com").check(&marked).says("storage.googleapis.com is not");
    }

    #[test]
    fn an_unknown_project_may_have_any() {
        project()
            .check(r#"resource "google_redis_instance" "a" { project = google_project.a.id }"#);
    }
}
