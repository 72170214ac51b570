//! What a Terragrunt unit means: its files, paths, module and generated text.
//!
//! Nothing is run or downloaded. What a command, the environment or another unit's state would
//! give is unknown, and so is whatever lies outside the repository.

mod config;
mod cycles;
mod disk;
mod exclusions;
mod fixed;
mod functions;
mod generate;
pub mod grammar;
mod inputs;
mod outline;
mod scope;
mod settings;
mod shared;
mod stack;
mod unit;

pub use disk::{Presence, Workspace};
pub use generate::{Generated, Generation, Origin};
pub use scope::FileScope;
pub use settings::{Dependency, Source};
pub use shared::SharedFiles;
pub use stack::Templates;
pub use unit::Unit;

/// The file that makes a folder a unit.
pub const UNIT_FILE: &str = "terragrunt.hcl";
const JSON_UNIT_FILE: &str = "terragrunt.hcl.json";
/// The file that copies templates into units.
pub const STACK_FILE: &str = "terragrunt.stack.hcl";
const VALUES_FILE: &str = "terragrunt.values.hcl";
/// What a stack merges into a unit that it generates.
const AUTO_INCLUDE_FILE: &str = "terragrunt.autoinclude.hcl";
