//! Where a file's text holds secret values. Where it parses that goes by structure, and always by text too.

mod hcl;
mod text;
mod yaml;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_hcl::{Body, parse};
use wavegraph_source::{SourceFile, Sources, path};

use crate::edit::changes::Change;

type Ranges = Vec<Range<usize>>;
type Names = FxHashSet<SmolStr>;

pub(super) struct Finder<'a> {
    sources: &'a Sources,
    changes: &'a BTreeMap<String, Change>,
    sensitive_variables: OnceCell<Names>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(sources: &'a Sources, changes: &'a BTreeMap<String, Change>) -> Finder<'a> {
        Finder {
            sources,
            changes,
            sensitive_variables: OnceCell::new(),
        }
    }

    /// The secret parts of `content`, which is what the file at `path` holds or will hold.
    pub(super) fn secrets_in(&self, path: &str, content: &str) -> Ranges {
        let alone = Sources::in_memory([(path::file_name(path), content)]);
        let Ok(file) = alone.file(path::file_name(path)) else {
            return std::iter::once(0..content.len()).collect();
        };
        let mut found = text::credentials(&file.text);
        let is_parsed = if is_terraform(path) {
            let sensitive = self.sensitive_variables();
            found.extend(text::assignments(&file.text, sensitive));
            let body = terraform_body(&file);
            found.extend(body.iter().flat_map(|body| hcl::secrets(body, sensitive)));
            let may_hold_values =
                path.contains(".tfvars") || file.text.contains("inputs") || has_mark(&file);
            if body.is_none() && may_hold_values {
                // Nothing tells which of its values are sensitive.
                found.push(0..file.text.len());
            }
            // Manifests in its heredocs are only text.
            false
        } else {
            found.extend(yaml::secrets(&alone, &file));
            file.yaml().is_whole() && !file.text.contains("{{")
        };
        if !is_parsed {
            found.extend(text::secret_manifests(&file.text));
        }
        // The file was read without its byte-order mark.
        let mark = content.len() - file.text.len();
        found
            .into_iter()
            .map(|range| range.start + mark..range.end + mark)
            .collect()
    }

    /// Those of every module, since a file of values does not say which module it is for.
    fn sensitive_variables(&self) -> &Names {
        self.sensitive_variables.get_or_init(|| {
            let before = self
                .changes
                .iter()
                .filter_map(|(path, change)| Some((path, change.before.clone()?)));
            let after = self
                .changes
                .iter()
                .filter_map(|(path, change)| Some((path, change.after.clone()?)));
            let mut names = Names::default();
            for sources in [
                self.sources,
                &Sources::in_memory(before),
                &Sources::in_memory(after),
            ] {
                let paths = sources
                    .files_with_ignored()
                    .into_iter()
                    .filter(|path| is_terraform(path));
                for file in paths.filter_map(|path| sources.file(&path).ok()) {
                    if has_mark(&file) {
                        names.extend(
                            terraform_body(&file)
                                .iter()
                                .flat_map(hcl::sensitive_variables),
                        );
                    }
                }
            }
            names
        })
    }
}

fn is_terraform(path: &str) -> bool {
    let extension = path::extension(path.strip_suffix(".json").unwrap_or(path));
    matches!(extension, "tf" | "tofu" | "tfvars" | "tfbackend" | "hcl")
}

fn has_mark(file: &SourceFile) -> bool {
    hcl::MARKS.iter().any(|mark| file.text.contains(mark))
}

fn terraform_body(file: &SourceFile) -> Option<Body> {
    if path::extension(&file.path) != "json" {
        parse::body(file).ok()
    } else {
        parse::json_body(file).ok()
    }
}
