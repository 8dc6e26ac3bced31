//! What Argo CD would do with a repository.

mod admission;
mod children;
mod discovery;
mod fixtures;
mod health_scripts;
mod installations;
mod one_sync;
mod options;
mod permissions;
mod projects;
mod sets;
mod sources;
