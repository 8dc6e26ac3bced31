//! The transformers that set plain fields: namespace, names, labels, annotations, replicas and images.

use wavegraph_source::{Node, Value};

use super::build::Build;
use super::config::Config;
use super::directory::Directory;
use super::fields::{FieldSpec, KindFilter, extend_specs};
use super::{patch, replacements};

/// Everything that a kustomization's own fields ask for, in kustomize's order.
pub(super) fn run_all(build: &mut Build, directory: Directory, kustomization: &Node) {
    let config = build.config();
    let field = |key| kustomization.field(key);
    for entry in field("patchesStrategicMerge").items() {
        build.each(|build| patch::legacy_merge(build, directory, entry));
    }
    for entry in field("patches").items() {
        build.each(|build| patch::patch(build, directory, entry));
    }
    namespace(
        build,
        field("namespace"),
        &config.namespace,
        &Node::default(),
    );
    affixes(build, field("namePrefix").str(), "", &config.name_prefix);
    affixes(build, "", field("nameSuffix").str(), &config.name_suffix);
    for entry in field("labels").items() {
        pairs(build, entry.field("pairs"), &label_specs(entry, &config));
    }
    pairs(build, field("commonLabels"), &config.common_labels);
    pairs(build, field("commonAnnotations"), &config.annotations);
    for entry in field("patchesJson6902").items() {
        build.each(|build| patch::legacy_json(build, directory, entry, "patch"));
    }
    field("replicas")
        .items()
        .iter()
        .for_each(|entry| replicas(build, entry, &config.replicas));
    for entry in field("images")
        .items()
        .iter()
        .chain(field("imageTags").items())
    {
        image(build, entry, &config.images);
    }
    for entry in field("replacements").items() {
        build.each(|build| replacements::replace(build, directory, entry));
    }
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
pub(super) fn namespace(build: &mut Build, namespace: &Node, specs: &[FieldSpec], options: &Node) {
    if namespace.non_empty().is_none() {
        return;
    }
    let unset_only = options.field("unsetOnly").is_true();
    let mut set = |field: &mut Node| {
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
                spec.visit(object, &mut set);
            }
        }
    }
    build.drop_duplicates();
}

pub(super) fn affixes(build: &mut Build, prefix: &str, suffix: &str, specs: &[FieldSpec]) {
    if prefix.is_empty() && suffix.is_empty() {
        return;
    }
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
            spec.visit(&mut resource.object, &mut |field| {
                *field = Node::string(
                    [prefix, &field.text().unwrap_or_default(), suffix].concat(),
                    field.span,
                );
            });
        }
    }
}

/// Sets labels or annotations.
pub(super) fn pairs(build: &mut Build, pairs: &Node, specs: &[FieldSpec]) {
    if pairs.entries().is_empty() {
        return;
    }
    let as_string = |value: &Node| match value.as_str() {
        Some(_) => value.clone(),
        None => Node {
            value: Value::Str(value.text().unwrap_or_default().into()),
            ..*value
        },
    };
    for resource in &mut build.resources {
        for spec in specs {
            spec.visit(&mut resource.object, &mut |field| {
                if field.is_mapping() || (field.is_null() && spec.create) {
                    pairs
                        .entries()
                        .iter()
                        .for_each(|pair| field.set(&pair.key, as_string(&pair.value)));
                }
            });
        }
    }
}

pub(super) fn replicas(build: &mut Build, entry: &Node, specs: &[FieldSpec]) {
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
                spec.visit(&mut resource.object, &mut |field| *field = count.clone());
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
}

pub(super) fn image(build: &mut Build, entry: &Node, specs: &[FieldSpec]) {
    let mut update = |field: &mut Node| {
        if let Some(image) = retagged(field.str(), entry) {
            *field = Node::string(image, entry.span);
        }
    };
    let objects = build
        .resources
        .iter_mut()
        .map(|resource| &mut resource.object);
    for object in objects.filter(|object| !object.is_crd()) {
        if let Some(changed) = with_container_images(&object.node, entry) {
            object.node = changed;
        }
        specs
            .iter()
            .for_each(|spec| spec.visit_existing(object, &mut update));
    }
}

/// `node` with the images of containers at any depth changed, if any are. The rest stays shared.
fn with_container_images(node: &Node, entry: &Node) -> Option<Node> {
    let mut changed: Option<Node> = None;
    for (index, item) in node.items().iter().enumerate() {
        if let Some(item) = with_container_images(item, entry) {
            changed.get_or_insert_with(|| node.clone()).items_mut()?[index] = item;
        }
    }
    for field in node.entries() {
        let mut value = with_container_images(&field.value, entry);
        if matches!(field.key.as_str(), "containers" | "initContainers") {
            for (index, container) in field.value.items().iter().enumerate() {
                if let Some(image) = retagged(container.field("image").str(), entry) {
                    let containers = value
                        .get_or_insert_with(|| field.value.clone())
                        .items_mut()?;
                    containers[index].set("image", Node::string(image, entry.span));
                }
            }
        }
        if let Some(value) = value {
            changed
                .get_or_insert_with(|| node.clone())
                .set(&field.key, value);
        }
    }
    changed
}

fn retagged(image: &str, entry: &Node) -> Option<String> {
    let rest = image.strip_prefix(entry.field("name").non_empty()?)?;
    let is_tag = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.{}-:@".contains(&byte))
    };
    if !(rest.is_empty() || (rest.starts_with([':', '@']) && is_tag(rest))) {
        return None;
    }
    let (tagged, old_digest) = image.split_once('@').unwrap_or((image, ""));
    let (name, old_tag) = tagged
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .unwrap_or((tagged, ""));
    let (tag, digest) = match ["newTag", "digest", "tagSuffix"]
        .map(|key| entry.field(key).text().unwrap_or_default())
    {
        [tag, digest, _] if !tag.is_empty() || !digest.is_empty() => {
            (tag.into_owned(), digest.into_owned())
        }
        [_, _, suffix] if !suffix.is_empty() => ([old_tag, &suffix].concat(), String::new()),
        _ => (old_tag.to_owned(), old_digest.to_owned()),
    };
    let marked = |mark: &str, part: String| {
        if part.is_empty() {
            part
        } else {
            [mark, &part].concat()
        }
    };
    Some(
        [
            entry.field("newName").non_empty().unwrap_or(name),
            &marked(":", tag),
            &marked("@", digest),
        ]
        .concat(),
    )
}
