//! GitHub Actions: workflows and their jobs.

mod expression;
mod scope;
mod steps;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scope::Scope;
use wavegraph_source::{Node, Span, path};

use super::run::{PointId, Run, Service, Work};
use super::{Directories, document};
use crate::engines::Context;

const DIRECTORY: &str = ".github/workflows";
/// The most jobs, steps and applies that are read for one workflow, over all its choices.
const MOST_WORK: usize = 20_000;
/// The most combinations of a person's choices that a workflow is read with.
const MOST_CHOICES: usize = 32;
/// The deepest nesting of workflows and actions.
const NESTING: usize = 10;

struct Reader<'a> {
    context: &'a Context,
    directories: &'a Directories<'a>,
    /// Every workflow, with its file.
    workflows: &'a [(String, Node)],
    run: Run,
    work_left: usize,
    depth: usize,
    /// The job has planned a destruction, which is what its applies then carry out.
    is_destroying: bool,
}

/// A run for each workflow that applies states, and for each choice that it offers.
pub(super) fn runs(context: &Context, directories: &Directories) -> Vec<Run> {
    let sources = context.sources();
    let mut workflows = Vec::new();
    for entry in sources.list(DIRECTORY).iter() {
        if matches!(path::extension(&entry.name), "yml" | "yaml") {
            let file = path::child(DIRECTORY, &entry.name);
            workflows.extend(document(sources, &file).map(|workflow| (file, workflow)));
        }
    }
    let read = |(file, workflow): &(String, Node)| {
        let reader = Reader {
            context,
            directories,
            workflows: &workflows,
            run: Run::new(file, Service::GitHub),
            work_left: MOST_WORK,
            depth: 0,
            is_destroying: false,
        };
        reader.runs_of(file, workflow)
    };
    let started = workflows.par_iter();
    started
        .filter(|(file, workflow)| !is_only_called(workflow) && !takes_down(file, workflow))
        .flat_map_iter(read)
        .collect()
}

/// The value of `on`, which YAML 1.1 reads as a boolean.
fn triggers(workflow: &Node) -> &Node {
    workflow.get("on").unwrap_or(workflow.field("true"))
}

fn is_only_called(workflow: &Node) -> bool {
    match triggers(workflow).entries() {
        [only] => only.key == "workflow_call",
        _ => triggers(workflow).str() == "workflow_call",
    }
}

/// A teardown applies too, to lift protections, but in an order of its own.
fn takes_down(file: &str, workflow: &Node) -> bool {
    let title = format!("{} {}", path::file_name(file), workflow.field("name").str());
    let title = title.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| title.contains(word));
    has(&["destroy", "teardown"]) && !has(&["apply", "deploy", "create"])
}

/// A scope for each way to answer a manual start. Text keeps its default, and switches stay unknown.
fn ways_to_start(workflow: &Node) -> Vec<Scope> {
    let mut base = Scope::default();
    let mut choices = Vec::new();
    let outer = Scope::default();
    for input in triggers(workflow).at("workflow_dispatch.inputs").entries() {
        let (options, default) = (input.value.field("options"), input.value.field("default"));
        if !options.items().is_empty() {
            choices.push((input.key.as_str(), options.items()));
        } else if input.value.field("type").str() != "boolean" && default.non_empty().is_some() {
            base.set(&format!("inputs.{}", input.key), default, &outer);
        }
    }
    let mut scopes = Vec::new();
    for answers in scope::product(&choices, MOST_CHOICES).unwrap_or_else(|| vec![Vec::new()]) {
        let mut scope = base.clone();
        for (key, answer) in answers {
            scope.set(&format!("inputs.{key}"), answer, &outer);
        }
        scopes.push(scope);
    }
    scopes
}

