//! Which project a lookup is about, and as whom it is asked.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use terraform::Kind;
use terraform::eval::Evaluator;

use crate::common::environment::{first_variable, variable};
use crate::common::failure::{Failure, Stop};
use crate::common::provider::{Arguments, Provider};

const PROJECT_VARIABLES: [&str; 4] =
    ["GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"];

/// An address or a unique ID. It goes in a URL's path.
static SERVICE_ACCOUNT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^([A-Za-z0-9._-]+@[A-Za-z0-9.-]+|[0-9]+)$").expect("the pattern is valid")
});

/// The operations that a plugin may name. Both list a project's enabled services.
#[derive(Clone, Copy)]
pub(crate) enum Operation {
    /// In the lookup's project, or else the provider's.
    InResourceProject,
    /// In the project that the provider charges its calls to, or else the lookup's.
    InQuotaProject,
}

/// An ID or number that is safe to put in a URL's path.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Project(String);

/// A listing to ask for, validated.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Question {
    pub project: Project,
    pub billing_project: Option<Project>,
    pub impersonation: Option<Impersonation>,
}

/// Each account is named `projects/-/serviceAccounts/ADDRESS`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Impersonation {
    pub account: String,
    pub delegates: Vec<String>,
}

impl Operation {
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name {
            "ListEnabledServices" => Some(Self::InResourceProject),
            "ListEnabledServicesOfQuotaProject" => Some(Self::InQuotaProject),
            _ => None,
        }
    }
}

impl Question {
    /// `own` is the lookup's project, and `created` comes from [`created_projects`].
    pub(crate) fn new(
        operation: Operation,
        provider: &Provider,
        own: Option<&str>,
        created: &HashSet<Project>,
    ) -> Result<Self, Stop> {
        let own = own.map(String::from);
        let name = match operation {
            Operation::InResourceProject if own.is_some() => own,
            Operation::InResourceProject => provider
                .arguments()?
                .text("project")?
                .or_else(|| first_variable(&PROJECT_VARIABLES)),
            Operation::InQuotaProject => billing_project(&provider.arguments()?)?.or(own),
        };
        let project = Project::parse(&name.ok_or(Stop::Nowhere)?)?;
        if created.contains(&project) {
            return Err(Stop::Skipped("the module creates their project".into()));
        }
        // With the project settled, a provider that is not known leaves the rest to the environment.
        let block = provider.arguments().unwrap_or_default();
        let billing_project = billing_project(&block).unwrap_or_default();
        let billing_project = billing_project.as_deref().map(Project::parse).transpose()?;
        Ok(Self {
            project,
            billing_project: billing_project.filter(|project| !created.contains(project)),
            impersonation: Impersonation::read(&block)?,
        })
    }
}

impl Project {
    fn parse(name: &str) -> Result<Self, Failure> {
        let id = name.strip_prefix("projects/").unwrap_or(name);
        // Old IDs start with a domain, as in `example.com:shop`.
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        if id.starts_with(is_plain) && id.chars().all(|c| is_plain(c) || "-.:".contains(c)) {
            Ok(Self(id.into()))
        } else {
            Err(Failure::invalid(name, "a Google Cloud project ID"))
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl Impersonation {
    fn read(block: &Arguments) -> Result<Option<Self>, Stop> {
        let written = block.secret("impersonate_service_account")?;
        let Some(account) = written.or_else(|| variable("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"))
        else {
            return Ok(None);
        };
        let delegates = block.secrets("impersonate_service_account_delegates")?;
        let delegates = delegates.iter().map(|delegate| service_account(delegate));
        Ok(Some(Self {
            account: service_account(&account)?,
            delegates: delegates.collect::<Result<_, _>>()?,
        }))
    }
}

/// The projects of each `google_project` in or beneath `module`. They may not exist yet.
pub(crate) fn created_projects(module: &Evaluator) -> HashSet<Project> {
    let mut projects = HashSet::new();
    module.walk(&mut |module| {
        for block in module.module().blocks(Kind::Resource) {
            if block.type_name() != "google_project" {
                continue;
            }
            let Some(id) = block.attribute("project_id") else {
                continue;
            };
            let mut scopes = module.instances(block);
            // No instance is listed where `count` is not known.
            let mut counts =
                ["count", "for_each"].into_iter().filter_map(|name| block.attribute(name));
            if counts.any(|count| !module.value(count.value()).is_wholly_known()) {
                scopes.push(module.unexpanded(block));
            }
            for scope in scopes {
                let id = scope.value(id.value()).unmarked();
                projects.extend(id.as_str().and_then(|id| Project::parse(id).ok()));
            }
        }
    });
    projects
}

/// The provider ignores `billing_project` without `user_project_override`.
fn billing_project(block: &Arguments) -> Result<Option<String>, Stop> {
    let setting =
        block.text("user_project_override")?.or_else(|| variable("USER_PROJECT_OVERRIDE"));
    // The spellings that Go takes for true.
    if !matches!(setting.as_deref(), Some("1" | "t" | "T" | "true" | "True" | "TRUE")) {
        return Ok(None);
    }
    Ok(block.text("billing_project")?.or_else(|| variable("GOOGLE_BILLING_PROJECT")))
}

fn service_account(name: &str) -> Result<String, Failure> {
    const PREFIX: &str = "projects/-/serviceAccounts/";
    let address = name.strip_prefix(PREFIX).unwrap_or(name);
    if !SERVICE_ACCOUNT.is_match(address) {
        let cause = "an account to impersonate is not a service account's address";
        return Err(Failure::new(cause, "Correct it"));
    }
    Ok(format!("{PREFIX}{address}"))
}
