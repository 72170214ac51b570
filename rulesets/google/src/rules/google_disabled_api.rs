use rlint_sdk::{CloudLookup, Context, Query, Rule, Severity};

pub const RULE: Rule = Rule::new("google_disabled_api", Severity::Error, check)
    .about("Finds resources whose API is not enabled in the project, nor by the module itself.")
    .on(&["resource.google_*"])
    .deep();

/// Resource type and the service that it needs.
const SERVICES: &str = include_str!("../../lists/services.tsv");

fn check(ctx: &mut Context) {
    let enablers = ctx.blocks(Query::resource("google_project_service").attribute("service"));
    let enabled_here = enablers
        .iter()
        .map(|enabler| enabler.attribute("service")?.value.as_str());
    let Some(enabled_here) = enabled_here.collect::<Option<Vec<_>>>() else {
        return;
    };
    // No instance at all may also mean a `for_each` over unknown services.
    if enablers.is_empty()
        && ctx
            .types("resource")
            .any(|name| name == "google_project_service")
    {
        return;
    }
    for resource_type in ctx.types("resource") {
        let services = SERVICES
            .lines()
            .filter_map(|row| row.strip_prefix(resource_type)?.strip_prefix('\t'));
        for service in services.filter(|service| !enabled_here.contains(service)) {
            check_service(ctx, resource_type, service);
        }
    }
}

fn check_service(ctx: &mut Context, resource_type: &str, service: &str) {
    for resource in ctx.blocks(Query::resource(resource_type)) {
        let lookup = CloudLookup {
            operation: "ListEnabledServices".into(),
            provider: resource.provider,
            region: None,
            names: vec![service.into()],
        };
        if ctx
            .cloud(vec![lookup])
            .pop()
            .flatten()
            .is_some_and(|enabled| enabled.is_empty())
        {
            ctx.report(
                resource.header,
                format!(
                    "{service} is not enabled in this project; add a `google_project_service` \
                     for it"
                ),
            );
        }
    }
}

#[test]
fn enabled_in_the_project_or_by_the_module() {
    crate::test(&RULE)
        .cloud("ListEnabledServices", &["compute.googleapis.com"])
        .check(
            r#"
resource "google_redis_instance" "a" {}
#^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
resource "google_compute_disk" "b" {}
resource "google_pubsub_topic" "c" {}
resource "google_project_service" "d" { service = "pubsub.googleapis.com" }
"#,
        )
        .says("redis.googleapis.com");
}
