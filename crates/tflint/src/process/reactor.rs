//! The async runtime, which starts with the first plugin.

use std::sync::{OnceLock, mpsc};
use std::time::Duration;
use std::{future, io, thread};

use tokio::runtime::{Builder, Handle};

use crate::Fault;

pub(super) fn handle() -> Result<&'static Handle, Fault> {
    static HANDLE: OnceLock<io::Result<Handle>> = OnceLock::new();
    HANDLE.get_or_init(start).as_ref().map_err(|cause| Fault::NotStarted(cause.to_string()))
}

fn start() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_io().build()?;
    let handle = runtime.handle().clone();
    let thread = thread::Builder::new().name("go-plugins".into());
    thread.spawn(move || runtime.block_on(future::pending::<()>()))?;
    Ok(handle)
}

/// Nothing if `work` takes longer than `limit`.
pub(super) fn run<T: Send + 'static>(
    handle: &Handle,
    limit: Duration,
    work: impl Future<Output = T> + Send + 'static,
) -> Option<T> {
    let (sender, result) = mpsc::channel();
    handle.spawn(async move { _ = sender.send(work.await) });
    result.recv_timeout(limit).ok()
}
