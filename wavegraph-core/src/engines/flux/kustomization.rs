//! Kustomizations: built as soon as their source is known, applied once their variables are.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_graph::PhaseKind;
use wavegraph_render::substitute::{Variables, substitute};
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Rendered};
use wavegraph_source::{Node, Span};

use super::installation::Installation;
use super::sources::{self, Checkout, Located, Reference};
use super::stages::Apply;
use super::{Flux, Unit, build, data, ignore};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

pub(super) struct Waiting {
    unit: usize,
    located: Located,
    rendered: Rendered,
    /// Variables that were used without a value or a default.
    undefined: Vec<(SmolStr, Span)>,
}

impl Waiting {
    pub(super) fn new(unit: usize) -> Waiting {
        Waiting {
            unit,
            located: Located::NoSource,
            rendered: Rendered::default(),
            undefined: Vec::new(),
        }
    }

    /// A root, whose directory is known and has been built.
    pub(super) fn built(unit: usize, checkout: Checkout, rendered: Rendered) -> Waiting {
        Waiting {
            located: Located::Here(checkout),
            rendered,
            ..Waiting::new(unit)
        }
    }

    fn has_source(&self) -> bool {
        !matches!(self.located, Located::NoSource)
    }

    fn build(
        &mut self,
        context: &Context,
        assembly: &Assembly,
        ignores: &ignore::Cache,
        unit: &Unit,
    ) {
        let (path, span) = (unit.spec().field("path").str(), unit.span_of("path"));
        self.located = sources::locate(context, assembly, unit.cluster, &source_of(unit), path);
        match &self.located {
            Located::Here(checkout) => {
                self.rendered = context.volume.render(|| {
                    build::build(&context.renderer, ignores, checkout, unit.spec(), span)
                })
            }
            Located::Remote {
                address, remote, ..
            } => {
                if let Some(known) = context.catalog().manifest(address, span) {
                    self.rendered = known;
                    self.rendered.remotes.extend(remote.clone());
                }
            }
            _ => {}
        }
    }

    fn substitute(&mut self, variables: &Variables, spec: &Node) {
        let always = spec.at("postBuild.substituteStrategy").str() == "Always";
        if always || !variables.is_empty() {
            let outcome = substitute(&mut self.rendered.objects, variables);
            self.rendered.problems.extend(outcome.problems);
            if let Some(name) = variables
                .invalid_name()
                .filter(|_| !self.rendered.objects.is_empty())
            {
                let message = format!(
                    "`{name}` is no valid name for a variable, which takes letters, digits and `_`"
                );
                self.rendered
                    .problems
                    .push(Problem::refused(message, spec.field("postBuild").span));
            }
            // The descriptions in Flux's own CRDs mention `${var}`, and lose nothing that matters.
            let crds: FxHashSet<_> = self
                .rendered
                .objects
                .iter()
                .filter(|object| object.is_crd())
                .map(|crd| crd.span().file)
                .collect();
            self.undefined = outcome
                .undefined
                .into_iter()
                .filter(|(_, span)| !crds.contains(&span.file))
                .collect();
        }
        build::add_common_metadata(&mut self.rendered.objects, spec);
    }
}

fn source_of(unit: &Unit) -> Reference {
    unit.reference(unit.spec().field("sourceRef"), "GitRepository")
}

fn variable_holders(unit: &Unit) -> impl Iterator<Item = Reference> {
    unit.spec()
        .at("postBuild.substituteFrom")
        .items()
        .iter()
        .map(|entry| unit.reference(entry, "ConfigMap"))
}

