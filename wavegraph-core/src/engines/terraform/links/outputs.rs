//! The outputs that one state reads of another, and those that are not there.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::PhaseIndex;
use wavegraph_hcl::Kind;
use wavegraph_source::Span;

use super::LinkKind;
use crate::engines::terraform::state::{ItemId, Runner, State};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

/// A reference such as `data.terraform_remote_state.network.outputs.vpc_id`.
pub(super) struct OutputRead<'a> {
    /// The data source.
    pub(super) reader: ItemId,
    pub(super) output: &'a str,
    pub(super) span: Span,
}

/// Every reference of that shape, whatever it refers to.
pub(super) fn outputs_read(state: &State) -> impl Iterator<Item = OutputRead<'_>> {
    (0..state.outline.items.len()).flat_map(move |item| {
        let first = state.outline.module_of(item).items.start;
        let references = state.outline.declaration(item).references.iter();
        references.filter_map(move |(data, mention)| {
            let holder = mention.steps.iter().skip(3).position(|step| step.is_name)?;
            let output = mention.key(holder + 4);
            (!output.is_empty()).then_some(OutputRead {
                reader: first + data,
                output,
                span: mention.span,
            })
        })
    })
}

pub(super) fn report_missing_outputs(
    assembly: &mut Assembly,
    states: &[State],
    state: &State,
    phase: PhaseIndex,
) {
    let mut wanted: Vec<(usize, String, Span)> = Vec::new();
    if let Runner::Terragrunt(unit) = &state.runner {
        let targets: FxHashMap<&str, usize> = state
            .links
            .iter()
            .filter_map(|link| Some((link.subject.as_str(), link.target?)))
            .collect();
        for (dependency, mention) in unit.required_outputs() {
            let target = targets.get(dependency.directory.as_str()).copied();
            wanted.extend(target.map(|target| (target, mention.key(3).to_owned(), mention.span)));
        }
    }
    if !state.values.failures.is_empty() {
        let reads = state.links.iter().filter(|it| it.kind == LinkKind::Read);
        let targets: FxHashMap<_, _> = reads
            .filter_map(|link| Some((link.reader?, link.target?)))
            .collect();
        for read in outputs_read(state).filter(|it| state.values.failures.contains(&it.span)) {
            let target = targets.get(&read.reader);
            wanted.extend(target.map(|target| (*target, read.output.to_owned(), read.span)));
        }
    }
    let mut seen = FxHashSet::default();
    for (target, output, span) in wanted
        .iter()
        .filter(|(target, output, _)| seen.insert((target, output)))
    {
        report_if_undefined(assembly, phase, &states[*target], output, *span);
    }
}

/// Reports that `phase` reads an output that `target` surely lacks.
pub(in crate::engines::terraform) fn report_if_undefined(
    assembly: &mut Assembly,
    phase: PhaseIndex,
    target: &State,
    output: &str,
    span: Span,
) {
    let root = target.outline.root();
    if target.is_read_in_full()
        && !target.is_refused
        && root.find(Kind::Output, "", output).is_none()
    {
        let reader = &assembly.graph.phase(phase).name;
        let message = format!(
            "{reader} reads the output {output}, which {} does not define",
            target.name()
        );
        let nearest = wavegraph_graph::did_you_mean(
            output,
            root.of_kind(Kind::Output).map(|it| it.name.as_str()),
        );
        let help = format!(
            "add the output to {}, or correct the name{nearest}",
            target.name()
        );
        assembly.diagnostic(
            Diagnostic::new(DiagnosticKind::Missing, phase, message, span)
                .need(format!("output.{output}"))
                .help(help),
        );
    }
}
