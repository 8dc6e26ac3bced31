//! `plan`, `why`, `impact` and `fix`, on Argo CD platforms.

mod agreement;
mod fix_from_nothing;
mod fix_gates;
mod fix_health_script;
mod fix_offshoots;
mod fix_only;
mod fix_random;
mod fix_templates;
mod fix_waits;
mod fix_waves;
mod plan;
mod platform;
mod questions;
