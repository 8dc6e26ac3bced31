//! Flux's post-build substitution.
//!
//! A value that only the cluster knows is never guessed: `${NAME?}` stands in its place, and survives
//! any later substitution.

mod expand;
mod operators;

use std::borrow::Cow;

use expand::Expander;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{Form, Node, Span, Value, yaml};

/// The most text that substitution adds to one Kustomization.
const MOST_ADDED: usize = 32 << 20;
const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// Whether `text` still holds a variable, and so cannot be compared with anything.
pub fn is_unknown(text: &str) -> bool {
    text.contains("${")
}

/// The text that stands for the unknown value of `name`.
pub fn placeholder(name: &str) -> String {
    format!("${{{name}?}}")
}

/// The variables of one Kustomization. Later definitions win.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variables {
    /// `None` is a variable that exists, with a value that is encrypted or made elsewhere.
    values: FxHashMap<SmolStr, Option<SmolStr>>,
    /// Some source could not be read, so any name may be defined.
    open: bool,
}

enum Lookup<'a> {
    Known(&'a str),
    Unknown,
    Undefined,
}

impl Variables {
    pub fn define(&mut self, name: &str, value: Option<&str>) {
        self.values
            .insert(name.into(), value.map(|text| text.replace('\n', "").into()));
    }

    /// Takes the values that could not be read from `known`, where it has them.
    pub fn fill_unknown<'a>(&mut self, known: impl Fn(&str) -> Option<&'a str>) {
        for (name, value) in self
            .values
            .iter_mut()
            .filter(|(_, value)| value.as_deref().is_none_or(is_unknown))
        {
            *value = known(name).map(SmolStr::from).or(value.take());
        }
    }

    /// Records a source whose names cannot be read.
    pub fn open(&mut self) {
        self.open = true;
    }

    /// Whether there is certainly no variable, in which case Flux leaves even defaults alone.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && !self.open
    }

    /// A name that makes Flux refuse the whole build, whether it is used or not.
    pub fn invalid_name(&self) -> Option<&str> {
        let is_valid = |name: &str| {
            !name.starts_with(|first: char| first.is_ascii_digit())
                && name
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        };
        self.values
            .keys()
            .map(SmolStr::as_str)
            .filter(|name| !is_unknown(name) && !is_valid(name))
            .min()
    }

    fn lookup(&self, name: &str) -> Lookup<'_> {
        match self.values.get(name) {
            Some(Some(value)) => Lookup::Known(value),
            None if !self.open => Lookup::Undefined,
            _ => Lookup::Unknown,
        }
    }
}

/// What went wrong while substituting.
#[derive(Debug, Default)]
pub struct Substituted {
    /// Expressions that Flux cannot parse, and results that are not YAML.
    pub problems: Vec<Problem>,
    /// Each use of a variable that has neither a value nor a default. It became empty.
    pub undefined: Vec<(SmolStr, Span)>,
}

/// Substitutes in every object that does not opt out.
pub fn substitute(objects: &mut [Object], variables: &Variables) -> Substituted {
    let mut pass = Pass {
        variables,
        outcome: Substituted::default(),
        added: 0,
    };
    for object in objects {
        let opts_out = [object.label(OPT_OUT), object.annotation(OPT_OUT)]
            .map(Node::str)
            .contains(&"disabled");
        if !opts_out && let Some(changed) = pass.node(&object.node) {
            object.node = changed;
        }
    }
    pass.outcome
}

/// `text` with its variables replaced, or `None` if Flux could not parse it.
pub(crate) fn substitute_text(text: &str, variables: &Variables) -> Option<String> {
    Expander::new(text, variables).run().ok()
}

struct Pass<'a> {
    variables: &'a Variables,
    outcome: Substituted,
    added: usize,
}

