//! The Flux operator's ResourceSets: templates that are rendered once for each set of inputs.

use rustc_hash::FxHashSet;
use wavegraph_gotemplate::{self as gotemplate, HostFunction, MissingKey, Options};
use wavegraph_graph::Resource;
use wavegraph_graph::events::{GateKind, Need};
use wavegraph_render::substitute::placeholder;
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, yaml};

use super::stages::{Apply, reports_health};
use super::{Flux, Unit, build, inputs};
use crate::engines::{Assembly, Context, retries};

/// The most renderings of one ResourceSet's templates.
const MOST_RENDERINGS: usize = 10_000;

impl Flux {
    pub(super) fn apply_resource_sets(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        stalled: bool,
    ) -> bool {
        let is_ready = |unit: &Unit| {
            inputs::of(unit)
                .iter()
                .all(|input| input.reference.find(assembly, unit.cluster).is_some())
        };
        let due: Vec<usize> = self
            .resource_sets
            .extract_if(.., |index| stalled || is_ready(&self.units[*index]))
            .collect();
        for &index in &due {
            apply(context, assembly, &mut self.units[index]);
        }
        !due.is_empty()
    }
}

fn apply(context: &Context, assembly: &mut Assembly, unit: &mut Unit) {
    let spec = &unit.spec().clone();
    let (input_sets, problems) = input_sets(assembly, unit);
    unit.may_hide_units = !problems.is_empty();
    assembly.accept(
        unit.phase,
        Rendered {
            problems,
            ..Rendered::default()
        },
    );
    let apply = Apply {
        phase: unit.phase,
        cluster: unit.cluster,
        namespace: "",
        spec,
        retry_policy: unit.retry_policy(),
        atomic: true,
    };
    let mut start = unit.prepared;
    let steps = spec.field("steps").items();
    for step in if steps.is_empty() {
        std::slice::from_ref(spec)
    } else {
        steps
    } {
        let mut rendered = render(step, &input_sets);
        unit.may_hide_units |= !rendered.problems.is_empty();
        build::add_common_metadata(&mut rendered.objects, spec);
        let objects = assembly.accept(unit.phase, rendered);
        let placed = apply.run(context.catalog(), assembly, start, objects);
        let healthy = assembly.graph.add_event(unit.phase);
        assembly.graph.follow(start, healthy);
        for object in placed
            .iter()
            .map(|&id| assembly.object(id).clone())
            .collect::<Vec<_>>()
        {
            let is_awaited = reports_health(context.catalog(), &object.object, spec);
            assembly.graph.follow(
                if is_awaited {
                    object.ready
                } else {
                    object.exists
                },
                healthy,
            );
        }
        unit.objects.extend(placed);
        start = healthy;
    }
}

/// A set with no inputs at all renders its templates once.
fn input_sets(assembly: &Assembly, unit: &Unit) -> (Vec<Node>, Vec<Problem>) {
    let providers = unit.spec().field("inputsFrom").items();
    if unit.spec().at("inputStrategy.name").str() == "Permute" {
        return (
            Vec::new(),
            vec![Problem::unread(
                "permuted inputs are not evaluated",
                unit.span_of("inputStrategy.name"),
            )],
        );
    }
    let identified = |values: &Node, provider: &Object, namespace: &str| {
        let text = |text: &str| Node::string(text, provider.span());
        let identity = [
            ("apiVersion", provider.api_version()),
            ("kind", provider.kind()),
            ("name", provider.name()),
            ("namespace", namespace),
        ];
        let identity = Node::mapping(
            identity.map(|(key, value)| (key, text(value))),
            provider.span(),
        );
        let mut set = Node::mapping(
            [("id", text(&placeholder("id"))), ("provider", identity)],
            values.span,
        );
        values
            .entries()
            .iter()
            .for_each(|entry| set.set(&entry.key, entry.value.clone()));
        set
    };
    let inline = unit.spec().field("inputs").items().iter();
    let mut sets: Vec<_> = inline
        .map(|values| identified(values, &unit.object, &unit.namespace))
        .collect();
    let mut problems = Vec::new();
    for entry in providers {
        let reference = unit.reference(entry, "ResourceSetInputProvider");
        match reference
            .find(assembly, unit.cluster)
            .filter(|provider| provider.object.spec().field("type").str() == "Static")
        {
            Some(provider) => sets.push(identified(
                provider.object.spec().field("defaultValues"),
                &provider.object,
                &provider.namespace,
            )),
            None => problems.push(Problem::unread(
                "some of its inputs are only known at run time",
                reference.span,
            )),
        }
    }
    if sets.is_empty() && providers.is_empty() {
        sets.push(Node::default());
    }
    (sets, problems)
}

