//! `deep_check`, through the program, against servers on loopback. No test reaches a real cloud.

mod accounts;
mod aws_stand_in;
mod credentials;
mod failures;
mod google;
mod guards;
mod lab;
mod moto;
mod network;
#[allow(dead_code)]
#[path = "../cli/repository.rs"]
mod repository;
mod rules;
mod server;
mod switches;
