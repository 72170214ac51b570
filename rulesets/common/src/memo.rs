//! Keeps what was worked out from the tables, since module after module asks for the same.

use std::cell::RefCell;
use std::ptr;
use std::thread::LocalKey;

use rustc_hash::FxHashMap;

/// Values by the address of the static data that they come from, and then by a key.
pub struct Memo<T>(RefCell<FxHashMap<(usize, usize), ByKey<T>>>);

type ByKey<T> = FxHashMap<Box<str>, T>;

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

/// The result of `work_out`, which may depend on nothing but `source` and `key`.
pub fn remembered<T: Clone, Source: ?Sized>(
    memo: &'static LocalKey<Memo<T>>,
    source: &'static Source,
    key: &str,
    work_out: impl FnOnce() -> T,
) -> T {
    let source = (ptr::from_ref(source).addr(), size_of_val(source));
    memo.with(|Memo(known)| {
        if let Some(value) = known.borrow().get(&source).and_then(|by_key| by_key.get(key)) {
            return value.clone();
        }
        let value = work_out();
        known.borrow_mut().entry(source).or_default().insert(key.into(), value.clone());
        value
    })
}

#[test]
fn a_value_is_worked_out_once_for_each_source_and_key() {
    thread_local!(static MEMO: Memo<u8> = Memo::default());
    static TEXT: &str = "ab";
    let asked = [(TEXT, "x", 1), (TEXT, "y", 2), (&TEXT[..1], "x", 3), (TEXT, "x", 4)];
    let values = asked.map(|(source, key, value)| remembered(&MEMO, source, key, || value));
    assert_eq!(values, [1, 2, 3, 1]);
}
