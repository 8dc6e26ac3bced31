//! The plan as a pipeline: a job for each state, which waits for those that it follows directly.

mod atlantis;
mod github;

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::Outcome;
use wavegraph_graph::digraph::Digraph;
use wavegraph_source::path;

use super::cli::Cli;
use crate::Error;
use crate::analysis::Analysis;
use crate::engines::DiagnosticKind;
use crate::engines::terraform::Runner;
use crate::engines::terraform::phases::state_of;
use crate::runbook::context::RunbookContext;
use crate::runbook::shell::{inert, sh};

/// The most steps in the search for waits that others imply. Past it they stay, and do no harm.
const REDUCTION_STEPS: usize = 10_000_000;
/// GitHub takes ids of up to 100 characters, and a number may have to follow.
const LONGEST_NAME: usize = 90;

struct Job<'a> {
    cli: Cli<'a>,
    /// Unique whatever the case of its letters, and fit for both services.
    name: String,
    /// Indices of earlier jobs.
    after: Vec<usize>,
    /// From 0. Every job that it waits for has a lower one.
    wave: usize,
}

struct Pipeline<'a> {
    /// By wave.
    jobs: Vec<Job<'a>>,
    /// Sentences for the top of the file.
    notes: Vec<String>,
}

/// An `atlantis.yaml` for the states of `all`. `main` is one of them.
pub(crate) fn atlantis_config(all: &[Analysis], main: &Analysis) -> Result<String, Error> {
    write(all, main, atlantis::takes, atlantis::write)
}

/// A GitHub Actions workflow for the states of `all`. `main` is one of them.
pub(crate) fn github_workflow(all: &[Analysis], main: &Analysis) -> Result<String, Error> {
    write(all, main, |_| true, github::write)
}

fn write(
    all: &[Analysis],
    main: &Analysis,
    takes: fn(Cli) -> bool,
    writer: fn(&Pipeline) -> String,
) -> Result<String, Error> {
    let mut contexts: Vec<RunbookContext> = all.iter().map(RunbookContext::new).collect();
    let mut notes = Vec::new();
    if share_stored_states(&contexts) {
        contexts.retain(|context| std::ptr::eq(context.analysis, main));
        let covered = match &main.config().scope.environment {
            Some(name) => format!("the environment `{name}`"),
            None => "what is in no environment of its own".to_owned(),
        };
        notes.push(format!(
            "This covers only {covered}. Choose another with `--env`."
        ));
    }
    let pipeline = Pipeline::of(&contexts, takes, notes);
    if pipeline.jobs.is_empty() {
        let message = "there is no Terraform state here that such a pipeline could apply";
        return Err(Error::NothingFound(message.to_owned()));
    }
    Ok(writer(&pipeline))
}

/// What tells one stored state from another: its directory, backend settings and workspace.
fn place(cli: Cli) -> String {
    cli.init([]).to_string()
}

fn states_in<'a>(context: &'a RunbookContext<'a>) -> impl Iterator<Item = Cli<'a>> {
    let phases = context.graph.phase_ids();
    phases.filter_map(|phase| Cli::of(context, phase))
}

/// Whether two environments would apply one stored state with different values, and so undo each other.
fn share_stored_states(contexts: &[RunbookContext]) -> bool {
    let mut commands = FxHashMap::default();
    contexts.iter().flat_map(states_in).any(|cli| {
        let apply = cli.evaluate(sh!("apply"), &[]);
        *commands.entry(place(cli)).or_insert_with(|| apply.clone()) != apply
    })
}

/// Why no job applies a state.
fn reason_to_leave_out(cli: Cli, takes: fn(Cli) -> bool) -> Option<&'static str> {
    let state = cli.state;
    if cli.exclusion().from_apply {
        Some("Terragrunt excludes it")
    } else if cli.exclusion().is_in_doubt {
        Some("Terragrunt may exclude it, which a direct run would ignore")
    } else if !path::top(&state.directory).is_empty() {
        Some("it lies in another checkout")
    } else if matches!(state.runner, Runner::Terramate) && state.outline.root().files.is_empty() {
        Some("it holds no Terraform")
    } else if matches!(&state.runner, Runner::Atmos(it) if it.instances.is_empty()) {
        Some("it could not be read")
    } else {
        (!takes(cli)).then_some("this service cannot name or run it")
    }
}

