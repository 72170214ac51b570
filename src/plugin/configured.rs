//! A plugin under one config.

use std::sync::Arc;

use query::Problem;
use rlint_sdk::Host;
use rlint_sdk::protocol::{self, OptionProblem, Options, Report, Request, Settings};
use serde_json::Value;

use super::loaded::Configuration;
use super::{Error, Fault, Plugin};

/// Keys of any plugin block that are rlint's business.
const HOST_KEYS: [&str; 5] = ["enabled", "source", "version", "signing_key", "signature"];

/// How `deep_check` reaches an AWS account. No guest sees them.
const AWS_KEYS: [&str; 6] = [
    "access_key",
    "secret_key",
    "region",
    "profile",
    "shared_credentials_file",
    "assume_role",
];

pub struct Configured {
    plugin: Arc<Plugin>,
    configuration: Configuration,
    /// Patterns of the blocks that it cares about.
    addresses: Vec<String>,
    /// Mistakes in the options. With any, the plugin checks nothing.
    pub problems: Vec<OptionProblem>,
    /// Remarks for standard error.
    pub notes: Vec<String>,
}

impl Plugin {
    /// Applies a config. `settings.options` is the plugin's whole block.
    pub fn configure(self: &Arc<Self>, mut settings: Settings) -> Result<Configured, Error> {
        let (mut problems, mut notes) = (Vec::new(), Vec::new());
        match take_deep_check(&mut settings.options) {
            Some(false) => {}
            Some(true) => notes.push(format!(
                "plugin \"{}\": `deep_check` is not available yet, so its deep rules do not run",
                self.name
            )),
            None => problems.push(OptionProblem {
                rule: None,
                message: "`deep_check` must be true or false".into(),
            }),
        }
        settings.deep_check = false;
        settings.options.retain(|key, _| {
            let key = key.as_str();
            !(HOST_KEYS.contains(&key) || (self.name == "aws" && AWS_KEYS.contains(&key)))
        });

        let configuration = protocol::encode(&Request::Configure(settings)).into();
        let mut interests = self.interests(&configuration)?;
        problems.append(&mut interests.problems);
        if !problems.is_empty() {
            interests.addresses.clear();
        }
        Ok(Configured {
            plugin: self.clone(),
            configuration,
            addresses: interests.addresses,
            problems,
            notes,
        })
    }
}

impl Configured {
    pub fn plugin(&self) -> &Plugin {
        &self.plugin
    }
}

impl query::Plugin for Configured {
    type Error = Error;

    fn addresses(&self) -> &[String] {
        &self.addresses
    }

    fn check(&self, request: &Request, host: &mut dyn Host) -> Result<Report, Error> {
        self.plugin.request_with(&self.configuration, request, host)
    }

    fn error(&self, problem: Problem) -> Error {
        let fault = match problem {
            Problem::Failed(reason) => Fault::Failed(reason),
            Problem::Malformed(reason) => Fault::Malformed(reason),
        };
        fault.of(self.plugin.name())
    }
}

/// Nothing if the value is not a bool, nor text that HCL converts to one.
fn take_deep_check(options: &mut Options) -> Option<bool> {
    match options.remove("deep_check") {
        None | Some(Value::Null) => Some(false),
        Some(Value::String(text)) => text.parse().ok(),
        Some(other) => other.as_bool(),
    }
}