impl Reader<'_> {
    fn runs_of(mut self, file: &str, workflow: &Node) -> Vec<Run> {
        let mut runs = Vec::new();
        for scope in ways_to_start(workflow) {
            let start = self.run.add(Work::Nothing, &[]);
            self.started_workflow(workflow, &scope, start);
            let run = std::mem::replace(&mut self.run, Run::new(file, Service::GitHub));
            runs.extend(run.finish());
        }
        runs
    }

    /// Whether one more job, step or apply may be read.
    fn spend(&mut self) -> bool {
        self.run.is_cut_short |= self.work_left == 0;
        self.work_left = self.work_left.saturating_sub(1);
        !self.run.is_cut_short
    }

    /// Does `read` one level deeper. Each of these methods starts after a point and returns its last.
    fn nested(&mut self, after: PointId, read: impl FnOnce(&mut Self) -> PointId) -> PointId {
        if self.depth >= NESTING {
            self.run.is_cut_short = true;
            return after;
        }
        self.depth += 1;
        let end = read(self);
        self.depth -= 1;
        end
    }

    /// A workflow, after the one whose end starts it. Of several such, any one would.
    fn started_workflow(&mut self, workflow: &Node, scope: &Scope, mut after: PointId) -> PointId {
        if let [name] = triggers(workflow).at("workflow_run.workflows").items()
            && let mut all = self.workflows.iter()
            && let Some((file, earlier)) = all.find(|it| it.1.field("name").str() == name.str())
            && !takes_down(file, earlier)
        {
            let end = self.nested(after, |reader| {
                reader.started_workflow(earlier, &Scope::default(), after)
            });
            after = self.run.add(Work::Nothing, &[]);
            self.run.wait(after, end, name.span);
        }
        self.workflow(workflow, scope, after)
    }

    fn workflow(&mut self, workflow: &Node, outer: &Scope, after: PointId) -> PointId {
        let Some(scope) = outer.inside(workflow) else {
            return after;
        };
        let jobs = workflow.field("jobs").entries();
        let mut starts = Vec::new();
        let mut ends = Vec::new();
        for job in jobs {
            let start = self.run.add(Work::Nothing, &[]);
            starts.push(start);
            ends.push(self.matrix(&job.value, &scope, start));
        }
        let names = jobs.iter().map(|job| job.key.to_lowercase());
        let end_of: FxHashMap<String, PointId> = names.zip(ends.iter().copied()).collect();
        for (job, start) in jobs.iter().zip(starts) {
            let needs = job.value.field("needs");
            let listed = match needs.as_str() {
                Some(_) => std::slice::from_ref(needs),
                None => needs.items(),
            };
            if listed.is_empty() {
                self.run.wait(start, after, Span::NONE);
            }
            for name in listed {
                if let Some(&end) = end_of.get(&name.str().to_lowercase()) {
                    self.run.wait(start, end, name.span);
                }
            }
        }
        match ends.is_empty() {
            true => after,
            false => self.run.add(Work::Nothing, &ends),
        }
    }

    /// With `max-parallel: 1` the jobs of a matrix run in the order in which they are made.
    fn matrix(&mut self, job: &Node, scope: &Scope, mut after: PointId) -> PointId {
        let is_serial = scope.text(job.at("strategy.max-parallel")) == "1";
        let mut ends = Vec::new();
        for combination in scope::combinations(job.at("strategy.matrix")) {
            if !self.spend() {
                break;
            }
            let Some(scope) = scope.with_matrix(&combination).inside(job) else {
                continue;
            };
            let end = self.job(job, &scope, after);
            match is_serial {
                true => after = end,
                false if end != after => ends.push(end),
                false => {}
            }
        }
        match ends.is_empty() {
            true => after,
            false => self.run.add(Work::Nothing, &ends),
        }
    }

    fn job(&mut self, job: &Node, scope: &Scope, after: PointId) -> PointId {
        self.is_destroying = false;
        let Some(uses) = job.field("uses").as_str() else {
            return self.steps(job.field("steps"), scope, after);
        };
        let local = uses.strip_prefix("./");
        let mut all = self.workflows.iter();
        let Some((_, called)) = all.find(|(file, _)| Some(file.as_str()) == local) else {
            return match self.foreign_apply(job, scope, after) {
                Some(end) => end,
                None => self.run.add(Work::Unread, &[after]),
            };
        };
        let inputs = triggers(called).at("workflow_call.inputs");
        let scope = scope.of_callee(inputs, job.field("with"), false);
        self.nested(after, |reader| reader.workflow(called, &scope, after))
    }
}
