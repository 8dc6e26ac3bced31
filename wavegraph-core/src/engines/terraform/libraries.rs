//! Modules that are kept to be called, although nothing here calls them.

use wavegraph_hcl::{Kind, Library, Module};

use super::state::files_near;
use crate::engines::entry::Candidate;

/// Marks each module in a library that shows no sign of being applied. Where nothing else is, a
/// repository of modules is what the user wants checked, and `choose` reads them after all.
pub(super) fn set_aside(library: &Library, candidates: &mut [Candidate]) {
    for candidate in candidates {
        let mut folders = candidate.path.split('/');
        let mut below = folders.by_ref().skip_while(|folder| !is_library(folder));
        // An example inside a module is there to be applied.
        let is_in_library = below.next().is_some() && !below.any(|it| it.starts_with("example"));
        if is_in_library && !is_applied(library, &library.module(&candidate.path)) {
            let reason =
                "nothing calls this module, and it has no backend, provider or variables file";
            candidate.retired = Some(reason.into());
        }
    }
}

fn is_library(folder: &str) -> bool {
    folder == "module" || folder.ends_with("modules")
}

fn is_applied(library: &Library, module: &Module) -> bool {
    module.backend().is_some()
        || module.of_kind(Kind::Provider).next().is_some()
        || !files_near(library, &module.directory, |_| true).is_empty()
}