/// `unplaced` holds ConfigMaps and Secrets that are built but not yet placed.
fn variables(
    context: &Context,
    assembly: &Assembly,
    unit: &Unit,
    unplaced: &[Object],
) -> Variables {
    let mut variables = Variables::default();
    if unit.placed.is_none() || !unit.spec().field("postBuild").is_null() {
        context
            .config
            .variables
            .iter()
            .for_each(|(name, value)| variables.define(name, Some(value)));
    }
    for wanted in variable_holders(unit) {
        let placed = wanted.find(assembly, unit.cluster);
        let is_wanted = |object: &&Object| {
            (object.kind(), object.name(), object.namespace())
                == (&wanted.kind, &wanted.name, Some(&wanted.namespace))
        };
        let holder = placed
            .map(|placed| &placed.object)
            .or_else(|| unplaced.iter().find(is_wanted));
        // Terraform may compute keys that its files do not show.
        let is_computed = placed.is_some_and(|placed| {
            matches!(
                assembly.graph.phase(placed.phase).kind,
                PhaseKind::TerraformState | PhaseKind::Terraform
            )
        });
        if holder.is_none() || is_computed {
            variables.open();
        }
        if let Some(holder) = holder {
            data::define_from(&mut variables, holder);
        }
    }
    data::define_inline(&mut variables, unit.spec());
    variables.fill_unknown(|name| context.config.variables.get(name).map(String::as_str));
    variables
}

impl Flux {
    /// Builds, substitutes and places every Kustomization that has what it reads.
    pub(super) fn apply_kustomizations(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        stalled: bool,
    ) -> bool {
        let (units, ignores, shared) = (&self.units, &self.ignores, &*assembly);
        let unbuilt = self
            .kustomizations
            .par_iter_mut()
            .filter(|waiting| !waiting.has_source());
        unbuilt.for_each(|waiting| waiting.build(context, shared, ignores, &units[waiting.unit]));
        if context.volume.is_spent() {
            return false;
        }
        let (mut due, unplaced) = if stalled {
            self.take_stalled(shared)
        } else {
            (self.take_ready(shared), Vec::new())
        };
        let units = &self.units;
        due.par_iter_mut().for_each(|waiting| {
            let unit = &units[waiting.unit];
            waiting.substitute(&variables(context, shared, unit, &unplaced), unit.spec());
        });
        let moved = !due.is_empty();
        due.into_iter()
            .for_each(|waiting| self.place_kustomization(context, assembly, waiting));
        moved
    }

    fn take_ready(&mut self, assembly: &Assembly) -> Vec<Waiting> {
        let is_ready = |waiting: &mut Waiting| {
            let unit = &self.units[waiting.unit];
            waiting.has_source()
                && variable_holders(unit)
                    .all(|holder| holder.find(assembly, unit.cluster).is_some())
        };
        self.kustomizations.extract_if(.., is_ready).collect()
    }

    /// Those that hold variables for others go first, with what they hold. Failing any, those that
    /// could be built, since they may hold the others' sources.
    fn take_stalled(&mut self, assembly: &Assembly) -> (Vec<Waiting>, Vec<Object>) {
        let units = self
            .kustomizations
            .iter()
            .map(|waiting| &self.units[waiting.unit]);
        let lacking = units.flat_map(|unit| {
            variable_holders(unit).filter(|holder| holder.find(assembly, unit.cluster).is_none())
        });
        let wanted: FxHashSet<SmolStr> = lacking.map(|holder| holder.name).collect();
        let is_wanted = |object: &Object| {
            matches!(object.kind(), "ConfigMap" | "Secret") && wanted.contains(object.name())
        };
        let holds_wanted = |waiting: &mut Waiting| waiting.rendered.objects.iter().any(is_wanted);
        let mut due: Vec<_> = self.kustomizations.extract_if(.., holds_wanted).collect();
        if due.is_empty() {
            due = self
                .kustomizations
                .extract_if(.., |waiting| waiting.has_source())
                .collect();
        }
        if due.is_empty() {
            due = std::mem::take(&mut self.kustomizations);
        }
        let built = due.iter().flat_map(|waiting| &waiting.rendered.objects);
        let unplaced = built.filter(|object| is_wanted(object)).cloned().collect();
        (due, unplaced)
    }

