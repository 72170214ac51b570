//! Logic that several rules share.

pub(crate) mod advice;
pub(crate) mod declarations;
pub(crate) mod deletion;
pub(crate) mod failures;
pub(crate) mod instance_path;
pub(crate) mod may_fail;
pub(crate) mod module_source;
pub(crate) mod plan;
pub(crate) mod releases;
pub(crate) mod repetition;
pub(crate) mod rewrite;
pub(crate) mod shared_files;
pub(crate) mod structure;
pub(crate) mod validation;
