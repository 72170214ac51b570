//! Runs independent jobs on all cores.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The stack of every thread that lints, since evaluation recurses. Only touched pages cost memory.
pub const STACK_SIZE: usize = 64 << 20;

/// A thread pool that starts only when there is more than one job at a time.
pub(super) struct Workers {
    count: Option<NonZeroUsize>,
    pool: OnceLock<Option<ThreadPool>>,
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
            // Jobs differ in size a thousandfold, so any thread may take any one of them.
            Some(Some(pool)) => {
                pool.install(|| jobs.into_par_iter().with_max_len(1).map(&work).collect())
            }
            _ => jobs.into_iter().map(work).collect(),
        }
    }

    /// The calling thread is one of the workers, which spares waking another for each short batch.
    /// There is no pool for one worker, nor where the system refuses threads.
    fn start(&self) -> Option<ThreadPool> {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        // Beyond a few for each core, threads only cost memory.
        let count = self.count.map_or(cores, |count| count.get().min(cores * 8));
        let builder = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_SIZE);
        if count > 1 { builder.use_current_thread().build().ok() } else { None }
    }
}
