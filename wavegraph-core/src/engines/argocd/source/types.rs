//! The types of an Application's fields. Argo CD decodes patches and overrides into Go structs, which
//! fails on a value of another type and passes over a field that it does not know.
//!
//! It follows `pkg/apis/application/v1alpha1/types.go`.

use Type::{Fields, Flag, List, Number, Text, TextMap};
use wavegraph_graph::holds_ciphertext;
use wavegraph_render::kustomize;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Sources, Span, path};

enum Type {
    Text,
    Flag,
    Number,
    TextMap,
    List(&'static Type),
    /// Each row gives one type to several names.
    Fields(&'static [(&'static str, Type)]),
}

const TEXTS: Type = List(&Text);
const PAIRS: Type = List(&Fields(&[("name value path", Text), ("forceString", Flag)]));
const HELM: Type = Fields(&[
    ("releaseName values version namespace kubeVersion", Text),
    ("valueFiles apiVersions", TEXTS),
    ("parameters fileParameters", PAIRS),
    (
        "passCredentials ignoreMissingValueFiles skipCrds skipTests skipSchemaValidation",
        Flag,
    ),
]);
const KUSTOMIZE: Type = Fields(&[
    ("namePrefix nameSuffix namespace version kubeVersion", Text),
    ("images components apiVersions", TEXTS),
    ("commonLabels commonAnnotations", TextMap),
    (
        "forceCommonLabels forceCommonAnnotations commonAnnotationsEnvsubst",
        Flag,
    ),
    (
        "ignoreMissingComponents labelWithoutSelector labelIncludeTemplates",
        Flag,
    ),
    (
        "patches replicas",
        List(&Fields(&[("name path patch", Text)])),
    ),
]);
const SOURCE: Type = Fields(&[
    ("repoURL path targetRevision chart ref name", Text),
    ("helm", HELM),
    ("kustomize", KUSTOMIZE),
    (
        "directory",
        Fields(&[("include exclude", Text), ("recurse", Flag)]),
    ),
    ("plugin", Fields(&[("name", Text), ("env", PAIRS)])),
]);
const METADATA: Type = Fields(&[
    ("name namespace", Text),
    ("labels annotations", TextMap),
    ("finalizers", TEXTS),
]);
const BACKOFF: Type = Fields(&[("duration maxDuration", Text), ("factor", Number)]);
const SYNC_POLICY: Type = Fields(&[
    (
        "automated",
        Fields(&[("enabled prune selfHeal allowEmpty", Flag)]),
    ),
    ("syncOptions", TEXTS),
    ("retry", Fields(&[("limit", Number), ("backoff", BACKOFF)])),
    ("managedNamespaceMetadata", METADATA),
]);
const SPEC: Type = Fields(&[
    ("project", Text),
    ("source", SOURCE),
    ("sources", List(&SOURCE)),
    ("destination", Fields(&[("name server namespace", Text)])),
    ("syncPolicy", SYNC_POLICY),
    ("ignoreDifferences info", List(&Fields(&[]))),
    ("revisionHistoryLimit", Number),
]);
const APPLICATION: Type = Fields(&[("metadata", METADATA), ("spec", SPEC)]);

/// What a plain `yes` or `off` is by the time that Argo CD gets it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engines::argocd) enum Booleans {
    /// A boolean, as in YAML 1.1.
    Old,
    /// Perhaps a string: Kustomize puts such words in quotes.
    MayBeQuoted,
}

impl Booleans {
    /// For the manifest in which `span` lies.
    pub(in crate::engines::argocd) fn in_manifest(sources: &Sources, span: Span) -> Booleans {
        let is_built = |file: &str| {
            path::ancestors(path::parent(file)).any(|at| kustomize::file_in(sources, at).is_some())
        };
        match sources.file_of(span) {
            Some(file) if !is_built(&file.path) => Booleans::Old,
            _ => Booleans::MayBeQuoted,
        }
    }

    pub(in crate::engines::argocd) fn is_string(self, value: &Node) -> bool {
        value.as_str().is_some() && (self == Booleans::MayBeQuoted || value.as_bool().is_none())
    }
}

/// Whether something puts another value here, of any type, before Argo CD reads it.
pub(in crate::engines::argocd) fn is_unknown(value: &Node) -> bool {
    value.str().contains("${") || holds_ciphertext(value.str())
}

/// `holder` names what is checked, for the message.
pub(in crate::engines::argocd) fn check_application(
    node: &Node,
    booleans: Booleans,
    holder: &str,
) -> Result<(), Problem> {
    Checker { booleans, holder }.check(node, &APPLICATION, None)
}

pub(in crate::engines::argocd) fn check_text_map(
    node: &Node,
    booleans: Booleans,
    holder: &str,
) -> Result<(), Problem> {
    Checker { booleans, holder }.check(node, &TextMap, None)
}

pub(super) fn check_source(node: &Node, holder: &str) -> Result<(), Problem> {
    Checker {
        booleans: Booleans::Old,
        holder,
    }
    .check(node, &SOURCE, None)
}

struct Checker<'a> {
    booleans: Booleans,
    holder: &'a str,
}

impl Checker<'_> {
    /// `key` is the field that holds `node`, unless that is the whole.
    fn check(&self, node: &Node, wanted: &Type, key: Option<&str>) -> Result<(), Problem> {
        let (fits, described) = match wanted {
            Text => (self.booleans.is_string(node), "a string (put it in quotes)"),
            Flag => (node.as_bool().is_some(), "true or false"),
            Number => (node.as_int().is_some(), "a whole number"),
            List(_) => (node.is_sequence(), "a list"),
            TextMap | Fields(_) => (node.is_mapping(), "a mapping"),
        };
        if !fits && !node.is_null() && !is_unknown(node) {
            let holder = self.holder;
            let message = match key {
                Some(key) => format!("in {holder}, `{key}` must be {described}"),
                None => format!("{holder} must be {described}"),
            };
            return Err(Problem::refused(message, node.span));
        }
        match wanted {
            Text | Flag | Number => Ok(()),
            List(item) => node
                .items()
                .iter()
                .try_for_each(|it| self.check(it, item, key)),
            TextMap => node
                .entries()
                .iter()
                .try_for_each(|it| self.check(&it.value, &Text, Some(&it.key))),
            Fields(rows) => node.entries().iter().try_for_each(|entry| {
                match rows
                    .iter()
                    .find(|(names, _)| names.split(' ').any(|name| entry.key == name))
                {
                    Some((_, wanted)) => self.check(&entry.value, wanted, Some(&entry.key)),
                    None => Ok(()),
                }
            }),
        }
    }
}
