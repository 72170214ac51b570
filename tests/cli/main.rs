//! The program as users run it. One test binary, since each takes long to link.

mod annotations;
mod commands;
mod config;
mod example;
mod fix;
mod fix_files;
mod fix_values;
mod lookup;
mod marked;
mod odd_input;
mod paths;
mod project;
mod reports;
mod repository;
mod schema;
mod secrets;
mod state;
mod strict;
mod terragrunt;
mod unused_ignores;