impl Pass<'_> {
    /// The changed node, or `None` where nothing changes, so that untouched values stay shared.
    fn node(&mut self, node: &Node) -> Option<Node> {
        let mut changed = Cow::Borrowed(node);
        if let Some(text) = node.as_str() {
            let expanded = self.text(text, node.span)?;
            return Some(self.retyped(text, expanded, node.span));
        }
        for (index, item) in node.items().iter().enumerate() {
            if let Some(item) = self.node(item) {
                changed.to_mut().items_mut()?[index] = item;
            }
        }
        for (index, entry) in node.entries().iter().enumerate() {
            if let Some(key) = self.text(&entry.key, entry.value.span) {
                changed.to_mut().entries_mut()?[index].key = key.into();
            }
            if let Some(value) = self.node(&entry.value) {
                changed.to_mut().entries_mut()?[index].value = value;
            }
        }
        if let Cow::Owned(changed) = changed {
            Some(changed)
        } else {
            None
        }
    }

    fn text(&mut self, text: &str, span: Span) -> Option<String> {
        memchr::memchr(b'$', text.as_bytes()).filter(|_| self.added <= MOST_ADDED)?;
        let mut expander = Expander::new(text, self.variables);
        match expander.run() {
            Ok(expanded) => {
                self.outcome.undefined.extend(
                    expander
                        .undefined
                        .into_iter()
                        .map(|name| (name.into(), span)),
                );
                self.added += expanded.len().saturating_sub(text.len());
                if self.added > MOST_ADDED {
                    let reason = format!(
                        "substitution adds more than {} MiB, the limit",
                        MOST_ADDED >> 20
                    );
                    self.outcome.problems.push(Problem::unread(reason, span));
                }
                (expanded != text).then_some(expanded)
            }
            Err(error) => {
                self.outcome.problems.push(Problem::refused(
                    format!("substitution fails: {error}"),
                    span,
                ));
                None
            }
        }
    }

    /// Flux substitutes in YAML that it wrote itself, with quotes only where YAML needs them. So
    /// `"${PORT}"` becomes a number, whatever quotes the file had.
    fn retyped(&mut self, original: &str, expanded: String, span: Span) -> Node {
        if !is_written_plain(original) || is_unknown(&expanded) {
            return Node::string(expanded, span);
        }
        if is_written_plain(&expanded) {
            return Node {
                form: Form::Plain,
                shared: true,
                ..Node::new(yaml::plain_value(&expanded), span)
            };
        }
        match yaml::parse_computed(&format!("value: {expanded}"), |_| (span, false)).single() {
            Ok(document) => document
                .get("value")
                .cloned()
                .unwrap_or_else(|| Node::new(Value::Null, span)),
            Err(_) => {
                let message = "substitution fails: the value is not valid YAML once its variables are replaced";
                self.outcome.problems.push(Problem::refused(message, span));
                Node::string(expanded, span)
            }
        }
    }
}

