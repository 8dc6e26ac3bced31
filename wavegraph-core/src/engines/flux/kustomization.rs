//! Kustomizations: built as soon as their source is known, applied once their variables are.
//!
//! The order of the steps is that of `reconcile` in kustomize-controller's
//! `internal/controller/kustomization_controller.go`.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_render::substitute::{Variables, substitute};
use wavegraph_source::Span;
use wavegraph_source::manifest::{Object, Problem, Rendered};

use super::marks::leave_out_skipped;
use super::model::Kustomization;
use super::sources::{self, Checkout, Located, Reference};
use super::stages::Apply;
use super::unread_units::{is_install_artifact, may_hide_units};
use super::variables::{self, is_holder_among, lacking_holders};
use super::{Flux, Unit, UnitIndex, build, encryption, ignore};
use crate::engines::{Assembly, Context};

/// The most bytes that substitution handles in one analysis.
const MOST_SUBSTITUTED: usize = 256 << 20;
const SUBSTITUTED_AT_ONCE: usize = 8;

/// A Kustomization that has not been placed yet, with as much of its content as is known.
pub(super) struct Waiting {
    unit: UnitIndex,
    located: Located,
    rendered: Rendered,
    /// Variables that were used without a value or a default.
    undefined: Vec<(SmolStr, Span)>,
}

impl Waiting {
    pub(super) fn new(unit: UnitIndex) -> Waiting {
        Waiting {
            unit,
            located: Located::NoSource,
            rendered: Rendered::default(),
            undefined: Vec::new(),
        }
    }

