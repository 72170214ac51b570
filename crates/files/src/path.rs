//! Paths without `.` and inner `..`, in the two forms that rlint keeps.

use std::borrow::Borrow;
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};

use crate::portable::path_text;

/// The form in which paths are compared.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AbsolutePath(pub(crate) PathBuf);

/// The form in which reports name a path: from the folder where rlint started, which is `.`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RelativePath(pub(crate) PathBuf);

macro_rules! path_type {
    ($name:ident) => {
        impl $name {
            #[must_use]
            pub fn join(&self, path: impl AsRef<Path>) -> Self {
                let path = path.as_ref();
                let mut own = with_room_for(&self.0, path);
                // It is clean already, so only the new steps need a look.
                if self.0.as_os_str() != "." {
                    own.as_mut_os_string().push(&self.0);
                }
                Self(follow(own, path.components()))
            }

            /// The folder that holds it.
            #[must_use]
            pub fn folder(&self) -> Self {
                self.join("..")
            }
        }

        impl Deref for $name {
            type Target = Path;

            fn deref(&self) -> &Path {
                &self.0
            }
        }

        impl AsRef<Path> for $name {
            fn as_ref(&self) -> &Path {
                &self.0
            }
        }

        impl Borrow<Path> for $name {
            fn borrow(&self) -> &Path {
                &self.0
            }
        }

        impl From<$name> for PathBuf {
            fn from(path: $name) -> Self {
                path.0
            }
        }
    };
}

path_type!(AbsolutePath);
path_type!(RelativePath);

impl AbsolutePath {
    /// The path itself, then each folder above it.
    pub fn upward(&self) -> impl Iterator<Item = Self> {
        self.0.ancestors().map(|above| Self(above.to_owned()))
    }
}

/// `folder/path` without `.` and inner `..`. Like Terraform, it does not look at symlinks.
pub fn join(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    follow(with_room_for(folder, path), folder.components().chain(path.components()))
}

fn with_room_for(folder: &Path, path: &Path) -> PathBuf {
    PathBuf::with_capacity(folder.as_os_str().len() + path.as_os_str().len() + 1)
}

fn follow<'p>(mut joined: PathBuf, steps: impl Iterator<Item = Component<'p>>) -> PathBuf {
    for component in steps {
        match component {
            Component::CurDir => {}
            Component::ParentDir if joined.file_name().is_some() || joined.has_root() => {
                joined.pop();
            }
            _ => joined.push(component),
        }
    }
    if joined.as_os_str().is_empty() { ".".into() } else { joined }
}

/// What a message calls a folder. A bare dot is easily missed, and doubles at a sentence's end.
pub fn folder_in_words(folder: &Path) -> String {
    if folder == Path::new(".") {
        "the current folder".to_owned()
    } else {
        format!("`{}`", path_text(folder))
    }
}
