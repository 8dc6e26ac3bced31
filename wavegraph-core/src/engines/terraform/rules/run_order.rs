//! `run-order`.

use rustc_hash::FxHashSet;
use wavegraph_graph::Outcome;
use wavegraph_graph::digraph::Digraph;
use wavegraph_source::path;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::entry::names;
use crate::engines::terraform::links::{Link, edges};
use crate::engines::terraform::pipelines::{Disorder, Run, Service, state_read_by};
use crate::engines::terraform::{LinkKind, Runner, State, Terraform};

pub(crate) const RULE: Rule = Rule {
    id: "run-order",
    summary: "A pipeline or runner may apply a state before one that it needs",
    explanation: EXPLANATION,
    find,
};

const EXPLANATION: &str = r#"A state surely reads another's outputs or looks up its resources, but what applies them both does not
wait for that one.

| What applies them | Outcome |
|---|---|
| `terragrunt run --all` or `terramate run`, where no dependency or `after` orders the two | race |
| A GitHub workflow or Atlantis, which applies the reader first, or both at once | fragile |

## Why it hurts

While both states exist, the read succeeds in any order, so nobody notices. In a new environment, or
after a loss, the reader finds nothing and fails.

## How to mend it

Declare the order where the runner looks for it. `wavegraph fix` does so for Terragrunt and Terramate:

```diff
+dependencies {
+  paths = ["../network"]
+}
```

In a workflow, add the job to `needs`. In `atlantis.yaml`, raise the reader's `execution_order_group`.
`wavegraph plan --format github` and `--format atlantis` write whole files in a working order.

## What is left alone

- A need that is only likely, a backend, and states that need each other in a loop.
- A pipeline that applies only one of the two, applies them under different conditions, or first runs
  something that could not be read.
- An `atlantis.yaml` that orders no project.
- Units or stacks in different environments, and those that a pipeline applies in the right order.
"#;

/// A state that reads another, which nothing tells their runner.
pub(crate) struct Undeclared<'a> {
    pub(crate) state: &'a State,
    pub(crate) needed: &'a State,
    link: &'a Link,
}

impl Undeclared<'_> {
    pub(crate) fn is_reported_by(&self, fault: &Fault) -> bool {
        fault.rule == RULE.id
            && fault.phase == self.state.phase
            && fault.need.as_deref() == Some(&need_of(self.needed))
    }
}

fn need_of(state: &State) -> String {
    format!("TerraformState/{}", state.name())
}

fn find(analysis: &Analysis) -> Vec<Fault> {
    let terraform = analysis.engine::<Terraform>();
    let mut faults = Vec::new();
    let mut reported = FxHashSet::default();
    for undeclared in undeclared(terraform) {
        reported.insert((undeclared.state.number, undeclared.needed.number));
        faults.push(of_runner(&undeclared));
    }
    let runs = &terraform.pipelines.runs;
    if runs.is_empty() {
        return faults;
    }
    for (state, link, needed) in links_off_loops(terraform) {
        if state_read_by(link).is_none() && !takes_outputs(state, link) {
            continue;
        }
        let mut runs = runs.iter();
        let found = runs.find_map(|run| Some((run, run.disorder(state.number, needed.number)?)));
        if let Some((run, disorder)) = found
            && reported.insert((state.number, needed.number))
        {
            faults.push(of_pipeline(run, &disorder, state, link, needed));
        }
    }
    faults
}

/// The links between judged states, each with both. Those on a loop are `state-order`'s to report.
fn links_off_loops(terraform: &Terraform) -> Vec<(&State, &Link, &State)> {
    let states = &terraform.states;
    let component = Digraph::new(states.len(), edges(states, |_| true)).components();
    let mut links = Vec::new();
    for (_, state) in terraform.loaded() {
        for link in &state.links {
            if let Some(target) = link.target
                && states[target].phase.is_some()
                && component[target] != component[state.number]
            {
                links.push((state, link, &states[target]));
            }
        }
    }
    links
}

/// Whether `link` is a `dependency` block, which unlike an entry of `dependencies` reads outputs.
fn takes_outputs(state: &State, link: &Link) -> bool {
    let Runner::Terragrunt(unit) = &state.runner else {
        return false;
    };
    let mut dependencies = unit.dependencies.iter();
    link.kind == LinkKind::Declared
        && link.is_certain()
        && dependencies.any(|it| it.span == link.span && !it.label.is_empty())
}

