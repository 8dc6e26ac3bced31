//! The values worth probing, and which of them a template could read.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};
use smol_str::SmolStr;
use wavegraph_source::{Node, Span, Value};

use super::chart::{Chart, Template};
use crate::catalog::{Condition, Path, Test};

/// One way to change one value.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Knob {
    pub(super) keys: Vec<SmolStr>,
    pub(super) turn: Turn,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Turn {
    On,
    Off,
    Choice(SmolStr),
    /// Sets the value to something that holds a mark, to see where that comes out.
    Mark(Carrier),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Carrier {
    /// Text that is empty by default, so that it names something of the user's.
    Reference,
    Text,
    Annotations,
    Env,
    EnvFrom,
    Volumes,
    Manifests,
    ManifestTexts,
}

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

impl Knob {
    pub(super) fn path(&self) -> Path {
        Path::of_keys(&self.keys)
    }

    pub(super) fn condition(&self) -> Condition {
        let test = match &self.turn {
            Turn::On | Turn::Mark(_) => Test::On,
            Turn::Off => Test::Off,
            Turn::Choice(text) => Test::Is(text.clone()),
        };
        Condition {
            path: self.path(),
            test,
        }
    }

    pub(super) fn carrier(&self) -> Option<Carrier> {
        if let Turn::Mark(carrier) = self.turn {
            Some(carrier)
        } else {
            None
        }
    }

    /// Whether this is the switch of a section that holds `other`.
    pub(super) fn encloses(&self, other: &Knob) -> bool {
        self.keys.split_last().is_some_and(|(last, section)| {
            matches!(last.as_str(), "enabled" | "enable" | "create")
                && other.keys.starts_with(section)
        })
    }

    /// Whether this switch could stop the chart from using the value of `other`.
    pub(super) fn may_silence(&self, other: &Knob) -> bool {
        let section = &other.keys[..other.keys.len().saturating_sub(1)];
        let is_beside = self.keys.len() == other.keys.len()
            && !section.is_empty()
            && self.keys.starts_with(section);
        self.encloses(other)
            || is_beside && self.carrier().is_none() && other.carrier() == Some(Carrier::Reference)
    }

    pub(super) fn apply(&self, values: &mut Node) {
        let secret = json!({"name": MARK, "key": "key"});
        let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": MARK}});
        let value: Json = match &self.turn {
            Turn::On => true.into(),
            Turn::Off => false.into(),
            Turn::Choice(text) => text.as_str().into(),
            Turn::Mark(Carrier::Reference | Carrier::Text) => MARK.into(),
            Turn::Mark(Carrier::Annotations) => json!({MARK: "set"}),
            Turn::Mark(Carrier::Env) => {
                json!([{"name": "PROBE", "valueFrom": {"secretKeyRef": secret}}])
            }
            Turn::Mark(Carrier::EnvFrom) => json!([{"secretRef": {"name": MARK}}]),
            Turn::Mark(Carrier::Volumes) => {
                json!([{"name": "probe", "secret": {"secretName": MARK}}])
            }
            Turn::Mark(Carrier::Manifests) => json!([manifest]),
            Turn::Mark(Carrier::ManifestTexts) => json!([manifest.to_string()]),
        };
        *self.keys.iter().fold(values, |node, key| node.slot(key)) =
            Node::from_json(&value, Span::NONE);
    }
}

/// Text that no chart holds of itself.
pub(super) const MARK: &str = "zqmark";

/// What probing one template takes.
pub(super) struct Panel {
    /// First the knobs that could decide which objects come out, then those that carry a mark.
    pub(super) knobs: Vec<Knob>,
    /// How many of the first sort there are.
    pub(super) gates: usize,
    /// Values that the template refuses to render without.
    pub(super) required: Vec<Knob>,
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
        for text in chart
            .templates
            .iter()
            .map(|template| template.text.as_str())
        {
            let mut end = text.len();
            for found in DEFINED
                .captures_iter(text)
                .collect::<Vec<_>>()
                .iter()
                .filter_map(|found| found.get(1))
                .rev()
            {
                definitions.insert(found.as_str(), &text[found.end()..end]);
                end = found.start();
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

    pub(super) fn panel(&self, template: &'a Template) -> Panel {
        // Only what precedes a long object's kind can decide whether it is there.
        let last_kind = KIND.captures_iter(&template.text).last();
        let is_whole = |kind: &str| {
            kind.ends_with("WebhookConfiguration")
                || kind.ends_with("Class")
                || kind == "CustomResourceDefinition"
        };
        let cut = last_kind
            .filter(|found| !is_whole(&found[1]))
            .and_then(|found| found.get(0));
        let head = cut.map_or(&*template.text, |found| {
            template.text[found.end()..]
                .find('\n')
                .map_or(&template.text, |line| &template.text[..found.end() + line])
        });
        let (head, whole) = (self.closure(head), self.closure(&template.text));

        let switches = template.conditions.iter().map(|keys| {
            let turn = if self.default(keys).as_bool() == Some(false) {
                Turn::On
            } else {
                Turn::Off
            };
            Knob {
                keys: keys.clone(),
                turn,
            }
        });
        let decides = |knob: &Knob| matches!(knob.carrier(), None | Some(Carrier::Reference));
        let mut knobs: Vec<Knob> = Vec::new();
        for knob in switches.chain(self.knobs(template, &head).into_iter().filter(decides)) {
            if !knobs.contains(&knob) {
                knobs.push(knob);
            }
        }
        let gates = knobs.len();
        knobs.extend(self.knobs(template, &whole));
        let required = whole
            .iter()
            .flat_map(|text| REQUIRED.captures_iter(text))
            .map(|found| scoped(template, &found[1]));
        let required = required.filter(|keys| is_blank(self.default(keys)));
        Panel {
            knobs,
            gates,
            required: required
                .map(|keys| Knob {
                    keys,
                    turn: Turn::Choice("required".into()),
                })
                .collect(),
        }
    }

    /// `text` and the named templates that it includes, at any depth.
    fn closure(&self, text: &'a str) -> Vec<&'a str> {
        let (mut texts, mut seen, mut next) = (vec![text], FxHashSet::default(), 0);
        while let Some(&text) = texts.get(next) {
            let names = INCLUDED
                .captures_iter(text)
                .filter_map(|found| found.get(1))
                .map(|name| name.as_str());
            texts.extend(
                names
                    .filter(|name| seen.insert(*name))
                    .filter_map(|name| self.definitions.get(name)),
            );
            next += 1;
        }
        texts
    }

    fn default(&self, keys: &[SmolStr]) -> &'a Node {
        keys.iter().fold(self.defaults, |node, key| node.field(key))
    }

    /// The knobs whose keys all appear in `texts`, those of shorter paths first.
    fn knobs(&self, template: &Template, texts: &[&str]) -> Vec<Knob> {
        let is_gap = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
        let words: FxHashSet<&str> = texts.iter().flat_map(|text| text.split(is_gap)).collect();
        let ranged = texts
            .iter()
            .flat_map(|text| RANGED.captures_iter(text))
            .filter_map(|found| found.get(1));
        let ranged: FxHashSet<&str> = ranged.map(|key| key.as_str()).collect();
        let is_read = |keys: &&Vec<SmolStr>| {
            let global = keys
                .first()
                .is_some_and(|key| key == "global")
                .then_some(keys.as_slice());
            keys.strip_prefix(template.scope.as_slice())
                .or(global)
                .is_some_and(|own| {
                    own.iter().enumerate().all(|(index, key)| {
                        key.split('-').all(|word| words.contains(word))
                            || index > 0 && ranged.contains(own[index - 1].as_str())
                    })
                })
        };
        let undeclared = texts
            .iter()
            .flat_map(|text| VALUE.captures_iter(text))
            .map(|found| scoped(template, &found[1]));
        let undeclared = undeclared.filter(|keys| self.default(keys).is_null());
        let mut paths: Vec<_> = self
            .leaves
            .iter()
            .filter(is_read)
            .cloned()
            .chain(undeclared)
            .collect();
        paths.sort_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)));
        paths.dedup();
        let turned = |keys: Vec<SmolStr>| {
            turns(&keys, self.default(&keys), texts)
                .into_iter()
                .map(move |turn| Knob {
                    keys: keys.clone(),
                    turn,
                })
        };
        paths.into_iter().flat_map(turned).collect()
    }
}

