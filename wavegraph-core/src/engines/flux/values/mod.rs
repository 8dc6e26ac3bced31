//! The values of a HelmRelease, some of which may be known only in the cluster.
//!
//! It follows `ChartValuesFromReferences`, as helm-controller's
//! `internal/controller/helmrelease_controller.go` calls it.

mod files;

pub(super) use files::ValuesFiles;
use wavegraph_render::helm;
use wavegraph_render::substitute::{is_unknown, placeholder};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Span};

use super::data;
use super::model::{HelmRelease, ValuesReference};
use super::units::Unit;
use crate::engines::{Assembly, Context};

/// A file, ConfigMap or Secret whose values are missing from the layers.
pub(super) struct UnreadValues {
    pub(super) place: String,
    pub(super) span: Span,
}

pub(super) struct Values {
    pub(super) layers: Vec<Node>,
    pub(super) unread: Vec<UnreadValues>,
    pub(super) problems: Vec<Problem>,
}

impl Values {
    /// After `files` come `valuesFrom` in order, then `values`, then the entries with a `targetPath`.
    pub(super) fn of(
        context: &Context,
        assembly: &Assembly,
        unit: &Unit,
        files: ValuesFiles,
    ) -> Values {
        let spec = HelmRelease::of(unit.spec());
        let ValuesFiles {
            mut layers,
            mut unread,
            mut problems,
            replaced_defaults,
        } = files;
        let mut targeted = Vec::new();
        for field in spec.values_from().items() {
            let entry = ValuesReference::of(field.node);
            let key = entry.values_key();
            let reference = unit.reference_in(field);
            let holder = reference
                .find(assembly, unit.cluster)
                .map(|placed| &placed.object);
            if holder.is_some_and(|holder| data::surely_lacks(holder, key))
                && !field.target().is_optional()
            {
                let message = format!("{} has no key {key}", reference.resource());
                problems.push(Problem::refused(message, reference.span));
            }
            if let Some(target) = entry.target_path() {
                let known = holder.and_then(|holder| data::value_at(holder, key));
                let value =
                    known.unwrap_or_else(|| Node::string(placeholder("value"), reference.span));
                targeted.push((target, value));
            } else if let Some(holder) = holder
                && let Some(values) = data::values_at(context.sources(), holder, key)
            {
                layers.push(values);
            } else {
                unread.push(UnreadValues {
                    place: reference.resource().to_string(),
                    span: reference.span,
                });
            }
        }
        layers.push(spec.values().clone());
        layers.retain(|layer| !layer.entries().is_empty());
        for (target, value) in targeted {
            helm::set_over(&mut layers, target, &value, is_unknown(value.str()));
        }
        // What was not read may well repeat the defaults.
        if unread.is_empty() {
            files::delete_defaults(&mut layers, &replaced_defaults);
        }
        Values {
            layers,
            unread,
            problems,
        }
    }
}
