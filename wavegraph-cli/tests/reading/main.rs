//! The config, files as people save them, the limits, and the command's manners.

mod awaited;
mod config;
#[expect(dead_code, reason = "the Argo CD tests use the rest")]
#[path = "../argocd/fixtures.rs"]
mod fixtures;
mod limits;
mod log;
mod manners;
mod saved_files;
mod whatever_the_order;
