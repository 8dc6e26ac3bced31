//! Files that look like manifests but configure a program. No cluster serves their kinds, so a sync
//! that holds one always fails (`getSyncTasks` in `gitops-engine/pkg/sync/sync_context.go`).

use indexmap::IndexMap;
use wavegraph_graph::holds_variable;
use wavegraph_source::Sources;
use wavegraph_source::manifest::Object;

use super::{Render, SourceDiagnostic};
use crate::engines::DiagnosticKind;
use crate::engines::argocd::model::Annotations;

/// Kubernetes' own groups without a dot. A CRD's group must have one.
const UNDOTTED_GROUPS: [&str; 6] = ["", "apps", "autoscaling", "batch", "extensions", "policy"];

/// Groups that only describe the files of a command.
const FILE_GROUPS: [&str; 6] = [
    "audit.k8s.io",
    "kubeadm.k8s.io",
    "kind.x-k8s.io",
    "k3d.io",
    "eksctl.io",
    "viaduct.ai",
];

/// Takes such objects out of `render`, with one diagnostic for each kind.
pub(super) fn refuse(sources: &Sources, render: &mut Render) {
    let objects = &mut render.rendered.objects;
    if !objects.iter().any(is_unservable) {
        return;
    }
    let crds = objects.iter().filter(|object| object.is_crd());
    let defined: Vec<String> = crds
        .map(|crd| crd.spec().field("group").str().to_owned())
        .collect();
    let mut first_of_kind = IndexMap::new();
    for object in objects.extract_if(.., |it| {
        is_unservable(it) && !defined.iter().any(|group| group == it.group())
    }) {
        first_of_kind
            .entry(object.kind().to_owned())
            .or_insert(object);
    }
    for object in first_of_kind
        .values()
        .filter(|object| !is_excluded(sources, object))
    {
        let kind = match object.api_version() {
            "" => format!("a {} without an apiVersion", object.kind()),
            api_version => format!("a {} of {api_version}", object.kind()),
        };
        let help = if is_kustomization(object) {
            "to build it with Kustomize, remove the source's `directory` options and point its path at the kustomization"
        } else {
            "move the file, or leave it out with `directory.exclude`"
        };
        render.diagnostics.push(SourceDiagnostic {
            kind: DiagnosticKind::Missing,
            message: format!("applies {kind}, which no cluster serves, so every sync fails"),
            help,
            span: object.span(),
        });
    }
}

fn is_kustomization(object: &Object) -> bool {
    matches!(object.kind(), "Kustomization" | "Component")
}

fn is_unservable(object: &Object) -> bool {
    let group = object.group();
    let configures_program = matches!(object.api_version(), "" | "builtin")
        || group.ends_with(".config.k8s.io")
        || FILE_GROUPS.contains(&group)
        || (!group.contains('.') && !UNDOTTED_GROUPS.contains(&group))
        || object.is("argoproj.io", "ConfigManagementPlugin");
    configures_program
        && !object.kind().is_empty()
        && !holds_variable(object.api_version())
        && !holds_variable(object.kind())
        && !Annotations::of(object)
            .hook_types()
            .any(|hook| hook == "Skip")
}

/// Whether Argo CD is told to ignore the object's group. This searches text, because the phase that
/// configures Argo CD may be rendered later.
fn is_excluded(sources: &Sources, object: &Object) -> bool {
    const KEY: &str = "resource.exclusions";
    let names_group = |text: &str| {
        text.split_once(KEY)
            .is_some_and(|(_, rest)| rest.contains(object.group()))
    };
    !object.group().is_empty()
        && sources
            .manifests_mentioning(KEY)
            .iter()
            .any(|file| names_group(&file.text))
}
