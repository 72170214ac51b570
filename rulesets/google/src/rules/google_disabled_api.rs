use rlint_sdk::{Block, CloudLookup, Context, Query, Rule, Severity};

pub const RULE: Rule = Rule::new("google_disabled_api", Severity::Error, check)
    .about("Finds resources whose API is not enabled in the project, nor by the configuration.")
    .on(&["resource.google_*"])
    .finds_omissions()
    .deep();

/// Resource type and the service that it needs.
const SERVICES: &str = include_str!("../../lists/services.tsv");

fn check(ctx: &mut Context) {
    let Some(enabled_here) = enabled_by_configuration(ctx) else {
        return;
    };
    let mut needs = Vec::new();
    let query = Query::resources(ctx.types("resource")).attribute("project");
    for resource in ctx.blocks(query) {
        for service in services_of(resource.type_name()) {
            if !enabled_here.iter().any(|enabled| enabled == service) {
                let lookup = CloudLookup::for_resource(&resource, "ListEnabledServices", service);
                needs.extend(lookup.map(|lookup| ((resource.header, service), lookup)));
            }
        }
    }
    let (needs, lookups): (Vec<_>, Vec<_>) = needs.into_iter().unzip();
    for ((header, service), enabled) in needs.into_iter().zip(ctx.cloud(lookups)) {
        if enabled.is_some_and(|enabled| enabled.is_empty()) {
            let remedy = "add a `google_project_service` for it";
            ctx.report(header, format!("{service} is not enabled in this project; {remedy}"));
        }
    }
}

fn services_of(resource_type: &str) -> impl Iterator<Item = &'static str> {
    let rows = SERVICES.lines();
    rows.filter_map(move |row| row.strip_prefix(resource_type)?.strip_prefix('\t'))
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
    fn an_unknown_project_may_have_any() {
        project()
            .check(r#"resource "google_redis_instance" "a" { project = google_project.a.id }"#);
    }
}
