//! The values worth probing, and which of them a template could read. This goes by the templates' text
//! and may name too many: probing shows which of them matter.

use std::sync::LazyLock;

use regex::{Match, Regex};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_source::{Node, Value};

use super::change::{ChangeKind, MarkerKind, ValueChange};
use super::chart::{Chart, Template};

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {$(
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));
    )*};
}

patterns! {
    REFERENCE = r"(?i-u)(secret(name|ref)?(\.name)?|claim(name)?|class(name)?|existing\w*configmap(name)?)$";
    TEXT = r"(?i-u)(namespace(override)?|policy|secretname|(account|class\w*)(\.?name)|ingressclass|service\.type|^name)$";
    CHOICE = r"(?i-u)(mode|method|kind|type|flavou?r)$";
    MANIFESTS = r"(?i-u)^(extra|additional)(k8s)?(objects|manifests|deploy|resources|templates)$";
    VALUE = r"(?-u)\.Values((?:\.\w+)+)";
    REQUIRED = r#"(?-u)required +"(?u:[^"])*" +\(?(?:tpl +\(?)?\$?\.Values((?:\.\w+)+)"#;
    COMPARED = r#"(?-u)\b(?:eq|ne) +[\w$.()]+ +"([\w-]+)""#;
    RANGED = r"(?-u)range [\w$,:=. ]*\.(\w+)";
    DEFINED = r#"(?-u)\{\{-? *define +"([\w./-]+)""#;
    INCLUDED = r#"(?-u)(?:include|template) +"([\w./-]+)""#;
    KIND = r"(?m-u)^kind: *[\x22']?(\w*)";
}

/// What probing one template takes.
pub(super) struct ChangeSet {
    /// First the changes that could decide which objects come out, then those that carry a mark.
    pub(super) changes: Vec<ValueChange>,
    /// How many of the first sort there are.
    pub(super) gates: usize,
    /// Values that the template refuses to render without.
    pub(super) required: Vec<ValueChange>,
}

/// A chart's values and named templates.
pub(super) struct Survey<'a> {
    defaults: &'a Node,
    leaves: Vec<Vec<SmolStr>>,
    definitions: FxHashMap<&'a str, &'a str>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(chart: &'a Chart) -> Survey<'a> {
        let mut definitions = FxHashMap::default();
        for template in &chart.templates {
            // Each definition is taken to run up to the next, which saves parsing the template.
            let mut end = template.text.len();
            for name in first_groups(&DEFINED, &template.text).iter().rev() {
                definitions.insert(name.as_str(), &template.text[name.end()..end]);
                end = name.start();
            }
        }
        let mut leaves = Vec::new();
        collect_leaves(&chart.defaults, &mut Vec::new(), &mut leaves);
        Survey {
            defaults: &chart.defaults,
            leaves,
            definitions,
        }
    }

    pub(super) fn change_set(&self, template: &'a Template) -> ChangeSet {
        let head = self.with_includes(deciding_part(&template.text));
        let whole = self.with_includes(&template.text);

        let mut gates = self.subchart_switches(template);
        gates.extend(self.changes(template, &head));
        let mut changes: Vec<ValueChange> = Vec::new();
        for change in gates {
            let may_decide = matches!(change.marker(), None | Some(MarkerKind::Reference));
            if may_decide && !changes.contains(&change) {
                changes.push(change);
            }
        }
        let gates = changes.len();
        changes.extend(self.changes(template, &whole));
        ChangeSet {
            changes,
            gates,
            required: self.required(template, &whole),
        }
    }

    fn subchart_switches(&self, template: &Template) -> Vec<ValueChange> {
        let mut switches = Vec::new();
        for keys in &template.conditions {
            let is_off = self.default(keys).as_bool() == Some(false);
            switches.push(ValueChange {
                keys: keys.clone(),
                kind: if is_off {
                    ChangeKind::On
                } else {
                    ChangeKind::Off
                },
            });
        }
        switches
    }

    /// A filler for each value that `texts` pass to `required` and that has no default.
    fn required(&self, template: &Template, texts: &[&str]) -> Vec<ValueChange> {
        let mut fillers = Vec::new();
        for dotted in captured(&REQUIRED, texts) {
            let keys = scoped(template, dotted);
            if is_blank(self.default(&keys)) {
                fillers.push(ValueChange {
                    keys,
                    kind: ChangeKind::Choice("required".into()),
                });
            }
        }
        fillers
    }

    /// `text` and the named templates that it includes at any depth, by breadth-first search.
    fn with_includes(&self, text: &'a str) -> Vec<&'a str> {
        let mut texts = vec![text];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(&text) = texts.get(next) {
            for name in captured(&INCLUDED, &[text]) {
                if seen.insert(name) {
                    texts.extend(self.definitions.get(name));
                }
            }
            next += 1;
        }
        texts
    }

    fn default(&self, keys: &[SmolStr]) -> &'a Node {
        keys.iter().fold(self.defaults, |node, key| node.field(key))
    }

    /// The changes whose keys all appear in `texts`, those of shorter paths first.
    fn changes(&self, template: &Template, texts: &[&str]) -> Vec<ValueChange> {
        let mentions = Mentions::in_texts(texts);
        let mut paths = Vec::new();
        for keys in &self.leaves {
            if mentions.may_read(template, keys) {
                paths.push(keys.clone());
            }
        }
        // Templates also read values that `values.yaml` does not declare.
        for dotted in captured(&VALUE, texts) {
            let keys = scoped(template, dotted);
            if self.default(&keys).is_null() {
                paths.push(keys);
            }
        }
        paths.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
        paths.dedup();
        let mut changes = Vec::new();
        for keys in paths {
            for kind in change_kinds(&keys, self.default(&keys), texts) {
                changes.push(ValueChange {
                    keys: keys.clone(),
                    kind,
                });
            }
        }
        changes
    }
}

