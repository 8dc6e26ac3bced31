//! Generated platforms, shared by the micro-benchmarks and the comparison with peers.

pub mod generate;
