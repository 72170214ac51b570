//! Signals that arrive while rlint writes.

use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};

use crate::fix::ONLY_COMMENTS;
use crate::repository::Repository;

const FILES: usize = 200;

fn has_copy(repository: &Repository) -> bool {
    let mut entries = repository.path("").read_dir().unwrap().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with(".rlint-"))
}

/// Fixes many files, and sends `signal` while a copy exists. Nothing if rlint was too quick.
fn interrupt(repository: &Repository, signal: i32) -> Option<ExitStatus> {
    (0..FILES).for_each(|number| repository.write(&format!("{number}.tf"), "// a\n"));
    let mut command = repository.command(".", &[ONLY_COMMENTS, "--fix"]);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let id = i32::try_from(child.id()).unwrap();
    // SAFETY: `kill` takes no pointers, and the child has not been waited for, so the id is its own.
    let send = |signal| assert_eq!(unsafe { libc::kill(id, signal) }, 0);
    while !has_copy(repository) {
        if child.try_wait().unwrap().is_some() {
            return None;
        }
    }
    send(libc::SIGSTOP);
    let is_in_time = has_copy(repository);
    send(signal);
    send(libc::SIGCONT);
    let status = child.wait().unwrap();
    if is_in_time && status.signal().is_some() { Some(status) } else { None }
}

#[test]
fn a_signal_during_fixes_leaves_no_copy_and_no_half_fixed_module() {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // A test that a shell runs in the background inherits an ignored SIGINT.
        // SAFETY: the default action is no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
        let repository = Repository::new(&[]);
        let status =
            (0..50).find_map(|_| interrupt(&repository, signal)).expect("a signal in time");
        assert_eq!(status.signal(), Some(signal));
        assert!(!has_copy(&repository));
        assert!((0..FILES).all(|number| repository.read(&format!("{number}.tf")) == "# a\n"));
    }
}
