//! Entry points for the fuzzers, the benchmarks and comparisons with real tools. Not an API.

pub mod flux;
pub mod helm;
pub mod kustomize;
pub mod terraform;
pub mod work;
pub mod yaml;
