//! `plan`, `why`, `impact` and `fix`, on Argo CD platforms.

mod fix_gates;
mod fix_offshoots;
mod fix_random;
mod fix_waves;
mod plan;
mod platform;
mod questions;
