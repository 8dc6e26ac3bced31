//! Flux, tofu-controller and helmfile, from files to findings and fixes.

mod fix;
mod fix_moves;
mod fix_waits;
mod fixture;
mod helmfile;
mod kustomizations;
mod limits;
mod passwords;
mod releases;
mod roots;
mod tofu_controller;
