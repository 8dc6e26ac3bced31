//! The transformers that set plain fields: namespace, names, labels, annotations and replicas.

use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Span, Value};

use super::build::Build;
use super::config::Config;
use super::directory::Directory;
use super::fields::{FieldSpec, KindFilter, extend_specs};
use super::limits::Cost;
use super::patch::Patch;
use super::{images, replacements};

/// The transformers that a kustomization's own fields ask for, with the files that they name.
pub(super) struct Loaded<'a> {
    kustomization: &'a Node,
    /// `patchesStrategicMerge`, then `patches`.
    early_patches: Vec<Patch<'a>>,
    json_patches: Vec<Patch<'a>>,
    replacements: Vec<Node>,
}

impl<'a> Loaded<'a> {
    /// Leaves out, and reports, what cannot be read.
    pub(super) fn new(
        build: &mut Build,
        directory: Directory,
        kustomization: &'a Node,
    ) -> Loaded<'a> {
        let release = build.program.release;
        let legacy = kustomization.field("patchesStrategicMerge");
        let mut early_patches = load_each(build, legacy, |entry| {
            Patch::read_legacy_merge(directory, entry)
        });
        let are_all_read = !early_patches.is_empty() && early_patches.len() == legacy.items().len();
        if are_all_read && early_patches.iter().all(Patch::is_empty) {
            build.report(Problem::refused(
                "all of these patches are empty",
                legacy.span,
            ));
        }
        early_patches.extend(load_each(build, kustomization.field("patches"), |entry| {
            Patch::read(directory, entry, release)
        }));
        Loaded {
            kustomization,
            early_patches,
            json_patches: load_each(build, kustomization.field("patchesJson6902"), |entry| {
                Patch::read_legacy_json(directory, entry, "patch")
            }),
            replacements: load_each(build, kustomization.field("replacements"), |entry| {
                replacements::load(directory, entry)
            }),
        }
    }

    /// Runs them in kustomize's order. Only a limit ends this early.
    pub(super) fn run(&self, build: &mut Build) -> Result<(), Problem> {
        let config = build.config()?;
        let field = |key| self.kustomization.field(key);
        let unset = Node::default();
        for patch in &self.early_patches {
            build.each(|build| patch.apply(build));
        }
        namespace(build, field("namespace"), &config.namespace, &unset)?;
        affixes(build, field("namePrefix"), &unset, &config.name_prefix)?;
        affixes(build, &unset, field("nameSuffix"), &config.name_suffix)?;
        for entry in field("labels").items() {
            pairs(build, entry.field("pairs"), &label_specs(entry, &config))?;
        }
        pairs(build, field("commonLabels"), &config.common_labels)?;
        pairs(build, field("commonAnnotations"), &config.annotations)?;
        for patch in &self.json_patches {
            build.each(|build| patch.apply(build));
        }
        for entry in field("replicas").items() {
            replicas(build, entry, &config.replicas)?;
        }
        for entry in field("images")
            .items()
            .iter()
            .chain(field("imageTags").items())
        {
            images::retag(build, entry, &config.images)?;
        }
        for loaded in &self.replacements {
            build.each(|build| replacements::replace(build, loaded));
        }
        Ok(())
    }
}

fn load_each<'a, T>(
    build: &mut Build,
    list: &'a Node,
    load: impl Fn(&'a Node) -> Result<T, Problem>,
) -> Vec<T> {
    list.items()
        .iter()
        .filter_map(|entry| build.each(|_| load(entry)))
        .collect()
}

/// Pays for trying `specs` on every object, and for the fields that they may create.
pub(super) fn pay_for_specs(
    build: &mut Build,
    specs: &[FieldSpec],
    span: Span,
) -> Result<(), Problem> {
    let mut times = 1;
    for spec in specs {
        build.budget.nest(spec.path.len(), span)?;
        // Most specs are for one kind, and are not followed into other objects.
        times += if spec.kinds.kind.is_empty() {
            spec.path.len()
        } else {
            1
        };
    }
    build.scan(times, span)
}

fn label_specs(entry: &Node, config: &Config) -> Vec<FieldSpec> {
    let mut specs = FieldSpec::read_all(entry.field("fields"));
    extend_specs(&mut specs, &config.labels);
    if entry.field("includeSelectors").is_true() {
        extend_specs(&mut specs, &config.common_labels);
    } else if entry.field("includeTemplates").is_true() {
        extend_specs(&mut specs, &config.template_labels);
    }
    extend_specs(
        &mut specs,
        &[FieldSpec::new(
            KindFilter::default(),
            "metadata/labels",
            true,
        )],
    );
    specs
}

