//! The program as users run it. One test binary, since each takes long to link.

#![allow(unsafe_code, reason = "on Unix, pipes, terminals, limits and signals need libc")]

mod annotations;
mod apply;
mod commands;
mod config;
mod dialects;
mod engine;
mod environments;
mod example;
#[cfg(unix)]
mod file_system;
mod finding_limits;
mod fix;
mod fix_deletions;
mod fix_files;
mod fix_values;
mod git_ignores;
#[cfg(unix)]
mod hostile_text;
mod house;
#[path = "../isolated/mod.rs"]
mod isolated;
mod language;
mod limits;
#[cfg(unix)]
mod linked_files;
mod lookup;
mod marked;
mod messages;
mod odd_input;
mod only_new;
#[cfg(unix)]
mod outside;
mod packaging;
mod path_independence;
mod paths;
mod plans;
mod project;
#[cfg(unix)]
mod report_files;
mod reports;
mod repository;
mod sarif;
mod saved_files;
mod schema;
mod secrets;
mod security;
mod severities;
mod shared_module;
#[cfg(unix)]
mod signals;
mod state;
mod statistics;
mod strict;
mod terragrunt;
mod unused_ignores;
