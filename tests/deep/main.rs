//! `deep_check`, through the program, against servers on loopback. No test reaches a real cloud.

mod accounts;
mod aws_stand_in;
mod credential_order;
mod credentials;
mod failures;
mod google;
mod google_credentials;
mod google_projects;
mod guards;
#[path = "../isolated/mod.rs"]
mod isolated;
mod lab;
mod login;
mod moto;
mod named_files;
mod network;
#[allow(dead_code)]
#[path = "../cli/repository.rs"]
mod repository;
mod rsa_key;
mod rules;
mod server;
mod switches;
