//! Starts and ends a plugin's program.

use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::Receiver;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use tempfile::TempDir;

use super::guard::Guard;
use super::output;
use crate::Fault;
use crate::wire::{COOKIE, VERSION};

/// A socket's whole path has about 100 bytes at most.
const LONGEST_TEMPORARY_FOLDER: usize = 60;
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(1);
const TIME_FOR_LAST_WORDS: Duration = Duration::from_secs(1);

pub(super) struct Child {
    running: Mutex<Option<Running>>,
    ending: OnceLock<String>,
    socket_folder: PathBuf,
}

struct Running {
    process: process::Child,
    guard: Guard,
    last_words: Receiver<String>,
    _socket_folder: TempDir,
}

impl Child {
    /// Also gives the first line that it prints.
    pub(super) fn spawn(
        name: &str,
        program: &Path,
        folder: &Path,
    ) -> Result<(Self, Receiver<String>), Fault> {
        let sockets = private_folder()
            .map_err(|cause| Fault::NotStarted(format!("no folder for its sockets: {cause}")))?;
        let failed = |cause| Fault::NotStarted(format!("{}: {cause}", files::path_text(program)));
        let (stdout, stderr) = (io::pipe().map_err(failed)?, io::pipe().map_err(failed)?);
        let first_line = output::first_line(name, stdout.0).map_err(failed)?;
        let last_words = output::last_words(name, stderr.0).map_err(failed)?;

        let mut command = Command::new(program);
        command.current_dir(folder).stdin(Stdio::null()).stdout(stdout.1).stderr(stderr.1);
        command.envs([COOKIE, ("PLUGIN_PROTOCOL_VERSIONS", VERSION)]);
        command.env("PLUGIN_UNIX_SOCKET_DIR", sockets.path());
        // These would be meant for a parent of rlint's, and turn on TLS and multiplexing.
        command.env_remove("PLUGIN_CLIENT_CERT").env_remove("PLUGIN_MULTIPLEX_GRPC");
        // At that level the SDK logs every file and value, secrets included.
        if env::var("TFLINT_LOG").is_ok_and(|level| level.trim().eq_ignore_ascii_case("trace")) {
            command.env("TFLINT_LOG", "debug");
        }
        let guard = Guard::over(&mut command, sockets.path());
        let process = command.spawn().map_err(failed)?;
        let socket_folder = sockets.path().to_owned();
        let running = Running { process, guard, last_words, _socket_folder: sockets };
        let running = Mutex::new(Some(running));
        Ok((Self { running, ending: OnceLock::new(), socket_folder }, first_line))
    }

    #[cfg_attr(not(unix), expect(dead_code, reason = "plugins use TCP there"))]
    pub(super) fn socket_folder(&self) -> &Path {
        &self.socket_folder
    }

    /// Kills it unless it ends within `grace`. Says how it ended, as the end of a sentence.
    pub(super) fn end(&self, grace: Duration) -> String {
        let end = || {
            let running = self.running.lock().unwrap_or_else(PoisonError::into_inner).take();
            running.map(|it| it.end(grace)).unwrap_or_default()
        };
        self.ending.get_or_init(end).clone()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end(Duration::ZERO);
    }
}

impl Running {
    fn end(mut self, grace: Duration) -> String {
        let started = Instant::now();
        let status = loop {
            match self.process.try_wait() {
                Ok(None) if started.elapsed() < grace => thread::sleep(TIME_BETWEEN_LOOKS),
                status => break status.ok().flatten(),
            }
        };
        _ = self.process.kill();
        _ = self.process.wait();
        drop(self.guard);
        let status = status.map(|status| format!(" ({status})")).unwrap_or_default();
        match self.last_words.recv_timeout(TIME_FOR_LAST_WORDS) {
            Ok(words) if !words.is_empty() => format!("{status}: {words}"),
            _ => status,
        }
    }
}

/// Only the user can reach the sockets in it.
fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("rlint-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let usual = env::temp_dir();
    // The handshake has `|` between its parts.
    let fits = |path: &str| path.len() <= LONGEST_TEMPORARY_FOLDER && !path.contains('|');
    if cfg!(unix) && !(usual.is_absolute() && usual.to_str().is_some_and(fits)) {
        return builder.tempdir_in("/tmp");
    }
    builder.tempdir_in(usual)
}
