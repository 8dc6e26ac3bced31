//! Manifests that are applied as they are written.

use wavegraph_source::Span;
use wavegraph_source::manifest::{Problem, Rendered};

use super::Renderer;

impl Renderer {
    /// The objects in one YAML or JSON file, which is named at `reference`.
    pub fn manifest_file(&self, path: &str, reference: Span) -> Rendered {
        match self.sources.file(path) {
            Ok(file) => {
                let mut rendered = Rendered::of_documents(file.yaml());
                rendered.problems.extend(Problem::of_lost_separator(&file));
                rendered
            }
            Err(error) => Rendered::failed(Problem::unreadable(
                &self.sources.shown(path),
                &error,
                reference,
            )),
        }
    }
}