    /// A root, whose directory is known and has been built.
    pub(super) fn built(unit: UnitIndex, checkout: Checkout, rendered: Rendered) -> Waiting {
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
        is_last_chance: bool,
    ) {
        let spec = Kustomization::of(unit.spec());
        let path = spec.common().path();
        let span = unit.span_or_name(path);
        let locate = if is_last_chance {
            sources::locate
        } else {
            sources::locate_placed
        };
        self.located = locate(
            context,
            assembly,
            unit.cluster,
            &source_of(unit),
            path.str(),
        );
        match &self.located {
            Located::Here(checkout) => {
                self.rendered = context
                    .volume
                    .render(|| build::build(&context.renderer, ignores, checkout, spec, span))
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

    /// Does what Flux does between the build and the apply, and returns the bytes that substitution handled.
    fn post_build(
        &mut self,
        variables: &Variables,
        spec: Kustomization<'_>,
        is_spent: bool,
    ) -> usize {
        let settings = spec.post_build();
        // Without any variable, Flux by default leaves even `${name:=default}` alone.
        let substitutes = !variables.is_empty() || settings.substitute_strategy() == "Always";
        let mut handled = 0;
        if substitutes && is_spent {
            let reason = format!(
                "substitution handles more than {} MiB in all Kustomizations, the limit",
                MOST_SUBSTITUTED >> 20
            );
            self.rendered
                .problems
                .push(Problem::unread(reason, settings.node.span));
        } else if substitutes {
            handled = self.substitute(variables, settings.node.span);
        }
        build::add_common_metadata(&mut self.rendered.objects, spec.common());
        handled
    }

    fn substitute(&mut self, variables: &Variables, defined_at: Span) -> usize {
        let rendered = &mut self.rendered;
        let outcome = substitute(&mut rendered.objects, variables);
        rendered.problems.extend(outcome.problems);
        if let Some(name) = variables.invalid_name()
            && !rendered.objects.is_empty()
        {
            let message = format!(
                "`{name}` is no valid name for a variable, which takes letters, digits and `_`"
            );
            rendered
                .problems
                .push(Problem::refused(message, defined_at));
        }
        // The descriptions in Flux's own CRDs mention `${var}`, and lose nothing that matters.
        let crds = rendered.objects.iter().filter(|object| object.is_crd());
        let crd_files: FxHashSet<_> = crds.map(|crd| crd.span().file).collect();
        self.undefined = outcome.undefined;
        self.undefined
            .retain(|(_, span)| !crd_files.contains(&span.file));
        outcome.handled
    }
}

/// The Kustomizations to place in one turn.
#[derive(Default)]
struct Batch {
    due: Vec<Waiting>,
    /// ConfigMaps and Secrets that some of them have built, and others take variables from.
    unplaced: Vec<Object>,
}

fn source_of(unit: &Unit) -> Reference {
    unit.reference_in(Kustomization::of(unit.spec()).source_ref())
}

impl Flux {
    /// Builds, substitutes and places every Kustomization that has what it reads.
    pub(super) fn apply_kustomizations(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        stalled: bool,
    ) -> bool {
        let units = &self.units;
        let ignores = &self.ignores;
        let placed_so_far = &*assembly;
        let is_last_chance = stalled && !self.kustomizations.iter().any(Waiting::has_source);
        self.kustomizations
            .par_iter_mut()
            .filter(|waiting| !waiting.has_source())
            .for_each(|waiting| {
                waiting.build(
                    context,
                    placed_so_far,
                    ignores,
                    &units[waiting.unit],
                    is_last_chance,
                )
            });
        if context.volume.is_spent() {
            return false;
        }
        let Batch { mut due, unplaced } = if stalled {
            self.take_stalled(placed_so_far)
        } else {
            self.take_ready(placed_so_far)
        };
        self.post_build_all(context, placed_so_far, &mut due, &unplaced);
        let moved = !due.is_empty();
        for waiting in due {
            self.place_kustomization(context, assembly, waiting);
        }
        moved
    }

    /// Takes a few at a time, so that the limit on all substitution is passed at the same one in every run.
    fn post_build_all(
        &mut self,
        context: &Context,
        assembly: &Assembly,
        due: &mut [Waiting],
        unplaced: &[Object],
    ) {
        for batch in due.chunks_mut(SUBSTITUTED_AT_ONCE) {
            let is_spent = self.substituted > MOST_SUBSTITUTED;
            let handled = batch.par_iter_mut().map(|waiting| {
                let unit = &self.units[waiting.unit];
                let variables = variables::of(context, assembly, unit, unplaced);
                waiting.post_build(&variables, unit.kustomization(), is_spent)
            });
            self.substituted += handled.sum::<usize>();
        }
    }

    /// Takes those whose source and variables have all been placed.
    fn take_ready(&mut self, assembly: &Assembly) -> Batch {
        let ready = self.kustomizations.extract_if(.., |waiting| {
            let unit = &self.units[waiting.unit];
            waiting.has_source() && lacking_holders(assembly, unit).next().is_none()
        });
        Batch {
            due: ready.collect(),
            ..Batch::default()
        }
    }

    /// When none has all that it reads, takes those most likely to free the others: first those that hold
    /// variables which some lack, else those that could be built and so may hold a source, else all.
    fn take_stalled(&mut self, assembly: &Assembly) -> Batch {
        let mut wanted = FxHashSet::default();
        for waiting in &self.kustomizations {
            let lacking = lacking_holders(assembly, &self.units[waiting.unit]);
            wanted.extend(lacking.map(|holder| holder.name));
        }
        let holders = self.kustomizations.extract_if(.., |waiting| {
            let mut objects = waiting.rendered.objects.iter();
            objects.any(|object| is_holder_among(&wanted, object))
        });
        let mut due: Vec<_> = holders.collect();
        if due.is_empty() {
            due.extend(
                self.kustomizations
                    .extract_if(.., |waiting| waiting.has_source()),
            );
        }
        if due.is_empty() {
            due = std::mem::take(&mut self.kustomizations);
        }
        let built = due.iter().flat_map(|waiting| &waiting.rendered.objects);
        let unplaced = built
            .filter(|object| is_holder_among(&wanted, object))
            .cloned()
            .collect();
        Batch { due, unplaced }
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
            let span = unit.span_or_name(unit.common().path());
            located.report(assembly, unit, &source_of(unit), span);
        }
        leave_out_skipped(&mut rendered);
        encryption::check(context.catalog(), assembly, unit, &mut rendered);
        unit.installs_flux = is_install_artifact(&located);
        variables::report_undefined(assembly, unit, installation, &undefined);
        unit.may_hide_units = may_hide_units(unit, &located, &rendered, is_unread);
        if let Located::Here(checkout) = located {
            // A root whose own Kustomization is not in the repository may have a targetNamespace.
            let is_written = unit.placed.is_some()
                || self
                    .roots
                    .iter()
                    .any(|root| root.phase == unit.phase && root.is_written);
            if is_written && checkout.is_exact() {
                assembly.require_namespaces(
                    unit.phase,
                    "set `targetNamespace`, or the object's `metadata.namespace`",
                );
            }
            unit.directory = Some(checkout.path);
        }
        let apply = Apply {
            phase: unit.phase,
            cluster: unit.target_cluster(assembly),
            namespace: unit.common().target_namespace().str(),
            spec: unit.common(),
            retry_policy: unit.retry_policy(),
            atomic: true,
        };
        let objects = assembly.accept(unit.phase, rendered);
        unit.objects = apply.run(context.catalog(), assembly, unit.prepared, objects);
    }
}
