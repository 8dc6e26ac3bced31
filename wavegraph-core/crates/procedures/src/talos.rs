//! The manifests that a Talos machine config has applied when the cluster is made.

use wavegraph_source::{Node, SourceFile, yaml};

use crate::reader::{Reader, Site};
use crate::stream::Piece;
use crate::{Apply, Content, holes, manifests};

const EXTRA: &str = "extraManifests";
const INLINE: &str = "inlineManifests";

pub(crate) fn is_machine_config(file: &SourceFile) -> bool {
    let text = &file.text;
    text.contains("Manifests")
        && (text.contains(EXTRA) || text.contains(INLINE))
        && (text.contains("cluster:")
            || text.contains("/cluster/")
            || text.contains("clusterName:"))
}

impl Reader<'_> {
    pub(crate) fn read_machine_config(&mut self, file: &SourceFile) {
        let is_template =
            file.text.contains("{{") || file.text.contains("{%") || file.text.contains("%{");
        let is_yaml = matches!(
            wavegraph_source::path::extension(&file.path),
            "yaml" | "yml"
        );
        let documents = match file.yaml() {
            parsed if parsed.error.is_none() && (is_yaml || !is_template) => {
                Some(parsed.documents.clone())
            }
            _ => manifests::documents(&without_directives(&file.text), file.head()),
        };
        match documents {
            Some(documents) => documents
                .iter()
                .for_each(|document| self.read_patch(file, document)),
            None => self.unread("it is not valid YAML without the values that it is given"),
        }
    }

    /// Reads a machine config, a patch of one, or talhelper's list of patches.
    fn read_patch(&mut self, file: &SourceFile, patch: &Node) {
        self.nested(|reader| {
            for key in [EXTRA, INLINE] {
                reader.read_manifests(file, key, patch.field("cluster").field(key).items());
                let is_added = patch
                    .field("path")
                    .str()
                    .starts_with(&format!("/cluster/{key}"));
                match patch.field("value") {
                    value if is_added && value.is_sequence() => {
                        reader.read_manifests(file, key, value.items())
                    }
                    value if is_added => {
                        reader.read_manifests(file, key, std::slice::from_ref(value))
                    }
                    _ => {}
                }
            }
            if patch.field("clusterName").as_str().is_some() {
                reader.read_manifests(file, INLINE, patch.field(INLINE).items());
            }
            let lists = [
                patch,
                patch.field("patches"),
                patch.at("controlPlane.patches"),
            ];
            for inner in lists.into_iter().flat_map(Node::items) {
                match inner.as_str() {
                    Some(text) if text.contains("Manifests") => {
                        let parsed = yaml::parse_embedded(reader.sources, inner);
                        parsed
                            .documents
                            .iter()
                            .for_each(|document| reader.read_patch(file, document));
                    }
                    _ => reader.read_patch(file, inner),
                }
            }
        });
    }

    fn read_manifests(&mut self, file: &SourceFile, key: &str, items: &[Node]) {
        for item in items {
            let name = item.get("name").unwrap_or(item);
            self.site = Site::Named(format!("{key}: {}", name.str()), name.span);
            let piece = match item.as_str() {
                Some(url) if key == EXTRA && !holes::is_hole(url) => {
                    Piece::manifests(Content::Url(url.to_owned()))
                }
                _ => self.inline_manifest(file, item.field("contents")),
            };
            self.apply(vec![piece], &Apply::in_namespace(None), None);
        }
    }

    fn inline_manifest(&self, file: &SourceFile, contents: &Node) -> Piece {
        let directory = crate::paths::absolute(wavegraph_source::path::parent(&file.path));
        // talhelper reads `@FILE` from a file.
        if let Some(path) = contents
            .str()
            .strip_prefix('@')
            .and_then(|name| self.resolve(&directory, name))
        {
            return Piece::File(path);
        }
        let parsed = yaml::parse_embedded(self.sources, contents);
        match parsed.error.is_none() && !parsed.documents.is_empty() {
            true => Piece::manifests(manifests::content_of_documents(&parsed.documents)),
            false => Piece::Unknown("its manifest is not known".to_owned()),
        }
    }
}

/// A Jinja or Terraform template as text with holes.
fn without_directives(template: &str) -> String {
    let lines = template
        .split_inclusive('\n')
        .filter(|line| !line.trim_start().starts_with("%{"));
    manifests::template_with_holes(&lines.collect::<String>())
}
