//! Any bytes as a YAML file.
#![no_main]

use wavegraph_source::standalone as yaml;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = yaml::parse_and_locate(bytes);
});
