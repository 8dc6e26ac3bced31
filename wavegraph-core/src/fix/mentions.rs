//! Needs that the graph may lack. The catalog cannot know every value through which a chart mounts
//! something, or every field by which a custom resource refers to another object. But whatever they
//! use, they name.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{ClusterId, ObjectId};
use wavegraph_source::manifest::{Object, pod_template};

use super::holdups::{Holdups, Nature};
use crate::analysis::Analysis;

/// The kinds of Kubernetes itself that other objects refer to by name.
const REFERRED_TO: [&str; 5] = [
    "Secret",
    "ConfigMap",
    "PersistentVolumeClaim",
    "ServiceAccount",
    "Service",
];

/// The objects that are, or that make, something of each name. A cluster-scoped one has no namespace.
type Names<'a> = FxHashMap<(ClusterId, &'a str), FxHashMap<String, Vec<ObjectId>>>;

pub(super) fn add_holdups(analysis: &Analysis, holdups: &mut Holdups) {
    let names = names(analysis);
    for (id, placed) in analysis
        .assembly
        .objects()
        .filter(|(_, placed)| placed.placing.awaited)
    {
        let object = &placed.object;
        let (settings, clause) = match &object.chart_values {
            Some(values) if pod_template(object).is_some() => {
                (&**values, "whose chart's values name it")
            }
            None if is_custom_resource(analysis, object) => (object.spec(), "which names it"),
            _ => continue,
        };
        let words = FxHashSet::from_iter(settings.strings_within());
        let mut named: Vec<ObjectId> = Vec::new();
        for in_reach in [placed.namespace.as_str(), ""]
            .iter()
            .filter_map(|scope| names.get(&(placed.cluster, *scope)))
        {
            named.extend(
                words
                    .iter()
                    .filter_map(|&word| in_reach.get(word))
                    .flatten(),
            );
        }
        named.retain(|&other| other != id);
        if !named.is_empty() {
            holdups.add_to_object(
                analysis,
                placed,
                Nature::MayUse(named),
                &format!("{clause} and so may wait for it"),
            );
        }
    }
}

/// An object that declares a phase does not count, since its engine knows exactly what it refers to.
fn is_custom_resource(analysis: &Analysis, object: &Object) -> bool {
    !analysis
        .context
        .catalog()
        .is_built_in(object.group(), object.kind())
        && !analysis
            .engines
            .fixes()
            .any(|fixes| (fixes.makes_phase_of)(object))
}

fn names(analysis: &Analysis) -> Names<'_> {
    let mut names = Names::default();
    for (id, placed) in analysis
        .assembly
        .objects()
        .filter(|(_, placed)| placed.object.cataloged.is_none())
    {
        let object = &placed.object;
        let is_custom = is_custom_resource(analysis, object);
        if !is_custom && !REFERRED_TO.contains(&object.kind()) {
            continue;
        }
        let here = names
            .entry((placed.cluster, &placed.namespace))
            .or_default();
        here.entry(object.name().to_owned()).or_default().push(id);
        if is_custom {
            // Such as the Secret of an ExternalSecret.
            for made in analysis
                .context
                .catalog()
                .facts(object, Some(&placed.namespace))
                .provides
            {
                let name = made.resource.name().as_str();
                here.entry(name.to_owned()).or_default().push(id);
            }
        }
    }
    names
}
