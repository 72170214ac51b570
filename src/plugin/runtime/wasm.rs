//! Runs a WASM guest, within limits, with three imports and nothing else.

#![expect(unsafe_code, reason = "a store outlives the borrow that one call lends it")]

use std::ptr::NonNull;
use std::time::{Duration, Instant};

use rlint_sdk::Host;
use rlint_sdk::protocol::{Question, decode};
use wasmtime::{
    Caller, Extern, InstancePre, Linker, Module, ResourceLimiter, Store, Trap, TypedFunc,
    UpdateDeadline,
};

use super::{Exchange, Instance, Limits, Program, check_version};
use crate::plugin::Fault;

/// How often a running guest is charged for its time.
pub(super) const TICK: Duration = Duration::from_millis(50);

const IMPORT_MODULE: &str = "rlint";
const IMPORTS: [&str; 3] = ["read", "ask", "reply"];

pub(super) struct WasmProgram {
    linked: InstancePre<State>,
    limits: Limits,
}

impl WasmProgram {
    pub(super) fn link(module: &Module, limits: Limits) -> Result<Box<dyn Program>, Fault> {
        for import in module.imports() {
            if import.module() != IMPORT_MODULE || !IMPORTS.contains(&import.name()) {
                let name = format!("{}.{}", import.module(), import.name());
                return Err(Fault::ForbiddenImport(name));
            }
        }
        let mut linker = Linker::new(module.engine());
        let linked = (linker.func_wrap(IMPORT_MODULE, "read", read))
            .and_then(|linker| linker.func_wrap(IMPORT_MODULE, "ask", ask))
            .and_then(|linker| linker.func_wrap(IMPORT_MODULE, "reply", reply))
            .and_then(|linker| linker.instantiate_pre(module))
            .map_err(not_a_plugin)?;
        Ok(Box::new(Self { linked, limits }))
    }
}

impl Program for WasmProgram {
    fn instantiate(&self) -> Result<Box<dyn Instance>, Fault> {
        let state = State { limits: self.limits, time: Duration::ZERO, bytes: 0, exchange: None };
        let mut store = Store::new(self.linked.module().engine(), state);
        store.limiter(|state| state);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|mut store| store.data_mut().tick());

        let instance = self.linked.instantiate(&mut store).map_err(fault)?;
        let protocol = instance.get_typed_func::<(), u32>(&mut store, "rlint_protocol");
        let version = protocol.map_err(not_a_plugin)?.call(&mut store, ());
        check_version(version.map_err(fault)?)?;
        let entry = instance.get_typed_func(&mut store, "rlint_call");
        let entry = entry.map_err(not_a_plugin)?;
        Ok(Box::new(WasmInstance { store, entry }))
    }
}

struct WasmInstance {
    store: Store<State>,
    entry: TypedFunc<u32, ()>,
}

impl Instance for WasmInstance {
    fn call(&mut self, request: Vec<u8>, host: &mut dyn Host) -> Result<Vec<u8>, Fault> {
        let length = request.len() as u32;
        let mut exchange = Exchange::new(request, host);
        let state = self.store.data_mut();
        state.time = Duration::ZERO;
        state.exchange = Some(Borrowed(NonNull::from(&mut exchange).cast()));
        self.store.set_epoch_deadline(1);
        let outcome = self.entry.call(&mut self.store, length);
        self.store.data_mut().exchange = None;

        match outcome.map_err(fault) {
            Ok(()) => exchange.finish(),
            // A guest that panics sends the message before it traps.
            Err(Fault::Crashed(trap)) => {
                let last_words = exchange.reply.and_then(|reply| decode::<()>(&reply).err());
                Err(Fault::Crashed(last_words.unwrap_or(trap)))
            }
            Err(fault) => Err(fault),
        }
    }
}

struct State {
    limits: Limits,
    /// Used in this call.
    time: Duration,
    /// In all memories and tables.
    bytes: usize,
    exchange: Option<Borrowed>,
}

/// The [`Exchange`] of the running call, without its lifetime, which a store's data cannot have.
struct Borrowed(NonNull<Exchange<'static>>);

// SAFETY: it is followed only during a call, on the thread that set it.
unsafe impl Send for Borrowed {}

impl State {
    fn exchange(&mut self) -> Result<&mut Exchange<'static>, Fault> {
        let early = || Fault::Malformed("it called the host outside a request".into());
        // SAFETY: `call` sets the pointer just before the guest runs, and leaves the exchange
        // alone until it has cleared it. No import keeps the reference.
        Ok(unsafe { self.exchange.as_mut().ok_or_else(early)?.0.as_mut() })
    }

    fn tick(&mut self) -> wasmtime::Result<UpdateDeadline> {
        self.spend(TICK)?;
        Ok(UpdateDeadline::Continue(1))
    }

    fn spend(&mut self, time: Duration) -> Result<(), Fault> {
        self.time += time;
        if self.time > self.limits.time {
            return Err(Fault::OutOfTime(self.limits.time));
        }
        Ok(())
    }

    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.limits.memory_bytes {
            return Err(Fault::OutOfMemory(self.limits.memory_bytes).into());
        }
        Ok(true)
    }
}

