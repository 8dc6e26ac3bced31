//! Any text as a Go template with Sprig functions.
#![no_main]

use wavegraph_render::standalone::helm;

const DATA: &str =
    "{Values: {name: web, replicas: 2, ratio: 0.5, on: true, list: [a, 1], map: {a: {b: c}}}}";

libfuzzer_sys::fuzz_target!(|template: &str| {
    _ = helm::render_template(template, DATA);
});
