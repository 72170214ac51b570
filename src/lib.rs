//! The rlint program.

pub mod plugin;