/// Whether Go's YAML writer leaves this string without quotes.
fn is_written_plain(text: &str) -> bool {
    let needs_quotes = text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || ["- ", "? ", "---", "..."]
            .iter()
            .any(|start| text.starts_with(start))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(|character: char| character.is_control() || character > '\u{ffff}');
    !needs_quotes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn variables() -> Variables {
        let mut variables = Variables::default();
        for (name, value) in [
            ("APP", "wiki"),
            ("PORT", "80"),
            ("FILE", "a/b/c.tar.gz"),
            ("CRON", "*/5 * * * *"),
        ] {
            variables.define(name, Some(value));
        }
        variables.define("SEALED", None);
        variables
    }

    fn run(document: &str) -> (serde_json::Value, Substituted) {
        let node = yaml::parse(document, |_| Span::NONE).single().unwrap();
        let mut objects = [Object::new(node)];
        let outcome = substitute(&mut objects, &variables());
        (serde_json::to_value(&objects[0].node).unwrap(), outcome)
    }

    #[test]
    fn expressions_follow_flux() {
        let table = [
            ("$APP $${APP} $$ ${APP}", "$APP ${APP} $ wiki"),
            (
                "${NONE:=a}${NONE:-b}${NONE=c}${APP:-d}${NONE:-${APP}-x}",
                "abcwikiwiki-x",
            ),
            (
                "${APP^} ${APP^^} ${#APP} ${APP:1} ${APP:1:2} ${APP:9}.",
                "Wiki WIKI 4 iki ik .",
            ),
            (
                "${FILE#*/} ${FILE##*/} ${FILE%.*} ${FILE%%.*}",
                "b/c.tar.gz c.tar.gz a/b/c.tar a/b/c",
            ),
            (
                "${APP/i/o} ${APP//i/} ${APP/#w/t} ${APP/%i/a} ${FILE//\\//-}",
                "woki wk tiki wika a-b-c.tar.gz",
            ),
        ];
        for (text, expected) in table {
            assert_eq!(
                substitute_text(text, &variables()).as_deref(),
                Some(expected),
                "{text}"
            );
        }
        for text in ["${APP-x}", "${a.b}", "${}", "${APP", "${APP/x}", "${APP:-x"] {
            assert_eq!(substitute_text(text, &variables()), None, "{text}");
        }
    }

    #[test]
    fn unknown_values_stay_unknown_through_later_passes() {
        let once = substitute_text(
            "${SEALED:=x}.${NONE:-${SEALED}}.${APP:-${SEALED}}",
            &variables(),
        )
        .unwrap();
        assert_eq!(once, "${SEALED?}.${SEALED?}.wiki");
        assert_eq!(substitute_text(&once, &Variables::default()), Some(once));
    }

    #[test]
    fn an_unread_source_may_define_any_name() {
        let mut variables = variables();
        variables.open();
        assert_eq!(
            substitute_text("${APP}-${ZONE:=a}", &variables).as_deref(),
            Some("wiki-${ZONE?}")
        );
    }

    #[test]
    fn results_are_read_as_yaml_again() {
        let (value, outcome) =
            run("a: \"${PORT}\"\nb: ${NONE}\n${APP}: ${NONE:=[x]}\nd: \"n: ${PORT}\"");
        assert_eq!(
            value,
            json!({"a": 80, "b": null, "wiki": ["x"], "d": "n: 80"})
        );
        assert_eq!(outcome.undefined.len(), 1);
        assert_eq!(run("schedule: ${CRON}").1.problems.len(), 1);
    }

    #[test]
    fn objects_can_opt_out() {
        let (value, outcome) = run(&format!(
            "metadata: {{labels: {{{OPT_OUT}: disabled}}}}\na: ${{a.b}}"
        ));
        assert_eq!(value["a"], "${a.b}");
        assert!(outcome.problems.is_empty());
    }

    #[test]
    fn limits_are_named() {
        let nested = format!("a: {}x{}", "${N:-".repeat(100), "}".repeat(100));
        assert!(
            run(&nested).1.problems[0]
                .message
                .contains("64 deep, the limit")
        );
        let doubling = format!("a: {}x{}", "${APP//i/".repeat(40), "}".repeat(40));
        assert!(
            run(&doubling).1.problems[0]
                .message
                .contains("1 MiB, the limit")
        );

        let mut variables = Variables::default();
        variables.define("A", Some(&format!("'{}", "x".repeat(900_000))));
        let node = yaml::parse(&"- '*${A}'\n".repeat(50), |_| Span::NONE)
            .single()
            .unwrap();
        let problems = substitute(&mut [Object::new(node)], &variables).problems;
        assert!(problems.len() == 1 && problems[0].message.contains("32 MiB, the limit"));
    }

    proptest! {
        #[test]
        fn no_text_panics(text in r"(\$\{|APP|FILE|é|[$}:=#%/\\^,*\[0-9-]){0,12}") {
            let expanded = substitute_text(&text, &variables());
            prop_assert!(text.contains('$') || expanded == Some(text));
        }
    }
}