impl<'a> Pipeline<'a> {
    fn of(
        contexts: &'a [RunbookContext<'a>],
        takes: fn(Cli) -> bool,
        mut notes: Vec<String>,
    ) -> Pipeline<'a> {
        let mut clis = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut waits = Vec::new();
        for context in contexts {
            let mut job_of = FxHashMap::default();
            for cli in states_in(context) {
                if let Some(reason) = reason_to_leave_out(cli, takes) {
                    let note = format!("`{}` is left out: {reason}.", cli.state.name());
                    notes.extend((!notes.contains(&note)).then_some(note));
                    continue;
                }
                let number = *numbers.entry(place(cli)).or_insert(clis.len());
                clis.extend((number == clis.len()).then_some(cli));
                job_of.extend(cli.state.phase.map(|phase| (phase.index(), number)));
            }
            waits.extend(waits_between(context.analysis, &job_of));
        }
        waits.sort_unstable();
        waits.dedup();
        notes.extend(cut_loops(&clis, &mut waits));
        let jobs = in_waves(&clis, &waits);
        Pipeline { jobs, notes }
    }

    /// `first`, the notes, and what the states need beforehand, as comments.
    fn header(&self, first: &[&str]) -> String {
        let mut lines: Vec<String> = first.iter().map(|it| it.to_string()).collect();
        lines.extend(self.notes.iter().cloned());
        let analyses = self.jobs.iter().map(|job| job.cli.context.analysis);
        let mut seen = FxHashSet::default();
        let mut distinct = analyses.filter(|it| seen.insert(std::ptr::from_ref(*it)));
        if distinct.any(is_in_doubt) {
            let warning = "`wavegraph check` has blocked findings or blind spots, so this order may not be enough.";
            lines.push(warning.to_owned());
        }
        if self
            .jobs
            .iter()
            .any(|it| it.cli.state.backend.is_terragrunts)
        {
            let advice =
                "Terragrunt's backend must exist: `terragrunt backend bootstrap` makes it.";
            lines.push(advice.to_owned());
        }
        for job in self.jobs.iter().filter(|it| it.cli.makes_own_backend()) {
            lines.push(format!(
                "`{}` makes its own backend: apply it once as `wavegraph runbook` says.",
                job.cli.state.name()
            ));
        }
        let lines = lines.iter().map(|line| format!("# {}\n", inert(line)));
        lines.collect()
    }

    fn names_before(&self, job: &Job) -> Vec<&str> {
        let earlier = job.after.iter();
        earlier.map(|&it| self.jobs[it].name.as_str()).collect()
    }
}

fn is_in_doubt(analysis: &Analysis) -> bool {
    let kinds = [DiagnosticKind::Unread, DiagnosticKind::UnresolvedOrder];
    let mut diagnostics = analysis.assembly.diagnostics.iter();
    let mut faults = analysis.faults.iter();
    diagnostics.any(|it| kinds.contains(&it.kind))
        || faults.any(|it| it.outcome == Outcome::Blocked)
}

/// Each job with those that the plan puts before it, through any phases that have no job. `job_of` goes by
/// the index of a state's phase.
fn waits_between(analysis: &Analysis, job_of: &FxHashMap<usize, usize>) -> Vec<(usize, usize)> {
    let graph = analysis.graph();
    let planned = analysis.waits().planned();
    let wholes = graph
        .phase_ids()
        .map(|it| state_of(graph, it).unwrap_or(it));
    let wholes: Vec<usize> = wholes.map(|phase| phase.index()).collect();
    let whole = |phase: usize| wholes.get(phase).copied().unwrap_or(phase);
    let links = planned.links.iter();
    let edges = links.map(|link| (whole(link.then), whole(link.first)));
    let backwards = Digraph::new(planned.wave_of.len(), edges);
    let mut waits = Vec::new();
    for (&phase, &job) in job_of {
        let mut seen = FxHashSet::from_iter([phase]);
        let mut open = vec![phase];
        while let Some(reached) = open.pop() {
            for (earlier, _) in backwards.edges(reached) {
                match job_of.get(&earlier) {
                    _ if !seen.insert(earlier) => {}
                    Some(&earlier) => waits.push((job, earlier)),
                    None => open.push(earlier),
                }
            }
        }
    }
    waits
}

/// A job applies a state with all its releases, so states whose releases interleave wait in a loop. Keeps
/// of those waits the ones for an earlier job, and returns a note for each of the others.
fn cut_loops(clis: &[Cli], waits: &mut Vec<(usize, usize)>) -> Vec<String> {
    let component = Digraph::new(clis.len(), waits.iter().copied()).components();
    let mut notes = Vec::new();
    waits.retain(|&(later, earlier)| {
        let is_kept = component[later] != component[earlier] || earlier < later;
        if !is_kept {
            notes.push(format!(
                "`{}` and `{}` need parts of each other, so the first may fail until the second is applied.",
                clis[later].state.name(),
                clis[earlier].state.name()
            ));
        }
        is_kept
    });
    notes
}

/// `waits` has no loop.
fn in_waves<'a>(clis: &[Cli<'a>], waits: &[(usize, usize)]) -> Vec<Job<'a>> {
    let graph = Digraph::new(clis.len(), waits.iter().copied());
    let mut jobs = Vec::new();
    let mut position = vec![0; clis.len()];
    let mut taken = FxHashSet::default();
    for (wave, mut members) in graph.rounds().into_iter().enumerate() {
        members.sort_unstable();
        for number in members {
            position[number] = jobs.len();
            jobs.push(Job {
                cli: clis[number],
                name: unique_name(clis[number], &mut taken),
                after: Vec::new(),
                wave,
            });
        }
    }
    let implied = graph.implied_edges(|number| jobs[position[number]].wave, REDUCTION_STEPS);
    let implied: FxHashSet<usize> = implied.into_iter().collect();
    for (index, &(later, earlier)) in waits.iter().enumerate() {
        if !implied.contains(&index) {
            jobs[position[later]].after.push(position[earlier]);
        }
    }
    jobs
}

fn unique_name(cli: Cli, taken: &mut FxHashSet<String>) -> String {
    let workspace = cli.state.variables.workspace.as_deref().unwrap_or_default();
    let full = format!("{}/{workspace}", cli.state.directory);
    let parts = full.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let mut base = parts.join("-");
    if !base.starts_with(|first: char| first.is_ascii_alphabetic()) {
        base = format!("state-{base}").trim_end_matches('-').to_owned();
    }
    base.truncate(LONGEST_NAME);
    let mut name = base.clone();
    for number in 2.. {
        if taken.insert(name.to_ascii_lowercase()) {
            break;
        }
        name = format!("{base}-{number}");
    }
    name
}