    fn place_kustomization(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        waiting: Waiting,
    ) {
        let Waiting {
            unit: index,
            located,
            mut rendered,
            undefined,
        } = waiting;
        let installation = self.installation(context, self.units[index].cluster);
        let unit = &mut self.units[index];
        let is_unread = rendered.objects.is_empty() && !matches!(located, Located::Here(_));
        if is_unread {
            located.report(assembly, unit, &source_of(unit), unit.span_of("path"));
        }
        check_encryption(unit, &mut rendered);
        report_undefined(assembly, unit, installation, &undefined);
        let is_refused = rendered
            .problems
            .iter()
            .any(|problem| problem.kind == ProblemKind::Refused);
        let is_in_doubt = matches!(&located, Located::Here(checkout) if checkout.doubt.is_some() && !rendered.problems.is_empty());
        unit.may_hide_units = is_refused
            || is_in_doubt
            || (is_unread && !matches!(located, Located::Missing(_)) && !holds_only_crds(unit));
        if let Located::Here(checkout) = located {
            unit.directory = Some(checkout.path);
        }
        let apply = Apply {
            phase: unit.phase,
            cluster: unit.target_cluster(assembly),
            namespace: unit.spec().field("targetNamespace").str(),
            spec: unit.spec(),
            retry_policy: unit.retry_policy(),
            atomic: true,
        };
        let mut objects = assembly.accept(unit.phase, rendered);
        objects.retain(|object| {
            !is_marked(object, "ssa", "ignore") && !is_marked(object, "reconcile", "disabled")
        });
        unit.objects = apply.run(context.catalog(), assembly, unit.prepared, objects);
    }
}

/// Whether an annotation or label gives one of kustomize-controller's own keys this value.
pub(crate) fn is_marked(object: &Object, key: &str, value: &str) -> bool {
    let marks = ["annotations", "labels"]
        .into_iter()
        .flat_map(|field| object.metadata().field(field).entries());
    marks
        .filter(|mark| mark.key.strip_prefix("kustomize.toolkit.fluxcd.io/") == Some(key))
        .any(|mark| mark.value.str().eq_ignore_ascii_case(value))
}

/// Projects publish their CRDs in a directory of that name, with nothing else in it.
fn holds_only_crds(unit: &Unit) -> bool {
    let mut words = unit
        .spec()
        .field("path")
        .str()
        .split(['/', '-', '_'])
        .chain(unit.name().split('-'));
    words.any(|word| matches!(word, "crd" | "crds"))
}

fn check_encryption(unit: &Unit, rendered: &mut Rendered) {
    // Where no file shows the root's own settings, they may well include decryption.
    let decrypts =
        !unit.spec().field("decryption").is_null() || (unit.placed.is_none() && unit.by_hand);
    for object in rendered
        .objects
        .iter()
        .filter(|object| data::is_encrypted(object))
    {
        if object.kind().starts_with("ENC[") {
            rendered.problems.push(Problem::unread(
                "a document is encrypted as a whole, its kind too",
                object.span(),
            ));
        } else if object.kind() == "Secret"
            && !decrypts
            && !is_marked(object, "decrypt", "disabled")
        {
            let message = format!(
                "Secret {} is encrypted with SOPS, and this Kustomization has no `decryption` of its own",
                object.name()
            );
            rendered
                .problems
                .push(Problem::refused(message, object.name_span()));
        }
    }
    rendered
        .objects
        .retain(|object| !object.kind().starts_with("ENC["));
}

fn report_undefined(
    assembly: &mut Assembly,
    unit: &Unit,
    installation: Installation,
    undefined: &[(SmolStr, Span)],
) {
    let Some((first, span)) = undefined.first() else {
        return;
    };
    let others = undefined
        .iter()
        .map(|(name, _)| name)
        .filter(|name| *name != first)
        .collect::<FxHashSet<_>>()
        .len();
    let names = if others == 0 {
        format!("${{{first}}}")
    } else {
        format!("${{{first}}} and {others} more")
    };
    let (kind, effect) = if installation.strict_substitution {
        (DiagnosticKind::Refused, "refuses to build it")
    } else {
        (
            DiagnosticKind::Dropped,
            "leaves an empty string there (from 2.9 it fails instead)",
        )
    };
    let message = format!(
        "{} uses {names}, which nothing defines, so Flux {effect}",
        unit.name()
    );
    let help = format!(
        "define it, give it a default, or write `$${{{first}}}` if it is not meant for Flux"
    );
    assembly.diagnostic(Diagnostic::new(kind, unit.phase, message, *span).help(help));
}
