//! Logic that several rules share.

pub(crate) mod advice;
pub(crate) mod declarations;
pub(crate) mod deletion;
pub(crate) mod failures;
pub(crate) mod module_source;
pub(crate) mod rewrite;
