//! Flux, tofu-controller and helmfile, from files to findings and fixes.

mod absent;
mod accounts;
mod encryption;
mod fix;
mod fix_causes;
mod fix_moves;
mod fix_waits;
mod fixture;
mod health;
mod helmfile;
mod kustomizations;
mod limits;
mod passwords;
mod paths;
mod releases;
mod roots;
mod tofu_controller;
mod workers;
