//! The one boundary between rlint and the files that it lints.
//!
//! A [`FileSystem`] reads from a [`Store`], such as the disk, with unsaved text laid over it. It
//! also says what paths are called in reports, and which [`Repository`] a folder is in.

mod fence;
mod file_system;
mod path;
mod portable;
mod repository;
mod shares;
mod store;

pub use fence::Fence;
pub use file_system::FileSystem;
pub use path::{AbsolutePath, RelativePath, folder_in_words, join};
pub use portable::{canonical, home_folder, path_text};
pub use repository::{GIT_FOLDER, Repository};
pub use shares::{allow_share, check_share};
pub use store::{Disk, Entry, Kind, Store};
