//! The language server. Nothing outside this module knows LSP.
//!
//! One thread reads messages; another handles them and lints whenever none is waiting, so a burst
//! of edits is linted once. Only the editor's buffers and the plugins outlive a lint: files and
//! configs are read again each time, which is cheap and leaves no cache to go stale or to grow.

mod actions;
mod analysis;
mod capabilities;
mod document;
mod edits;
mod files;
mod hover;
mod ignore;
mod params;
mod payload;
mod positions;
mod publisher;
mod server;
mod session;
mod transport;
mod uri;
mod workspace;

use std::io;
use std::ops::ControlFlow;
use std::sync::mpsc::RecvTimeoutError;

use crate::engine::EngineOptions;
use server::Server;

/// Serves one editor on standard input and output. It fails unless the editor asks for `shutdown`
/// before it leaves.
pub fn serve(mut options: EngineOptions) -> io::Result<()> {
    // Typing must not reach a cloud, nor may opening a repository use credentials.
    options.flags.no_deep_check = true;
    let inbox = transport::listen()?;
    let mut server = Server::new(options);
    loop {
        match inbox.recv_timeout(server.idle_timeout()) {
            Ok(frame) => {
                if let ControlFlow::Break(()) = server.receive(&frame?)? {
                    break;
                }
            }
            Err(RecvTimeoutError::Timeout) => server.on_idle()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if !server.is_shut_down() {
        return Err(io::Error::other("the editor left without `shutdown`"));
    }
    Ok(())
}
