//! Work that is done once in a run, however many modules wait for it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use tokio::sync::OnceCell;

pub(crate) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceCell<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The result of the first `work` that was given for `key`.
    pub(crate) async fn get(&self, key: K, work: impl AsyncFnOnce() -> V) -> V {
        let cell = self.cell(key);
        cell.get_or_init(|| Box::pin(work())).await.clone()
    }

    fn cell(&self, key: K) -> Arc<OnceCell<V>> {
        let mut cells = self.0.lock().expect("nothing panics with the lock");
        cells.entry(key).or_default().clone()
    }
}