impl ResourceLimiter for State {
    fn memory_growing(
        &mut self,
        old: usize,
        new: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow(new - old)
    }

    fn table_growing(
        &mut self,
        old: usize,
        new: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow((new - old).saturating_mul(size_of::<usize>()))
    }

    fn memories(&self) -> usize {
        1
    }
}

fn read(mut caller: Caller<State>, buffer: u32) -> wasmtime::Result<()> {
    let (memory, exchange) = parts(&mut caller)?;
    let message = std::mem::take(&mut exchange.waiting);
    slice(memory, buffer, message.len())?.copy_from_slice(&message);
    Ok(())
}

fn ask(mut caller: Caller<State>, question: u32, length: u32) -> wasmtime::Result<u32> {
    let (memory, exchange) = parts(&mut caller)?;
    let question = slice(memory, question, length as usize)?;
    let start = Instant::now();
    let answer = exchange.ask(question);
    // The guest sees the ticks that it missed meanwhile as a single one.
    if let Some(unticked) = start.elapsed().checked_sub(TICK)
        && !is_for_the_cloud(question)
    {
        caller.data_mut().spend(unticked)?;
    }
    Ok(answer.try_into()?)
}

/// Waiting for a cloud is not the guest's doing, and has its own limit.
fn is_for_the_cloud(question: &[u8]) -> bool {
    matches!(serde_json::from_slice(question), Ok(Question::Cloud { .. }))
}

fn reply(mut caller: Caller<State>, message: u32, length: u32) -> wasmtime::Result<()> {
    let (memory, exchange) = parts(&mut caller)?;
    exchange.reply = Some(slice(memory, message, length as usize)?.to_vec());
    Ok(())
}

fn parts<'a>(
    caller: &'a mut Caller<State>,
) -> Result<(&'a mut [u8], &'a mut Exchange<'static>), Fault> {
    let memory = caller.get_export("memory").and_then(Extern::into_memory);
    let memory = memory.ok_or_else(|| not_a_plugin("it exports no `memory`"))?;
    let (bytes, state) = memory.data_and_store_mut(caller);
    Ok((bytes, state.exchange()?))
}

fn slice(memory: &mut [u8], start: u32, length: usize) -> Result<&mut [u8], Fault> {
    let rest = memory.get_mut(start as usize..);
    rest.and_then(|rest| rest.get_mut(..length))
        .ok_or_else(|| Fault::Malformed("it pointed outside its memory".into()))
}

fn fault(error: wasmtime::Error) -> Fault {
    match (error.downcast_ref::<Fault>(), error.downcast_ref::<Trap>()) {
        (Some(fault), _) => fault.clone(),
        (None, Some(trap)) => Fault::Crashed(trap.to_string()),
        (None, None) => Fault::Unavailable(format!("{error:#}")),
    }
}

fn not_a_plugin(reason: impl std::fmt::Display) -> Fault {
    Fault::NotAPlugin(format!("{reason:#}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Answers only after more than the guest's whole time.
    struct Slow;

    impl Host for Slow {
        fn ask(&mut self, _: &[u8]) -> Vec<u8> {
            std::thread::sleep(3 * TICK);
            Vec::new()
        }
    }

    /// This engine has no clock, so only the question can use the time up.
    fn ask_slow_host(question: &str) -> Result<Vec<u8>, Fault> {
        let guest = format!(
            r#"(module
              (import "rlint" "ask" (func $ask (param i32 i32) (result i32)))
              (import "rlint" "reply" (func $reply (param i32 i32)))
              (memory (export "memory") 1)
              (data (i32.const 0) {question:?})
              (func (export "rlint_protocol") (result i32) (i32.const 1))
              (func (export "rlint_call") (param i32)
                (drop (call $ask (i32.const 0) (i32.const {})))
                (call $reply (i32.const 0) (i32.const 0))))"#,
            question.len()
        );
        let engine = wasmtime::Engine::default();
        let module = Module::from_binary(&engine, &wat::parse_str(guest).unwrap()).unwrap();
        let program = WasmProgram::link(&module, Limits { time: TICK, ..Limits::default() })?;
        program.instantiate()?.call(Vec::new(), &mut Slow)
    }

    #[test]
    fn a_question_counts_for_its_time_unless_it_is_for_the_cloud() {
        let matches = r#"{"matches":{"pattern":"a","text":"a"}}"#;
        assert_eq!(ask_slow_host(matches), Err(Fault::OutOfTime(TICK)));
        assert_eq!(ask_slow_host(r#"{"cloud":{"lookups":[]}}"#), Ok(Vec::new()));
    }
}
