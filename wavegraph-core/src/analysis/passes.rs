//! The passes of an analysis, in order.

use wavegraph_graph::events::Unread;

use super::Analysis;
use crate::Error;
use crate::check::{rules, suppress};
use crate::engines::{Assembly, Context, DiagnosticKind, Engine, declared, deletion, link};

/// What a pass runs.
enum Work {
    /// One turn for each engine.
    Engines(fn(&mut dyn Engine, &Context, &mut Assembly)),
    /// Work on the graph that is the same for all engines.
    Shared(fn(&Context, &mut Assembly)),
    Analysis(fn(&mut Analysis) -> Result<(), Error>),
}

/// The verdicts are worked out once, when first asked for, so `rules` must follow every change to the graph.
#[rustfmt::skip]
const PASSES: &[(&str, Work)] = &[
    ("discover",           Work::Engines(|engine, context, assembly| engine.discover(context, assembly))),
    ("start",              Work::Engines(|engine, context, assembly| engine.start(context, assembly))),
    ("advance",            Work::Analysis(advance)),
    ("finish",             Work::Engines(|engine, context, assembly| engine.finish(context, assembly))),
    ("declared-phases",    Work::Analysis(add_declared_phases)),
    ("link",               Work::Analysis(link_objects)),
    ("early-provisions",   Work::Shared(declared::excuse_early_provisions)),
    ("linked",             Work::Engines(|engine, context, assembly| engine.linked(context, assembly))),
    ("failed-builds",      Work::Shared(drop_diagnostics_of_failed_builds)),
    ("deletions",          Work::Analysis(add_deletion_needs)),
    ("blind-spots",        Work::Shared(record_blind_spots)),
    ("describe",           Work::Analysis(describe_phases)),
    ("rules",              Work::Analysis(find_faults)),
];

pub(super) fn run_all(analysis: &mut Analysis) -> Result<(), Error> {
    for (name, work) in PASSES {
        let _span = tracing::debug_span!("pass", name).entered();
        match work {
            Work::Engines(turn) => {
                let Analysis {
                    context,
                    assembly,
                    engines,
                    ..
                } = analysis;
                for id in engines.ids() {
                    engines.take_turn(id, assembly, |engine, assembly| {
                        turn(engine, context, assembly)
                    });
                }
            }
            Work::Shared(run) => run(&analysis.context, &mut analysis.assembly),
            Work::Analysis(run) => run(analysis)?,
        }
        if analysis.context.volume.is_spent() {
            break;
        }
        let graph = analysis.graph();
        tracing::debug!(
            phases = graph.phases().len(),
            needs = graph.needs().len(),
            gates = graph.gates().len(),
            "done"
        );
    }
    Ok(())
}

/// A fixed-point iteration: engines take turns until none has anything left to make a phase of.
fn advance(analysis: &mut Analysis) -> Result<(), Error> {
    let Analysis {
        context,
        assembly,
        engines,
        ..
    } = analysis;
    let ids: Vec<_> = engines.ids().collect();
    let mut take_turn = |id, stalled| {
        if context.volume.is_spent() {
            return false;
        }
        context.volume.start_turn();
        engines.take_turn(id, assembly, |engine, assembly| {
            engine.advance(context, assembly, stalled)
        })
    };
    loop {
        let mut moved = false;
        for &id in &ids {
            moved |= take_turn(id, false);
        }
        // One engine at a time gives up waiting, since what it places may be what another awaits.
        if !moved && !ids.iter().any(|&id| take_turn(id, true)) {
            return Ok(());
        }
    }
}

fn add_declared_phases(analysis: &mut Analysis) -> Result<(), Error> {
    declared::add_phases(&analysis.context, &mut analysis.assembly)?;
    declared::add_order(&analysis.context, &mut analysis.assembly.graph);
    Ok(())
}

fn add_deletion_needs(analysis: &mut Analysis) -> Result<(), Error> {
    deletion::add_needs(&analysis.context, &mut analysis.assembly, &analysis.engines);
    Ok(())
}

fn link_objects(analysis: &mut Analysis) -> Result<(), Error> {
    let sourcings = analysis
        .engines
        .iter()
        .filter_map(|engine| engine.sourcing(&analysis.assembly));
    let fetches: Vec<_> = sourcings
        .flat_map(|it| it.urls)
        .map(link::Fetch::from)
        .collect();
    link::link(&analysis.context, &mut analysis.assembly, &fetches);
    Ok(())
}

/// What was noticed of half a render may not hold for the whole.
fn drop_diagnostics_of_failed_builds(_: &Context, assembly: &mut Assembly) {
    let failed = assembly.failed_builds();
    assembly.diagnostics.retain(|diagnostic| {
        let is_about_objects = matches!(
            diagnostic.kind,
            DiagnosticKind::Dropped | DiagnosticKind::InertOrder
        );
        !(is_about_objects && failed.contains(&diagnostic.phase))
    });
}

fn record_blind_spots(_: &Context, assembly: &mut Assembly) {
    for diagnostic in &assembly.diagnostics {
        if let DiagnosticKind::Unread | DiagnosticKind::UnresolvedOrder = diagnostic.kind {
            assembly.graph.add_unread(Unread {
                phase: diagnostic.phase,
                reason: diagnostic.message.clone(),
                span: diagnostic.span,
            });
        }
    }
}

fn describe_phases(analysis: &mut Analysis) -> Result<(), Error> {
    let graph = analysis.graph();
    let describe = |phase| graph.describe(phase, &analysis.locator());
    analysis.phases = graph.phase_ids().map(describe).collect();
    Ok(())
}

fn find_faults(analysis: &mut Analysis) -> Result<(), Error> {
    let mut faults = suppress::apply(analysis, rules::find_all(analysis))?;
    faults.sort_by_key(|fault| (fault.outcome, fault.phase));
    analysis.faults = faults;
    Ok(())
}
