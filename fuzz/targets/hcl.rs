//! Any text as a Terraform expression and as a file.
#![no_main]

use wavegraph_hcl::standalone as terraform;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = terraform::evaluate(text);
    _ = terraform::parse("main.tf", text);
});
