//! Each renderer on its own, from files to plain data: for the fuzzers, the benchmarks and
//! comparisons with the real tools.

pub mod helm;
pub mod kustomize;
pub mod substitute;
