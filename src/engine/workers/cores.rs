//! Starts idle workers on other cores than the one that wakes them.
//!
//! In a virtual machine, Linux often queues a thread behind the one that woke it although other
//! cores are idle, and moves it only some milliseconds later. That is a tenth of a short run.

use std::thread::JoinHandle;

/// Runs `wake` while `threads` are kept off this core. Afterwards they may run anywhere again.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library cannot choose a thread's cores")]
pub(super) fn wake_elsewhere(threads: &[JoinHandle<()>], wake: impl FnOnce()) {
    use std::os::unix::thread::JoinHandleExt;

    const SIZE: usize = size_of::<libc::cpu_set_t>();
    // A refusal, such as that of an empty set, leaves the thread as it was.
    let allow = |cores: &libc::cpu_set_t| {
        for thread in threads {
            // SAFETY: the set has that size, and a thread's ID is valid while its handle lives.
            unsafe { libc::pthread_setaffinity_np(thread.as_pthread_t() as _, SIZE, cores) };
        }
    };
    // SAFETY: a set is `SIZE` bytes of plain bits, and `own` is one of those bits. If the set
    // cannot be read, it stays empty.
    let (all, others) = unsafe {
        let mut all = std::mem::zeroed();
        libc::sched_getaffinity(0, SIZE, &raw mut all);
        let mut others = all;
        if let Ok(own) = usize::try_from(libc::sched_getcpu())
            && own < 8 * SIZE
        {
            libc::CPU_CLR(own, &mut others);
        }
        (all, others)
    };
    allow(&others);
    wake();
    allow(&all);
}

#[cfg(not(target_os = "linux"))]
pub(super) fn wake_elsewhere(_: &[JoinHandle<()>], wake: impl FnOnce()) {
    wake();
}