pub(crate) fn undeclared(terraform: &Terraform) -> Vec<Undeclared<'_>> {
    let states = &terraform.states;
    let mut reads = links_off_loops(terraform);
    reads.retain(|(state, link, needed)| {
        state_read_by(link).is_some() && share_a_run(state, needed)
    });
    let declared = edges(states, |link| link.kind == LinkKind::Declared);
    let direct: FxHashSet<_> = declared.iter().copied().collect();
    reads.retain(|(state, _, needed)| !direct.contains(&(state.number, needed.number)));
    let declared = Digraph::new(states.len(), declared);
    let mut found = Vec::new();
    for of_state in reads.chunk_by(|one, next| one.0.number == next.0.number) {
        let mut earlier = declared.reached_from([of_state[0].0.number]);
        for &(state, link, needed) in of_state {
            if !earlier.put(needed.number)
                && !terraform.pipelines.orders(needed.number, state.number)
            {
                found.push(Undeclared {
                    state,
                    needed,
                    link,
                });
            }
        }
    }
    found
}

/// Whether one command of their runner applies both. People run each environment on its own.
fn share_a_run(one: &State, other: &State) -> bool {
    let has_one_runner = match (&one.runner, &other.runner) {
        (Runner::Terragrunt(one), Runner::Terragrunt(other)) => {
            !one.exclusion.from_apply && !other.exclusion.from_apply
        }
        (Runner::Terramate, Runner::Terramate) => true,
        _ => false,
    };
    has_one_runner
        && path::top(&one.directory) == path::top(&other.directory)
        && names::environment_in(&one.directory) == names::environment_in(&other.directory)
}

/// What happens to a state that is applied too early.
fn failure(link: &Link, needed: &State) -> String {
    let name = needed.name();
    match link.kind {
        LinkKind::Declared => format!(
            "until {name} has been applied, Terragrunt stops for lack of its outputs, or uses their mocks"
        ),
        LinkKind::Lookup => format!(
            "until {name} has been applied, the lookup of {} finds nothing and fails",
            link.subject
        ),
        _ => format!("until {name} has been applied, there is no state to read, and that fails"),
    }
}

fn of_runner(undeclared: &Undeclared) -> Fault {
    let Undeclared {
        state,
        needed,
        link,
    } = undeclared;
    let target = path::relative(&state.directory, &needed.directory);
    let (runner, behaviour, help) = match state.runner {
        Runner::Terramate => (
            "Terramate",
            "`terramate run` goes by the stacks' paths where nothing orders them, and with `--parallel` starts both at once",
            format!("add \"{target}\" to the stack's `after`"),
        ),
        _ => (
            "Terragrunt",
            "`terragrunt run --all` does not look into data sources, so it may start both at once",
            format!("add \"{target}\" to the unit's `dependencies`"),
        ),
    };
    let message = format!(
        "{} needs {}, but nothing tells {runner} so",
        state.name(),
        needed.name()
    );
    Fault {
        providers: Vec::from_iter(needed.phase),
        ..Fault::new(Outcome::Race, state.phase, message, link.span)
    }
    .need(need_of(needed))
    .label(format!("needs {}", needed.name()))
    .note(behaviour)
    .note(failure(link, needed))
    .help(help)
}

fn of_pipeline(
    run: &Run,
    disorder: &Disorder,
    state: &State,
    link: &Link,
    needed: &State,
) -> Fault {
    let (name, other) = (state.name(), needed.name());
    let how = match disorder.is_reversed {
        true => "first",
        false => "without waiting",
    };
    let help = match (run.service, disorder.is_reversed) {
        (Service::Atlantis, false) => {
            format!("give {name} a higher `execution_order_group` than {other}")
        }
        (Service::Atlantis, true) => format!(
            "give {name} a higher `execution_order_group` than {other}, and take it out of what that `depends_on`"
        ),
        (Service::GitHub, false) => {
            format!("apply {name} in a job that `needs` the one that applies {other}")
        }
        (Service::GitHub, true) => {
            format!("apply {other} first: swap their steps, or their `needs`")
        }
    };
    let service = match run.service {
        Service::GitHub => "a workflow",
        Service::Atlantis => "Atlantis",
    };
    let message = format!("{name} needs {other}, but {service} applies it {how}");
    let mut fault = Fault::new(Outcome::Fragile, state.phase, message, disorder.span)
        .need(need_of(needed))
        .label(format!("applies {name}"))
        .related(link.span, format!("needs {other}"))
        .note(failure(link, needed))
        .help(help);
    fault.providers.extend(needed.phase);
    if disorder.other_span != disorder.span {
        fault = fault.related(disorder.other_span, format!("applies {other}"));
    }
    fault
}
