//! The fields that a kustomization may have. Kustomize refuses any other, but ignores their case.
//!
//! Its counterpart is kustomize's `api/types/kustomization.go`.

use Shape::{Any, Fields, Flag, List, Number, Text, TextMap};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Value};

use super::resource::key_span;

enum Shape {
    Any,
    Text,
    Flag,
    Number,
    TextMap,
    List(&'static Shape),
    /// Each row gives one shape to several names.
    Fields(&'static [(&'static str, Shape)]),
}

const TEXTS: Shape = List(&Text);
const SELECTOR: Shape = Fields(&[(
    "group version kind name namespace labelSelector annotationSelector",
    Text,
)]);
const PATCH: Shape = Fields(&[("path patch", Text), ("target", SELECTOR), ("options", Any)]);
const FIELD_SPEC: Shape = Fields(&[("group version kind path", Text), ("create", Flag)]);
const LABELS: Shape = Fields(&[
    ("pairs", TextMap),
    (
        "includeSelectors includeTemplates includeVolumeClaimTemplates",
        Flag,
    ),
    ("fields", List(&FIELD_SPEC)),
]);
const GENERATOR_OPTIONS: Shape = Fields(&[
    ("labels annotations", TextMap),
    ("disableNameSuffixHash immutable", Flag),
]);
const GENERATOR: Shape = Fields(&[
    ("name namespace behavior env type", Text),
    ("literals files envs", TEXTS),
    ("options", GENERATOR_OPTIONS),
]);
const FIELD_OPTIONS: Shape = Fields(&[
    ("delimiter encoding", Text),
    ("index", Number),
    ("create", Flag),
]);
const REPLACEMENT_TARGET: Shape = Fields(&[
    ("select", SELECTOR),
    ("reject", List(&SELECTOR)),
    ("fieldPaths", TEXTS),
    ("options", FIELD_OPTIONS),
]);
const REPLACEMENT: Shape = Fields(&[
    ("path sourceValue", Text),
    (
        "source",
        Fields(&[
            ("group version kind name namespace fieldPath", Text),
            ("options", FIELD_OPTIONS),
        ]),
    ),
    ("targets", List(&REPLACEMENT_TARGET)),
]);
const VARIABLE: Shape = Fields(&[
    ("name", Text),
    (
        "objref",
        Fields(&[("apiVersion group version kind name namespace", Text)]),
    ),
    ("fieldref", Fields(&[("fieldPath", Text)])),
]);
const CHART: Shape = Fields(&[
    (
        "name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate",
        Text,
    ),
    ("additionalValuesFiles apiVersions", TEXTS),
    ("includeCRDs skipHooks skipTests debug devel", Flag),
    ("valuesInline", Any),
]);
const KUSTOMIZATION: Shape = Fields(&[
    ("apiVersion kind namespace namePrefix nameSuffix", Text),
    (
        "resources components bases crds configurations patchesStrategicMerge",
        TEXTS,
    ),
    ("generators transformers validators buildMetadata", TEXTS),
    ("patches patchesJson6902", List(&PATCH)),
    ("commonLabels commonAnnotations openapi", TextMap),
    ("labels", List(&LABELS)),
    ("configMapGenerator secretGenerator", List(&GENERATOR)),
    ("generatorOptions", GENERATOR_OPTIONS),
    (
        "images imageTags",
        List(&Fields(&[("name newName newTag digest tagSuffix", Text)])),
    ),
    (
        "replicas",
        List(&Fields(&[("name", Text), ("count", Number)])),
    ),
    ("replacements", List(&REPLACEMENT)),
    ("vars", List(&VARIABLE)),
    ("helmCharts", List(&CHART)),
    ("helmGlobals", Fields(&[("chartHome configHome", Text)])),
    ("helmChartInflationGenerator", List(&Any)),
    (
        "metadata",
        Fields(&[("name namespace", Text), ("labels annotations", TextMap)]),
    ),
    ("sortOptions", Any),
]);

/// Spells every key of `kustomization` the usual way, and returns what kustomize would refuse.
pub(super) fn conform(kustomization: &mut Node) -> Vec<Problem> {
    let mut problems = Vec::new();
    check(
        kustomization,
        &KUSTOMIZATION,
        "the kustomization",
        &mut problems,
    );
    problems
}

/// Reads `kustomization` as leniently as Flux does before it writes it back: unknown fields are
/// dropped, and numbers become strings where those are wanted.
pub fn tidy(kustomization: &mut Node) {
    loosen(kustomization, &KUSTOMIZATION);
}

fn loosen(node: &mut Node, shape: &Shape) {
    match shape {
        Text if !node.is_null() && (node.as_str().is_none() || node.as_bool().is_some()) => {
            if let Some(text) = node.text().map(|text| text.into_owned()) {
                *node = Node::string(text, node.span);
            }
        }
        List(item) => node
            .items_mut()
            .into_iter()
            .flatten()
            .for_each(|it| loosen(it, item)),
        TextMap => node
            .entries_mut()
            .into_iter()
            .flatten()
            .for_each(|it| loosen(&mut it.value, &Text)),
        Fields(rows) => {
            let Some(entries) = node.entries_mut() else {
                return;
            };
            entries.retain_mut(|entry| {
                let is_named = |names: &str| {
                    names
                        .split(' ')
                        .any(|key| key.eq_ignore_ascii_case(&entry.key))
                };
                let row = rows.iter().find(|(names, _)| is_named(names));
                row.inspect(|(_, shape)| loosen(&mut entry.value, shape))
                    .is_some()
            });
        }
        _ => {}
    }
}

fn check(node: &mut Node, shape: &Shape, name: &str, problems: &mut Vec<Problem>) {
    let (fits, wanted) = match shape {
        Any => return,
        Text => (
            node.as_str().is_some() && node.as_bool().is_none(),
            "a string (put it in quotes)",
        ),
        Flag => (node.as_bool().is_some(), "true or false"),
        Number => (node.as_int().is_some(), "a whole number"),
        List(_) => (node.is_sequence(), "a list"),
        TextMap | Fields(_) => (node.is_mapping(), "a mapping"),
    };
    if !fits && !node.is_null() {
        problems.push(Problem::refused(
            format!("kustomize needs {wanted} for {name}"),
            node.span,
        ));
        if let (Text, Some(text)) = (shape, node.text()) {
            node.value = Value::Str(text.into());
        }
        return;
    }
    let whole = Node {
        value: Value::Null,
        ..*node
    };
    match shape {
        List(item) => node
            .items_mut()
            .into_iter()
            .flatten()
            .for_each(|it| check(it, item, name, problems)),
        TextMap => {
            node.entries_mut()
                .into_iter()
                .flatten()
                .for_each(|it| check(&mut it.value, &Text, &it.key, problems));
        }
        Fields(rows) => {
            for entry in node.entries_mut().into_iter().flatten() {
                let mut known = rows
                    .iter()
                    .flat_map(|(names, shape)| names.split(' ').map(move |key| (key, shape)));
                let Some((key, shape)) =
                    known.find(|(key, _)| key.eq_ignore_ascii_case(&entry.key))
                else {
                    let message = format!("kustomize knows no field `{}` in {name}", entry.key);
                    problems.push(Problem::refused(
                        message,
                        key_span(&whole, &entry.key, entry.key_start),
                    ));
                    continue;
                };
                entry.key = smol_str::SmolStr::new_static(key);
                check(&mut entry.value, shape, key, problems);
            }
        }
        _ => {}
    }
}
