//! A loaded plugin and its pool of instances.

use std::sync::{Arc, Mutex, OnceLock};

use query::NoModule;
use rlint_sdk::Host;
use rlint_sdk::plan::Preset;
use rlint_sdk::protocol::{
    self, AllInterests, DescribedRule, Description, Manifest, Outcome, Request, ValueLimits,
};
use rlint_sdk::schema::{BlockSchema, TypeKind};
use serde::de::DeserializeOwned;

use super::grant::Grant;
use super::runtime::{Instance, Program};
use super::{Error, Fault};

/// An encoded [`Request::Configure`].
pub(super) type Configuration = Arc<[u8]>;

pub struct Plugin {
    pub(super) name: String,
    pub(super) grant: Grant,
    description: Description,
    program: Box<dyn Program>,
    /// There are never more instances than threads that called at once.
    idle: Mutex<Vec<Worker>>,
    /// Set at the first limit that it reaches, which every other module would wait for too.
    stopped: OnceLock<Fault>,
}

struct Worker {
    instance: Box<dyn Instance>,
    configuration: Option<Configuration>,
}

impl Plugin {
    pub(super) fn start(name: &str, program: Box<dyn Program>) -> Result<Self, Error> {
        let mut plugin = Self {
            name: name.into(),
            grant: Grant::default(),
            description: Description::default(),
            program,
            idle: Mutex::default(),
            stopped: OnceLock::new(),
        };
        plugin.description = plugin.request(&Request::Describe {})?;
        Ok(plugin)
    }

    /// The name that configs and messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its version, those of its data, and the provider whose schema it serves.
    pub fn manifest(&self) -> &Manifest {
        &self.description.manifest
    }

    /// The names of its rules about plans, and when each runs.
    pub fn plan_rules(&self) -> &[(String, Preset)] {
        &self.description.plan_rules
    }

    pub(super) fn has_plan_rule(&self, name: &str) -> bool {
        self.plan_rules().iter().any(|(own, _)| own == name)
    }

    /// Every rule by name, retired ones too. A run that only lints has no need of them.
    pub fn rules(&self) -> Result<Vec<DescribedRule>, Error> {
        self.request(&Request::Rules { names: None })
    }

    /// Those of `names` that are this plugin's rules, or once were.
    pub fn rules_named(&self, names: Vec<String>) -> Result<Vec<DescribedRule>, Error> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        self.request(&Request::Rules { names: Some(names) })
    }

    /// What a value rule allows. A plugin that refuses the request, as older ones do, has nothing to say.
    pub(super) fn value_limits(&self, rule: &str) -> Result<Vec<ValueLimits>, Error> {
        match self.request(&Request::ValueLimits { rule: rule.into() }) {
            Err(Error { fault: Fault::Failed(_), .. }) => Ok(Vec::new()),
            reply => reply,
        }
    }

    /// The names of the types of one kind in the provider's schema.
    pub fn schema_types(&self, kind: TypeKind) -> Result<Vec<String>, Error> {
        self.request(&Request::SchemaTypes { kind })
    }

    /// The schema of one type, if the provider has it.
    pub fn schema(&self, kind: TypeKind, name: &str) -> Result<Option<BlockSchema>, Error> {
        let name = name.into();
        self.request(&Request::Schema { kind, name })
    }

    pub(super) fn interests(&self, configuration: &Configuration) -> Result<AllInterests, Error> {
        self.with_worker(|worker| worker.configure(configuration))
    }

    /// Sends `request` to an instance that has `configuration`.
    pub(super) fn request_with<T: DeserializeOwned>(
        &self,
        configuration: &Configuration,
        request: &Request,
        host: &mut dyn Host,
    ) -> Result<T, Error> {
        self.with_worker(|worker| {
            if worker.configuration.as_ref() != Some(configuration) {
                worker.configure(configuration)?;
            }
            worker.call(protocol::encode(request), host)
        })
    }

    fn request<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        self.with_worker(|worker| worker.call(protocol::encode(request), &mut NoModule))
    }

    fn with_worker<T>(
        &self,
        work: impl FnOnce(&mut Worker) -> Result<T, Fault>,
    ) -> Result<T, Error> {
        let idle = || self.idle.lock().expect("nothing panics with the lock");
        let attempt = || {
            if let Some(fault) = self.stopped.get() {
                return Err(fault.clone());
            }
            let pooled = idle().pop();
            let mut worker = pooled.map_or_else(|| self.new_worker(), Ok)?;
            let result = work(&mut worker)?;
            idle().push(worker);
            Ok(result)
        };
        attempt().map_err(|fault| {
            if matches!(fault, Fault::OutOfTime(_) | Fault::OutOfMemory(_)) {
                self.stopped.get_or_init(|| fault.clone());
            }
            fault.of(&self.name)
        })
    }

    fn new_worker(&self) -> Result<Worker, Fault> {
        Ok(Worker { instance: self.program.instantiate()?, configuration: None })
    }
}

impl Worker {
    fn configure(&mut self, configuration: &Configuration) -> Result<AllInterests, Fault> {
        self.configuration = Some(configuration.clone());
        self.call(configuration.to_vec(), &mut NoModule)
    }

    fn call<T: DeserializeOwned>(
        &mut self,
        request: Vec<u8>,
        host: &mut dyn Host,
    ) -> Result<T, Fault> {
        let reply = self.instance.call(request, host)?;
        match serde_json::from_slice::<Outcome<T>>(&reply) {
            Ok(outcome) => outcome.map_err(Fault::Failed),
            Err(error) => Err(Fault::Malformed(format!("its reply is garbled ({error})"))),
        }
    }
}
