//! A kustomization, then after a line of `===` the file `all.yaml`.
#![no_main]

use wavegraph_render::standalone::kustomize;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (index, objects) = text.split_once("\n===\n").unwrap_or((text, ""));
    kustomize::build_in_memory(&[("kustomization.yaml", index), ("all.yaml", objects)], "");
});
