//! Any text under Flux's substitution.
#![no_main]

use wavegraph_render::standalone::substitute::envsubst;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = envsubst(text, &[("A", "naïve/path.txt"), ("B", "")]);
});
