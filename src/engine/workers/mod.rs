//! Runs independent jobs on all cores.

mod cores;

use std::num::NonZeroUsize;
use std::sync::{Mutex, OnceLock};
use std::thread::{self, JoinHandle};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The stack of every thread that lints, since evaluation recurses. Only touched pages cost memory.
pub const STACK_SIZE: usize = 64 << 20;

/// A thread pool that starts only when there is more than one job at a time.
pub(super) struct Workers {
    count: Option<NonZeroUsize>,
    pool: OnceLock<Option<Pool>>,
}

struct Pool {
    pool: ThreadPool,
    /// All but the one that started them. The outermost batch of jobs holds the lock.
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Workers {
    /// Without a count, one thread for each core.
    pub(super) fn new(count: Option<NonZeroUsize>) -> Self {
        Self { count, pool: OnceLock::new() }
    }

    pub(super) fn this_thread() -> Self {
        Self { count: Some(NonZeroUsize::MIN), pool: OnceLock::from(None) }
    }

    /// Gives the results in the order of the jobs.
    pub(super) fn map<T: Send, R: Send>(
        &self,
        jobs: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let jobs = Vec::from_iter(jobs);
        let pool = (jobs.len() > 1).then(|| self.pool.get_or_init(|| self.start()));
        match pool {
            Some(Some(Pool { pool, threads })) => {
                let outermost = threads.try_lock();
                if let Ok(threads) = &outermost {
                    cores::wake_elsewhere(threads, || pool.spawn_broadcast(|_| ()));
                }
                // Jobs differ in size a thousandfold, so any thread may take any one of them.
                pool.install(|| jobs.into_par_iter().with_max_len(1).map(&work).collect())
            }
            _ => jobs.into_iter().map(work).collect(),
        }
    }

    /// The calling thread is one of the workers, which spares waking another for each short batch.
    /// There is no pool for one worker, nor where the system refuses threads.
    fn start(&self) -> Option<Pool> {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        // Beyond a few for each core, threads only cost memory.
        let count = self.count.map_or(cores, |count| count.get().min(cores * 8));
        if count == 1 {
            return None;
        }
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            threads.push(thread::Builder::new().stack_size(STACK_SIZE).spawn(|| worker.run())?);
            Ok(())
        });
        let pool = builder.use_current_thread().build().ok()?;
        Some(Pool { pool, threads: Mutex::new(threads) })
    }
}

#[test]
fn every_worker_may_use_every_core_during_a_batch() {
    let cores = || thread::available_parallelism().ok();
    let workers = Workers::new(NonZeroUsize::new(2));
    for _ in 0..2 {
        // Each job waits for the other, so both threads take one.
        let both = std::sync::Barrier::new(2);
        let seen = workers.map(0..2, |_| {
            both.wait();
            cores()
        });
        assert_eq!(seen, [cores(); 2]);
    }
}
