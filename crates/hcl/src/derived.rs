//! What other crates have worked out from a file or a module, by its type.

use std::any::Any;
use std::sync::OnceLock;

/// A list that only grows, so what it holds lives as long as it does.
#[derive(Default)]
pub struct Derived(OnceLock<Box<Entry>>);

struct Entry {
    value: Box<dyn Any + Send + Sync>,
    next: Derived,
}

impl Derived {
    pub fn get_or_add<T: Any + Send + Sync>(&self, derive: impl Fn() -> T) -> &T {
        let mut rest = self;
        loop {
            match rest.0.get() {
                Some(entry) => match entry.value.downcast_ref() {
                    Some(value) => return value,
                    None => rest = &entry.next,
                },
                // No lock is held meanwhile, since `derive` may ask for another type.
                None => {
                    let entry = Entry { value: Box::new(derive()), next: Self::default() };
                    _ = rest.0.set(Box::new(entry));
                }
            }
        }
    }
}

#[test]
fn each_type_is_kept_and_may_need_another() {
    let derived = Derived::default();
    assert_eq!(derived.get_or_add(|| derived.get_or_add(|| 1_u8).to_string()), "1");
    assert_eq!(*derived.get_or_add(|| 2_u8), 1);
    assert_eq!(derived.get_or_add(String::new), "1");
}
