//! Ends a plugin, and whatever it started, however rlint itself ends.
//!
//! Plugins ignore Ctrl-C, and no handler of rlint's could see SIGKILL. So a shell in the plugin's
//! process group waits on a pipe from rlint, and kills that group when the pipe closes.

use std::path::Path;
use std::process::{Child, Command};

/// It acts when it is dropped. It does nothing on a system without `/bin/sh`.
pub(super) struct Guard(Option<Child>);

impl Guard {
    /// Puts `plugin` under a guard, which also removes `scratch`.
    #[cfg(unix)]
    pub(super) fn over(plugin: &mut Command, scratch: &Path) -> Self {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // The signals are those that the rest of its group may send or bring on.
        const SCRIPT: &str =
            r#"trap '' HUP INT TERM TTIN TTOU; read -r line; rm -rf -- "$1"; kill -s KILL 0"#;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "rlint-plugin-guard"]).arg(scratch);
        shell.env_clear().current_dir("/").process_group(0);
        let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        if let Ok(shell) = &shell {
            plugin.process_group(shell.id() as i32);
        }
        Self(shell.ok())
    }

    #[cfg(not(unix))]
    pub(super) fn over(_: &mut Command, _: &Path) -> Self {
        Self(None)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            // Waiting closes the pipe first.
            _ = shell.wait();
        }
    }
}
