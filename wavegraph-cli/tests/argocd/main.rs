//! What Argo CD would do with a repository.

mod admission;
mod children;
mod discovery;
mod fixtures;
mod one_sync;
mod options;
mod projects;
mod sets;
mod sources;