/// The words of some templates, which tell what values they could read.
struct Mentions<'a> {
    words: FxHashSet<&'a str>,
    /// Keys that a `range` goes over, and whose own keys are therefore read without being named.
    ranged: FxHashSet<&'a str>,
}

impl<'a> Mentions<'a> {
    fn in_texts(texts: &[&'a str]) -> Mentions<'a> {
        let mut words = FxHashSet::default();
        for text in texts {
            words.extend(
                text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_'),
            );
        }
        Mentions {
            words,
            ranged: captured(&RANGED, texts).into_iter().collect(),
        }
    }

    fn may_read(&self, template: &Template, keys: &[SmolStr]) -> bool {
        let own = match keys.strip_prefix(template.scope.as_slice()) {
            Some(own) => own,
            None if keys.first().is_some_and(|key| key == "global") => keys,
            None => return false,
        };
        own.iter().enumerate().all(|(index, key)| {
            let is_named = key.split('-').all(|word| self.words.contains(word));
            is_named || (index > 0 && self.ranged.contains(own[index - 1].as_str()))
        })
    }
}

/// The part of a template that can decide which objects come out: all up to the line of its last
/// kind. Webhooks, classes and CRDs count whole, since their bodies bear on order too.
fn deciding_part(text: &str) -> &str {
    let Some(found) = first_groups(&KIND, text).pop() else {
        return text;
    };
    let kind = found.as_str();
    if kind.ends_with("WebhookConfiguration")
        || kind.ends_with("Class")
        || kind == "CustomResourceDefinition"
    {
        return text;
    }
    match text[found.end()..].find('\n') {
        Some(rest_of_line) => &text[..found.end() + rest_of_line],
        None => text,
    }
}

fn first_groups<'t>(pattern: &Regex, text: &'t str) -> Vec<Match<'t>> {
    pattern
        .captures_iter(text)
        .filter_map(|found| found.get(1))
        .collect()
}

/// The text of the pattern's first group, for each match in each of `texts`.
fn captured<'t>(pattern: &Regex, texts: &[&'t str]) -> Vec<&'t str> {
    let groups = texts.iter().flat_map(|text| first_groups(pattern, text));
    groups.map(|group| group.as_str()).collect()
}

/// The kinds that a template's text spells out. One that is computed is `""`.
pub(super) fn kinds_in(template: &Template) -> Vec<&str> {
    captured(&KIND, &[&template.text])
}

/// The keys of `.a.b` from the top chart's values, where a subchart's lie under its name.
fn scoped(template: &Template, dotted: &str) -> Vec<SmolStr> {
    let scope = if dotted.starts_with(".global.") {
        &[]
    } else {
        template.scope.as_slice()
    };
    scope
        .iter()
        .cloned()
        .chain(dotted.split('.').skip(1).map(SmolStr::from))
        .collect()
}

fn collect_leaves(node: &Node, keys: &mut Vec<SmolStr>, leaves: &mut Vec<Vec<SmolStr>>) {
    if node.entries().is_empty() && !keys.is_empty() {
        leaves.push(keys.clone());
    }
    for entry in node.entries() {
        keys.push(entry.key.clone());
        collect_leaves(&entry.value, keys, leaves);
        keys.pop();
    }
}

fn is_blank(value: &Node) -> bool {
    value.is_null() || value.as_str() == Some("")
}

/// How to probe a value, going by its name and its default.
fn change_kinds(keys: &[SmolStr], default: &Node, texts: &[&str]) -> Vec<ChangeKind> {
    let key = keys.last().map_or("", SmolStr::as_str);
    let dotted = keys.join(".");
    let lower = key.to_lowercase();
    let mark = |marker| vec![ChangeKind::Mark(marker)];
    let is_list = default.is_null() || default.is_sequence();
    match &default.value {
        Value::Bool(true) => vec![ChangeKind::Off],
        Value::Bool(false) => vec![ChangeKind::On],
        Value::Null if matches!(key, "enabled" | "create") => vec![ChangeKind::On, ChangeKind::Off],
        Value::Str(text) if text == "-" && key == "enabled" => {
            vec![ChangeKind::On, ChangeKind::Off]
        }
        _ if MANIFESTS.is_match(key) => {
            vec![
                ChangeKind::Mark(MarkerKind::Manifests),
                ChangeKind::Mark(MarkerKind::ManifestTexts),
            ]
        }
        Value::Null | Value::Map(_) if lower.ends_with("annotations") => {
            mark(MarkerKind::Annotations)
        }
        _ if is_list && lower.ends_with("envfrom") => mark(MarkerKind::EnvFrom),
        _ if is_list
            && ["env", "envs", "envvars"]
                .iter()
                .any(|end| lower.ends_with(end)) =>
        {
            mark(MarkerKind::Env)
        }
        _ if is_list && lower.ends_with("volumes") => mark(MarkerKind::Volumes),
        _ if is_blank(default) && REFERENCE.is_match(&dotted) => mark(MarkerKind::Reference),
        Value::Null | Value::Str(_) if TEXT.is_match(&dotted) => mark(MarkerKind::Text),
        Value::Str(text) if CHOICE.is_match(key) => {
            let compared = texts
                .iter()
                .filter(|text| text.contains(key))
                .flat_map(|text| COMPARED.captures_iter(text));
            let mut choices: Vec<SmolStr> = compared
                .map(|found| found[1].into())
                .filter(|choice| choice != text)
                .collect();
            choices.sort();
            choices.dedup();
            choices.into_iter().map(ChangeKind::Choice).collect()
        }
        _ => Vec::new(),
    }
}
