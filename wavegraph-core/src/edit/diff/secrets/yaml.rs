//! Secrets in YAML and JSON that parse.

use wavegraph_source::yaml::parse_embedded;
use wavegraph_source::{Entry, Node, SourceFile, Sources};

use super::{Ranges, text};

/// How deep YAML in strings, in YAML in strings, is followed.
const MOST_EMBEDDINGS: usize = 4;

pub(super) fn secrets(sources: &Sources, file: &SourceFile) -> Ranges {
    let mut search = Search {
        sources,
        text: &file.text,
        found: Ranges::new(),
    };
    for document in &file.yaml().documents {
        search.visit(document, 0);
    }
    search.found
}

struct Search<'a> {
    sources: &'a Sources,
    text: &'a str,
    found: Ranges,
}

impl Search<'_> {
    /// A Secret may stand at any depth: in a List, among a chart's extra objects, or in a patch.
    fn visit(&mut self, node: &Node, embeddings: usize) {
        self.hide_key(node, "stringData");
        match node.field("kind").str() {
            "Secret" => self.hide_key(node, "data"),
            "SecretList" => node
                .field("items")
                .items()
                .iter()
                .for_each(|item| self.hide_key(item, "data")),
            "SecretGenerator" => self.hide_key(node, "literals"),
            _ => {}
        }
        for generator in node.field("secretGenerator").items() {
            self.hide_key(generator, "literals");
        }
        if node.at("target.kind").str() == "Secret" {
            self.hide_patched_data(node.field("patch"));
        }
        // The form of a container's variables and of Helm parameters.
        if text::names_a_credential(node.field("name").str())
            && text::is_spelled_out(node.field("value").str())
        {
            self.hide(node.field("value"));
        }
        if node
            .as_str()
            .is_some_and(|text| text.contains("ecret") || text.contains("stringData"))
        {
            self.visit_string(node, embeddings);
        }
        for inner in node.children() {
            self.visit(inner, embeddings);
        }
    }

    fn visit_string(&mut self, string: &Node, embeddings: usize) {
        let parsed = parse_embedded(self.sources, string);
        if !parsed.is_whole() || embeddings == MOST_EMBEDDINGS {
            if !text::secret_manifests(string.str()).is_empty() {
                self.hide(string);
            }
            return;
        }
        for document in parsed
            .documents
            .iter()
            .filter(|document| document.as_str().is_none())
        {
            self.visit(document, embeddings + 1);
        }
    }

    /// A patch for a Secret need not name the kind itself.
    fn hide_patched_data(&mut self, patch: &Node) {
        let documents = match patch.as_str() {
            Some(_) => parse_embedded(self.sources, patch).documents,
            None => vec![patch.clone()],
        };
        if documents.is_empty() {
            self.hide(patch);
        }
        for document in &documents {
            self.hide_key(document, "data");
            let changes_data =
                |operation: &&Node| !operation.field("path").str().starts_with("/metadata");
            for operation in document.items().iter().filter(changes_data) {
                self.hide(operation.field("value"));
            }
        }
    }

    fn hide_key(&mut self, mapping: &Node, key: &str) {
        let Some(Entry {
            key_start, value, ..
        }) = mapping.entries().iter().find(|entry| entry.key == key)
        else {
            return;
        };
        if value.as_str().is_some() || value.children().next().is_some() {
            self.found
                .push(text::value_of_key(self.text, *key_start as usize));
            self.hide(value);
        }
    }

    /// The values in it too, which through an alias may be written anywhere.
    fn hide(&mut self, node: &Node) {
        if !node.span.is_none() {
            self.found.push(node.span.range());
        }
        node.children().for_each(|inner| self.hide(inner));
    }
}
