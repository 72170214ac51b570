//! What the fuzz targets share. Their files are all in memory, so no input can reach the disk.

mod findings;
mod module;
mod repository;

pub use findings::{assert_printable, assert_within_files};
pub use module::{name_for, with_files, with_module};
pub use repository::lint;
