//! A whole repository, each file under a line of `-- path --`, through every reader and report.
#![no_main]

use wavegraph_core::{Loader, Policy, TextStyle};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = text
        .split("\n-- ")
        .filter_map(|file| file.split_once(" --\n"));
    if let Ok(platform) = Loader::from_files(files).load() {
        platform.to_text(&Policy::default(), TextStyle::default().verbose(true));
        platform.plan().to_json();
        platform.fix(&Default::default());
    }
});