/// `options` is a NamespaceTransformer's configuration, or null.
pub(super) fn namespace(
    build: &mut Build,
    namespace: &Node,
    specs: &[FieldSpec],
    options: &Node,
) -> Result<(), Problem> {
    if namespace.non_empty().is_none() {
        return Ok(());
    }
    pay_for_specs(build, specs, namespace.span)?;
    build
        .budget
        .spend(Cost::Written, build.resources.len(), namespace.span)?;
    let unset_only = options.field("unsetOnly").is_true();
    let set = |field: &mut Node| {
        if !(unset_only && field.non_empty().is_some()) {
            *field = namespace.clone();
        }
    };
    let moves_subject = |subject: &Node| match options.field("setRoleBindingSubjects").str() {
        "none" => false,
        "allServiceAccounts" => subject.field("kind").str() == "ServiceAccount",
        _ => subject.field("name").str() == "default",
    };
    for resource in build
        .resources
        .iter_mut()
        .filter(|resource| !resource.from_chart)
    {
        resource.remember_id();
        let is_cluster_scoped = resource
            .earlier_ids
            .last()
            .is_some_and(|id| id.is_cluster_scoped());
        let object = &mut resource.object;
        if !is_cluster_scoped {
            set(object.node.slot("metadata").slot("namespace"));
        }
        let is_binding = matches!(object.kind(), "RoleBinding" | "ClusterRoleBinding");
        if is_binding
            && let Some(subjects) = object.node.get_mut("subjects").and_then(Node::items_mut)
        {
            subjects
                .iter_mut()
                .filter(|subject| moves_subject(subject))
                .for_each(|it| set(it.slot("namespace")));
        }
        for spec in specs {
            let is_skipped = spec.is_at(&["metadata", "namespace"])
                || (spec.is_at(&["metadata", "name"]) && object.api_version() != "v1")
                || (is_binding
                    && !spec.kinds.kind.is_empty()
                    && spec.is_at(&["subjects", "namespace"]));
            if !is_skipped {
                spec.visit(
                    object,
                    &mut build.budget,
                    namespace.span,
                    &mut |field, _| {
                        set(field);
                        Ok(())
                    },
                )?;
            }
        }
    }
    build.drop_duplicates(namespace.span)
}

pub(super) fn affixes(
    build: &mut Build,
    prefix: &Node,
    suffix: &Node,
    specs: &[FieldSpec],
) -> Result<(), Problem> {
    let span = prefix.span.or(suffix.span);
    let (prefix, suffix) = (prefix.str(), suffix.str());
    if prefix.is_empty() && suffix.is_empty() {
        return Ok(());
    }
    pay_for_specs(build, specs, span)?;
    for resource in &mut build.resources {
        if matches!(
            resource.original_id().kind.as_str(),
            "CustomResourceDefinition" | "APIService" | "Namespace"
        ) {
            continue;
        }
        for spec in specs {
            if spec.is_at(&["metadata", "name"]) && spec.kinds.matches(&resource.object) {
                resource.remember_id();
                resource
                    .prefixes
                    .extend((!prefix.is_empty()).then(|| prefix.into()));
                resource
                    .suffixes
                    .extend((!suffix.is_empty()).then(|| suffix.into()));
            }
            spec.visit(
                &mut resource.object,
                &mut build.budget,
                span,
                &mut |field, budget| {
                    let text = [prefix, &field.text().unwrap_or_default(), suffix].concat();
                    // The affixes are kept beside the new name.
                    budget.spend_on_text(Cost::Written, 2 * text.len(), span)?;
                    *field = Node::string(text, field.span);
                    Ok(())
                },
            )?;
        }
    }
    Ok(())
}

/// Sets labels or annotations.
pub(super) fn pairs(build: &mut Build, pairs: &Node, specs: &[FieldSpec]) -> Result<(), Problem> {
    let count = pairs.entries().len();
    if count == 0 {
        return Ok(());
    }
    pay_for_specs(build, specs, pairs.span)?;
    let as_string = |value: &Node| match value.as_str() {
        Some(_) => value.clone(),
        None => Node {
            value: Value::Str(value.text().unwrap_or_default().into()),
            ..*value
        },
    };
    for resource in &mut build.resources {
        for spec in specs {
            spec.visit(
                &mut resource.object,
                &mut build.budget,
                pairs.span,
                &mut |field, budget| {
                    if field.is_mapping() || (field.is_null() && spec.create) {
                        let size = count + field.entries().len();
                        budget.spend(Cost::Written, size, pairs.span)?;
                        budget.spend(Cost::Steps, count * size / 16, pairs.span)?;
                        pairs
                            .entries()
                            .iter()
                            .for_each(|pair| field.set(&pair.key, as_string(&pair.value)));
                    }
                    Ok(())
                },
            )?;
        }
    }
    Ok(())
}

pub(super) fn replicas(
    build: &mut Build,
    entry: &Node,
    specs: &[FieldSpec],
) -> Result<(), Problem> {
    pay_for_specs(build, specs, entry.span)?;
    let name = entry.field("name");
    let count = entry
        .get("count")
        .cloned()
        .unwrap_or_else(|| Node::new(Value::Int(0), entry.span));
    let mut is_found = false;
    for spec in specs {
        for resource in &mut build.resources {
            if spec.kinds.matches(&resource.object) && resource.any_id(|id| id.name == name.str()) {
                is_found = true;
                spec.visit(
                    &mut resource.object,
                    &mut build.budget,
                    entry.span,
                    &mut |field, _| {
                        *field = count.clone();
                        Ok(())
                    },
                )?;
            }
        }
    }
    if !is_found {
        build.report_absent(
            format!(
                "`replicas` names {}, but no workload is called that",
                name.str()
            ),
            name.span,
        );
    }
    Ok(())
}
