//! Which fields each transformer changes: kustomize's own tables, and what `configurations` adds.

mod references;
mod tables;

use std::sync::{Arc, LazyLock};

use wavegraph_source::Node;

use super::fields::{FieldSpec, KindFilter, extend_specs};

/// A field that holds the name of another object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reference {
    pub(super) target: KindFilter,
    pub(super) field: FieldSpec,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Config {
    pub(super) name_prefix: Vec<FieldSpec>,
    pub(super) name_suffix: Vec<FieldSpec>,
    pub(super) namespace: Vec<FieldSpec>,
    pub(super) labels: Vec<FieldSpec>,
    pub(super) common_labels: Vec<FieldSpec>,
    pub(super) template_labels: Vec<FieldSpec>,
    pub(super) annotations: Vec<FieldSpec>,
    pub(super) images: Vec<FieldSpec>,
    pub(super) replicas: Vec<FieldSpec>,
    pub(super) variables: Vec<FieldSpec>,
    pub(super) references: Vec<Reference>,
}

impl Config {
    /// About how many entries the built-in tables have.
    pub(super) const BUILT_IN_ENTRIES: usize = 200;

    /// The built-in tables with these `configurations` files' entries.
    pub(super) fn with(files: &[Node]) -> Arc<Config> {
        static BUILT_IN: LazyLock<Arc<Config>> = LazyLock::new(|| Arc::new(tables::built_in()));
        let mut config = BUILT_IN.clone();
        files
            .iter()
            .for_each(|file| Arc::make_mut(&mut config).add(file));
        config
    }

    fn add(&mut self, file: &Node) {
        for (key, specs) in [
            ("namePrefix", &mut self.name_prefix),
            ("nameSuffix", &mut self.name_suffix),
            ("namespace", &mut self.namespace),
            ("labels", &mut self.labels),
            ("commonLabels", &mut self.common_labels),
            ("templateLabels", &mut self.template_labels),
            ("commonAnnotations", &mut self.annotations),
            ("images", &mut self.images),
            ("replicas", &mut self.replicas),
            ("varReference", &mut self.variables),
        ] {
            extend_specs(specs, &FieldSpec::read_all(file.field(key)));
        }
        for target in file.field("nameReference").items() {
            for field in FieldSpec::read_all(target.field("fieldSpecs")) {
                let reference = Reference {
                    target: KindFilter::read(target),
                    field,
                };
                if !self.references.contains(&reference) {
                    self.references.push(reference);
                }
            }
        }
    }
}
