//! Values as YAML, JSON and TOML, byte for byte as Go's libraries write them: charts hash such text.
//! Every value must have been measured.

mod json;
mod scalar;
mod toml;
mod yaml;

pub(super) use json::{JsonStyle, to_json};
pub(super) use toml::to_toml;
pub(super) use yaml::to_pretty_yaml;
pub use yaml::to_yaml;
