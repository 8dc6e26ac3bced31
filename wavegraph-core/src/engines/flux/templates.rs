//! A ResourceSet's templates.
//!
//! It follows flux-operator's `internal/builder/resourceset.go`.

use rustc_hash::FxHashSet;
use wavegraph_gotemplate::{self as gotemplate, HostFunction, MissingKey, Options, Series};
use wavegraph_graph::{Resource, holds_ciphertext};
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, yaml};

use super::model::ResourceSetStep;
use super::sources;

/// The annotation that, set to `disabled`, leaves an object out.
const RECONCILE_KEY: &str = "fluxcd.controlplane.io/reconcile";

/// The objects of one step, for all sets of inputs.
pub(super) fn render(step: ResourceSetStep<'_>, input_sets: &[Node], series: &Series) -> Rendered {
    let mut rendered = Rendered::default();
    for inputs in input_sets {
        let mut once = Rendered::default();
        render_once(step, inputs, series, &mut once);
        drop_uncertain(step, inputs, series, &mut once);
        rendered.absorb(once);
    }
    // Several sets of inputs may yield the same object, and the first one counts.
    let mut seen = FxHashSet::default();
    rendered.objects.retain(|object| {
        object.annotation(RECONCILE_KEY).str() != "disabled"
            && seen.insert(Resource::object(
                object.kind(),
                object.namespace(),
                object.name(),
            ))
    });
    // A faulty template fails again for each set.
    rendered.problems.truncate(1);
    sources::soften(
        &mut rendered,
        "the operator may read its templates otherwise",
    );
    rendered
}

/// A template takes an unknown input for true, though it may be empty. So it is rendered again with such
/// inputs empty, and what then vanishes or is disabled is left out and makes a blind spot.
fn drop_uncertain(
    step: ResourceSetStep<'_>,
    inputs: &Node,
    series: &Series,
    rendered: &mut Rendered,
) {
    let mut emptied = inputs.clone();
    let given = emptied.entries_mut().into_iter().flatten();
    let mut has_unknown = false;
    for entry in given.filter(|entry| entry.key != "id") {
        has_unknown |= empty_unknown(&mut entry.value);
    }
    if !has_unknown {
        return;
    }
    let mut without = Rendered::default();
    render_once(step, &emptied, series, &mut without);
    // A template that fails without those inputs shows that they are not empty.
    let may_be_empty = without.problems.len() <= rendered.problems.len();
    let enabled = without
        .objects
        .iter()
        .filter(|object| object.annotation(RECONCILE_KEY).str() != "disabled");
    let names: FxHashSet<_> = enabled
        .map(|object| (object.kind(), object.name()))
        .collect();
    let kinds: FxHashSet<_> = names.iter().map(|&(kind, _)| kind).collect();
    let uncertain = rendered.objects.extract_if(.., |object| {
        let switch = object.annotation(RECONCILE_KEY).str();
        let stays = names.contains(&(object.kind(), object.name()))
            || (is_unknown(object.name()) && kinds.contains(object.kind()));
        is_unknown(switch) || (may_be_empty && !stays && switch != "disabled")
    });
    if let Some(object) = uncertain.last() {
        let reason = format!(
            "an input that is not known here decides whether it has a {}",
            object.kind()
        );
        rendered
            .problems
            .push(Problem::unread(reason, object.span()));
    }
}

/// Empties each string that is one variable or one ciphertext, and says whether there was any.
fn empty_unknown(node: &mut Node) -> bool {
    let text = node.str();
    let is_one_variable = text.starts_with("${") && text.find('}') == Some(text.len() - 1);
    let mut found = is_one_variable || holds_ciphertext(text);
    if found {
        *node = Node::string("", node.span);
    }
    for item in node.items_mut().into_iter().flatten() {
        found |= empty_unknown(item);
    }
    for entry in node.entries_mut().into_iter().flatten() {
        found |= empty_unknown(&mut entry.value);
    }
    found
}

fn render_once(step: ResourceSetStep<'_>, inputs: &Node, series: &Series, rendered: &mut Rendered) {
    let functions: [(&str, HostFunction<'_>); 2] = [
        ("inputs", &|_| Ok(inputs.clone())),
        ("slugify", &|arguments| {
            let text = arguments.first().map_or("", Node::str);
            Ok(Node::string(slugify(text), inputs.span))
        }),
    ];
    let options = Options {
        delimiters: ("<<", ">>"),
        missing_key: MissingKey::Error,
        functions: &functions,
        series: Some(series),
    };
    for resource in step.resources() {
        match fill(resource, &options) {
            Ok(node) => rendered.objects.push(Object::new(node)),
            Err(problem) => rendered.problems.push(problem),
        }
    }
    let template = step.resources_template();
    if template.is_null() {
        return;
    }
    match gotemplate::render_string(template, &Node::default(), &options) {
        Ok(filled) => {
            let documents = yaml::parse_computed(filled.str(), |_| (template.span, false));
            rendered.absorb(Rendered::of_documents(&documents));
        }
        Err(problem) => rendered.problems.push(problem),
    }
}

/// The operator fills in the template as YAML text, so each result is read as YAML again.
fn fill(template: &Node, options: &Options<'_>) -> Result<Node, Problem> {
    if template.str().contains("<<") {
        let filled = gotemplate::render_string(template, &Node::default(), options)?;
        // Text of several lines is a block scalar there, so it stays a string.
        if template.str().contains('\n') {
            return Ok(filled);
        }
        let line = format!("value: {}", filled.str());
        return Ok(
            match yaml::parse_computed(&line, |_| (template.span, false)).single() {
                Ok(document) => document.field("value").clone(),
                // It may be valid where the operator's own YAML has it in quotes.
                Err(_) => filled,
            },
        );
    }
    let mut node = template.clone();
    for item in node.items_mut().into_iter().flatten() {
        *item = fill(item, options)?;
    }
    for entry in node.entries_mut().into_iter().flatten() {
        entry.key = fill(&Node::string(entry.key.clone(), entry.value.span), options)?
            .str()
            .into();
        entry.value = fill(&entry.value, options)?;
    }
    Ok(node)
}

fn slugify(text: &str) -> String {
    let words =
        text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
        .to_lowercase()
}