fn render(step: &Node, input_sets: &[Node]) -> Rendered {
    let (resources, text) = (
        step.field("resources").items(),
        step.field("resourcesTemplate"),
    );
    if input_sets.len().saturating_mul(resources.len() + 1) > MOST_RENDERINGS {
        return Rendered::failed(Problem::unread(
            format!("it renders more than {MOST_RENDERINGS} templates, the limit"),
            step.span,
        ));
    }
    let mut rendered = Rendered::default();
    for inputs in input_sets {
        let give_inputs = |_: &[Node]| Ok(inputs.clone());
        let slug = |arguments: &[Node]| {
            Ok(Node::string(
                slugify(arguments.first().map_or("", Node::str)),
                inputs.span,
            ))
        };
        let functions: [(&str, HostFunction<'_>); 2] =
            [("inputs", &give_inputs), ("slugify", &slug)];
        let options = Options {
            delimiters: ("<<", ">>"),
            missing_key: MissingKey::Error,
            functions: &functions,
        };
        for resource in resources {
            rendered.absorb(
                fill(resource, &options).map_or_else(Rendered::failed, |node| Rendered {
                    objects: vec![Object::new(node)],
                    ..Rendered::default()
                }),
            );
        }
        if !text.is_null() {
            let documents = |filled: Node| {
                Rendered::of_documents(&yaml::parse_computed(filled.str(), |_| (text.span, false)))
            };
            rendered.absorb(
                gotemplate::render_string(text, &Node::default(), &options)
                    .map_or_else(Rendered::failed, documents),
            );
        }
    }
    let mut seen = FxHashSet::default();
    rendered.objects.retain(|object| {
        object.annotation("fluxcd.controlplane.io/reconcile").str() != "disabled"
            && seen.insert(Resource::object(
                object.kind(),
                object.namespace(),
                object.name(),
            ))
    });
    rendered.problems.truncate(1);
    super::sources::soften(
        &mut rendered,
        "the operator may read its templates otherwise",
    );
    rendered
}

/// The operator fills in the template as YAML text, so each result is read as YAML again.
fn fill(template: &Node, options: &Options<'_>) -> Result<Node, Problem> {
    let mut node = template.clone();
    if template.str().contains("<<") {
        let filled = gotemplate::render_string(template, &Node::default(), options)?;
        let reread = yaml::parse_computed(&format!("value: {}", filled.str()), |_| {
            (template.span, false)
        })
        .single();
        let value = reread.ok().filter(|_| !template.str().contains('\n'));
        return Ok(value.map_or(filled, |document| document.field("value").clone()));
    }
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

/// A ResourceSet's `dependsOn` names objects of any kind, which must exist and may have to be ready.
pub(super) fn wait_for_objects(context: &Context, assembly: &mut Assembly, unit: &Unit) {
    let started = assembly.graph.events(unit.phase).started;
    for entry in unit.spec().field("dependsOn").items() {
        let (wanted, namespace) = (
            unit.reference(entry, ""),
            entry.field("namespace").non_empty(),
        );
        let found = assembly
            .find(unit.cluster, &wanted.kind, namespace, &wanted.name)
            .next()
            .map(|id| assembly.object(id));
        // Flux's own CRDs are there because it runs, whoever applies them again.
        if wanted.is_unknown()
            || (wanted.kind == "CustomResourceDefinition" && wanted.name.contains(".fluxcd."))
        {
            continue;
        }
        if let Some(placed) = found.filter(|placed| {
            entry.field("ready").is_true()
                && reports_health(context.catalog(), &placed.object, entry)
        }) {
            let ready = placed.ready;
            assembly.graph.add_gate(
                ready,
                started,
                GateKind::Declared,
                format!("depends on {}", wanted.name),
                wanted.span,
            );
        } else {
            let resource = assembly.resource(
                unit.cluster,
                Resource::object(&wanted.kind, namespace, &wanted.name),
            );
            let need = Need::new(
                unit.phase,
                resource,
                started,
                started,
                retries::in_order("Flux waits for what `dependsOn` names"),
                wanted.span,
            );
            assembly.graph.insert_need(need.by("its dependsOn"));
        }
    }
}
