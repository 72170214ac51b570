//! Configured plugins, and those that are kept running.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use terraform::version::{Constraints, Version};

use crate::process::Process;
use crate::wire::messages::{Content, GlobalConfigRequest, Names, Schema, Text};
use crate::{Answer, Fault, Launch};

/// A repository may have a config in each of hundreds of modules. Beyond this many, the process
/// that was used longest ago ends, and starts again if it is needed.
const MAX_RUNNING: usize = 32;
/// The releases of tflint that rlint stands in for.
const TFLINT_RELEASES: [[u64; 3]; 3] = [[0, 62, 1], [0, 63, 0], [0, 64, 0]];
const SUPPORTED_SDKS: &str = ">= 0.16";
const SDKS_WITH_EPHEMERAL_MARKS: &str = ">= 0.22";

/// A process that has its config.
pub(crate) struct Session {
    process: Process,
    pub name: String,
    pub version: String,
    pub rules: Arc<BTreeSet<String>>,
    pub knows_ephemeral: bool,
    /// Held during a check, if there may be only one at a time.
    turn: Option<Mutex<()>>,
}

impl Session {
    fn start(launch: &Launch) -> Result<Self, Fault> {
        let _span = tracing::debug_span!("start Go plugin", name = launch.name).entered();
        let process = Process::start(&launch.name, &launch.program, &launch.folder)?;
        let text = |method| process.call::<Text>(method, &()).map(|answer| answer.text);
        let wanted = text("GetVersionConstraint")?;
        let is_met = |release: &[u64; 3]| allows(&wanted, &Version::new(*release));
        if !wanted.is_empty() && !TFLINT_RELEASES.iter().any(is_met) {
            return Err(Fault::Incompatible(format!("it needs tflint {wanted}")));
        }
        configure(&process, launch).map_err(|fault| match fault {
            Fault::Failed(reason) => Fault::BadConfig(reason),
            other => other,
        })?;
        let built_with = text("GetSDKVersion")?;
        let sdk = Version::parse(&built_with).map(|it| Version::new(it.numbers));
        let Some(sdk) = sdk.filter(|sdk| allows(SUPPORTED_SDKS, sdk)) else {
            let reason =
                format!("its SDK is {built_with}, not {SUPPORTED_SDKS}; upgrade the plugin");
            return Err(Fault::Incompatible(reason));
        };
        Ok(Self {
            name: text("GetName")?,
            version: text("GetVersion")?,
            rules: Arc::new(
                process.call::<Names>("GetRuleNames", &())?.names.into_iter().collect(),
            ),
            knows_ephemeral: allows(SDKS_WITH_EPHEMERAL_MARKS, &sdk),
            turn: launch.is_serial.then(Mutex::default),
            process,
        })
    }

    pub(crate) fn check(&self, answer: &mut Answer) -> Result<(), Fault> {
        let _turn = self.turn.as_ref().map(lock);
        self.process.check(answer)
    }
}

fn configure(process: &Process, launch: &Launch) -> Result<(), Fault> {
    let config = launch.global_config();
    process.call::<()>("ApplyGlobalConfig", &GlobalConfigRequest { config })?;
    let Schema { schema } = process.call("GetConfigSchema", &())?;
    let content = launch.plugin_options(&schema).map_err(Fault::BadConfig)?;
    process.call("ApplyConfig", &Content { content })
}

fn allows(constraints: &str, version: &Version) -> bool {
    Constraints::parse(constraints).is_some_and(|constraints| constraints.allows(version))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The plugins that are running, the one that was used last at the end.
#[derive(Default)]
pub struct Sessions(Mutex<Vec<Arc<Slot>>>);

struct Slot {
    launch: Arc<Launch>,
    session: OnceLock<Result<Arc<Session>, Fault>>,
}

impl Slot {
    fn started(&self) -> Option<&Arc<Session>> {
        self.session.get()?.as_ref().ok()
    }
}

impl Sessions {
    /// Ends every plugin, and waits for that.
    pub fn end_all(&self) {
        let slots = std::mem::take(&mut *lock(&self.0));
        for session in slots.iter().filter_map(|slot| slot.started()) {
            session.process.shut_down();
        }
    }

    pub(crate) fn get(&self, launch: &Arc<Launch>) -> Result<Arc<Session>, Fault> {
        let mut slots = lock(&self.0);
        let is_wanted = |it: &Arc<Slot>| Arc::ptr_eq(&it.launch, launch) || it.launch == *launch;
        let slot = match slots.iter().rposition(is_wanted) {
            Some(index) => slots.remove(index),
            None => Arc::new(Slot { launch: Arc::clone(launch), session: OnceLock::new() }),
        };
        slots.push(Arc::clone(&slot));
        let oldest = (slots.len() > MAX_RUNNING).then(|| slots.remove(0));
        // Neither ending a process nor starting one may hold up the other threads.
        drop(slots);
        drop(oldest);
        slot.session.get_or_init(|| Session::start(launch).map(Arc::new)).clone()
    }

    /// Kills a plugin that cannot go on, so that a later run starts it afresh.
    pub(crate) fn discard(&self, session: &Arc<Session>) {
        lock(&self.0).retain(|slot| slot.started().is_none_or(|it| !Arc::ptr_eq(it, session)));
        session.process.kill();
    }
}
