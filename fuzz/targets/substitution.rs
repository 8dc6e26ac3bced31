//! Any text under Flux's substitution.
#![no_main]

use wavegraph_core::internals::flux;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = flux::substitute(text, &[("A", "naïve/path.txt"), ("B", "")]);
});
