//! The API that each resource type needs, from the table that `cargo xtask services` writes.

/// A line for each type, with tabs between its name, its services, its [`Place`] and its parent
/// arguments. A type that needs no service has `-` and the reason.
const TABLE: &str = include_str!("../data/services.tsv");

pub(crate) struct Need {
    /// Any one of them will do, and the first is the one to enable.
    pub services: Vec<String>,
    pub place: Place,
    /// The arguments that may hold a full name, such as `projects/P/locations/L/keyRings/R`.
    pub parent_arguments: Vec<&'static str>,
}

/// The project in which the API must be enabled.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// That of the resource, which has a `project` argument.
    Project,
    /// The provider's billing project, or else that of the resource's parent.
    Parent,
    /// The provider's billing project, or else that of Terraform's credentials, which is not known.
    Caller,
}

impl Need {
    pub(crate) fn of(resource_type: &str) -> Option<Self> {
        let mut columns = row(resource_type)?.split('\t');
        let services = columns.next()?.split(' ');
        let place = match columns.next()? {
            "project" => Place::Project,
            "parent" => Place::Parent,
            "caller" => Place::Caller,
            _ => return None,
        };
        Some(Self {
            services: services.map(|name| format!("{name}.googleapis.com")).collect(),
            place,
            parent_arguments: columns.collect(),
        })
    }
}

/// The line of a type, after its name.
fn row(resource_type: &str) -> Option<&'static str> {
    TABLE.lines().find_map(|line| line.strip_prefix(resource_type)?.strip_prefix('\t'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_has_a_service_or_a_reason() {
        for name in TABLE.lines().filter_map(|line| line.split('\t').next()) {
            let reason = row(name).and_then(|row| row.strip_prefix("-\t"));
            let is_explained = reason.is_some_and(|reason| !reason.is_empty());
            assert!(Need::of(name).is_some() || is_explained, "{name}: run `cargo xtask services`");
        }
    }

    #[test]
    fn handwritten_types_and_those_on_the_shared_host() {
        let cases = [
            ("google_compute_instance", "compute"),
            ("google_container_cluster", "container"),
            ("google_sql_database_instance", "sqladmin"),
            ("google_bigquery_table", "bigquery"),
            ("google_dns_record_set", "dns"),
            ("google_deployment_manager_deployment", "deploymentmanager"),
            ("google_site_verification_web_resource", "siteverification"),
        ];
        for (name, service) in cases {
            assert_eq!(Need::of(name).unwrap().services, [format!("{service}.googleapis.com")]);
        }
        assert!(!TABLE.contains("\twww"));
    }
}