/// The kinds that a template's text spells out. One that is computed is `""`.
pub(super) fn kinds_in(template: &Template) -> Vec<&str> {
    KIND.captures_iter(&template.text)
        .filter_map(|found| found.get(1))
        .map(|kind| kind.as_str())
        .collect()
}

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
fn turns(keys: &[SmolStr], default: &Node, texts: &[&str]) -> Vec<Turn> {
    let key = keys.last().map_or("", SmolStr::as_str);
    let (dotted, lower) = (keys.join("."), key.to_lowercase());
    let mark = |carrier| vec![Turn::Mark(carrier)];
    let is_list = default.is_null() || default.is_sequence();
    match &default.value {
        Value::Bool(true) => vec![Turn::Off],
        Value::Bool(false) => vec![Turn::On],
        Value::Null if matches!(key, "enabled" | "create") => vec![Turn::On, Turn::Off],
        Value::Str(text) if text == "-" && key == "enabled" => vec![Turn::On, Turn::Off],
        _ if MANIFESTS.is_match(key) => {
            vec![
                Turn::Mark(Carrier::Manifests),
                Turn::Mark(Carrier::ManifestTexts),
            ]
        }
        Value::Null | Value::Map(_) if lower.ends_with("annotations") => mark(Carrier::Annotations),
        _ if is_list && lower.ends_with("envfrom") => mark(Carrier::EnvFrom),
        _ if is_list
            && ["env", "envs", "envvars"]
                .iter()
                .any(|end| lower.ends_with(end)) =>
        {
            mark(Carrier::Env)
        }
        _ if is_list && lower.ends_with("volumes") => mark(Carrier::Volumes),
        _ if is_blank(default) && REFERENCE.is_match(&dotted) => mark(Carrier::Reference),
        Value::Null | Value::Str(_) if TEXT.is_match(&dotted) => mark(Carrier::Text),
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
            choices.into_iter().map(Turn::Choice).collect()
        }
        _ => Vec::new(),
    }
}
