//! The fields that a kustomization may have. Kustomize refuses any other, but ignores their case.
//!
//! Its counterpart is kustomize's `api/types/kustomization.go`.

use Shape::{Any, Fields, Flag, List, Number, PatchOptions, Text, TextMap};
use smol_str::SmolStr;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Entry, Node, Span, Value};

use super::release::{Release, TOP};
use super::resource::key_span;

enum Shape {
    Any,
    Text,
    Flag,
    Number,
    TextMap,
    /// [`PATCH_OPTIONS`], in the releases that check them.
    PatchOptions,
    List(&'static Shape),
    /// Each row gives one shape to several names.
    Fields(&'static [(&'static str, Shape)]),
}

const TEXTS: Shape = List(&Text);
const SELECTOR: Shape = Fields(&[(
    "group version kind name namespace labelSelector annotationSelector",
    Text,
)]);
const PATCH: Shape = Fields(&[
    ("path patch", Text),
    ("target", SELECTOR),
    ("options", PatchOptions),
]);
const PATCH_OPTIONS: Shape = Fields(&[("allowNameChange allowKindChange", Flag)]);
const FIELD_SPEC: Shape = Fields(&[("group version kind path", Text), ("create", Flag)]);
const LABELS: Shape = Fields(&[
    ("pairs", TextMap),
    ("includeSelectors includeTemplates", Flag),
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
const OLD_CHART: Shape = Fields(&[
    (
        "chartName chartVersion chartRepoUrl chartHome chartRepoName helmBin helmHome",
        Text,
    ),
    ("values valuesMerge releaseName releaseNamespace", Text),
    ("extraArgs", TEXTS),
    ("valuesLocal", Any),
]);
const SORT_OPTIONS: Shape = Fields(&[
    ("order", Text),
    (
        "legacySortOptions",
        Fields(&[("orderFirst orderLast", TEXTS)]),
    ),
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
    ("helmChartInflationGenerator", List(&OLD_CHART)),
    (
        "metadata",
        Fields(&[("name namespace", Text), ("labels annotations", TextMap)]),
    ),
    ("sortOptions", SORT_OPTIONS),
]);

/// Spells every key of `kustomization` the usual way. The error is the first that `release` would give.
pub(super) fn conform(kustomization: &mut Node, release: Release) -> Result<(), Problem> {
    if release.has_old_fields() {
        renew_old_fields(kustomization);
    }
    let mut checker = Checker {
        release,
        first: None,
    };
    checker.check(kustomization, &KUSTOMIZATION, TOP);
    checker.first.map_or(Ok(()), Err)
}

/// `FixKustomizationPreUnmarshalling` in kustomize 4's `api/types/fix.go`.
fn renew_old_fields(kustomization: &mut Node) {
    kustomization.remove("inventory");
    for entry in kustomization.entries_mut().into_iter().flatten() {
        if entry.key == "patches" && entry.value.strings().next().is_some() {
            entry.key = "patchesStrategicMerge".into();
        }
    }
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
                find_field(rows, &entry.key)
                    .inspect(|(_, shape)| loosen(&mut entry.value, shape))
                    .is_some()
            });
        }
        _ => {}
    }
}

struct Checker {
    release: Release,
    first: Option<Problem>,
}

impl Checker {
    fn refuse(&mut self, message: String, span: Span) {
        self.first.get_or_insert(Problem::refused(message, span));
    }

    fn check(&mut self, node: &mut Node, shape: &Shape, name: &str) {
        if let (Number, Value::Float(number)) = (shape, &node.value)
            && number.fract() == 0.0
        {
            node.value = Value::Int(*number as i64);
        }
        let (fits, wanted) = match shape {
            PatchOptions if self.release.checks_patch_options() => {
                return self.check(node, &PATCH_OPTIONS, name);
            }
            Any | PatchOptions => return,
            Text => (
                node.as_str().is_some() && node.as_bool().is_none(),
                "a string (put it in quotes)",
            ),
            Flag => (node.as_bool().is_some(), "true or false"),
            Number => (node.as_int().is_some(), "a whole number"),
            Fields(_) if name == "patches" && node.as_str().is_some() => {
                (false, "`path:` before each file name, from release 5.0,")
            }
            List(_) => (node.is_sequence(), "a list"),
            TextMap | Fields(_) => (node.is_mapping(), "a mapping"),
        };
        if !fits && !node.is_null() {
            self.refuse(format!("kustomize needs {wanted} for {name}"), node.span);
            if let (Text, Some(text)) = (shape, node.text()) {
                node.value = Value::Str(text.into());
            }
            return;
        }
        match shape {
            List(item) => {
                for node in node.items_mut().into_iter().flatten() {
                    self.check(node, item, name);
                }
            }
            TextMap => {
                for entry in node.entries_mut().into_iter().flatten() {
                    self.check(&mut entry.value, &Text, &entry.key);
                }
            }
            Fields(rows) => self.check_fields(node, rows, name),
            _ => {}
        }
    }

    fn check_fields(
        &mut self,
        node: &mut Node,
        rows: &'static [(&'static str, Shape)],
        name: &str,
    ) {
        let whole = Node {
            value: Value::Null,
            ..*node
        };
        let Some(entries) = node.entries_mut() else {
            return;
        };
        // Kustomize decodes JSON that it has made with sorted keys.
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        let mut known: Vec<Entry> = Vec::new();
        for mut entry in std::mem::take(entries) {
            let span = key_span(&whole, &entry.key, entry.key_start);
            let Some((key, shape)) = find_field(rows, &entry.key) else {
                self.refuse(
                    format!("kustomize knows no field `{}` in {name}", entry.key),
                    span,
                );
                continue;
            };
            let release = self.release;
            if let Some(since) = release.lacks_until(name, key) {
                self.refuse(format!("kustomize {release} knows no field `{key}` in {name}, which came with {since}"), span);
            }
            entry.key = SmolStr::new_static(key);
            self.check(&mut entry.value, shape, key);
            // Of two spellings of one field, the later stands.
            known.retain(|earlier| earlier.key != key);
            known.push(entry);
        }
        *entries = known;
    }
}

/// The usual spelling of a field, and its shape.
fn find_field(
    rows: &'static [(&'static str, Shape)],
    written: &str,
) -> Option<(&'static str, &'static Shape)> {
    rows.iter().find_map(|(names, shape)| {
        let key = names
            .split(' ')
            .find(|key| key.eq_ignore_ascii_case(written))?;
        Some((key, shape))
    })
}
