//! `wavegraph runbook`: the page, the script, the teardown, and all of them against real tools.

mod fixtures;
mod live;
mod page;
mod script;
mod sources;
mod teardown;
