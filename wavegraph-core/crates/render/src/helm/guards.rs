//! Finds what a chart makes depend on `.Capabilities`, by rendering with each API absent and present.
//!
//! This is differential testing, one API group at a time. First the groups without which a template
//! fails are added greedily. Then a breadth-first search tries each other group that the templates asked
//! about, and whatever comes out only with it gets a guard.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavegraph_source::Span;
use wavegraph_source::manifest::{Guard, GuardMode, Object, Problem, ProblemKind, Rendered};

use super::capabilities::{Apis, Question};
use super::limits::{EFFORT, PASSES};
use super::output::Part;
use super::pass::{Job, Outcome, Pass};

type Groups = BTreeSet<String>;

struct Search<'a> {
    job: &'a Job<'a>,
    passes: usize,
}

/// What a new cluster would get, and with a guard on each, what more APIs would add.
pub(super) fn render(job: &Job<'_>) -> Rendered {
    let mut search = Search { job, passes: 0 };
    let (required, base) = search.required_groups();
    let mut parts = job.parts(&base);
    for object in parts.iter_mut().flat_map(|part| &mut part.objects) {
        if required.contains(object.group()) {
            object.guard = Some(Arc::new(Guard {
                api: [object.group(), object.kind()].join("/").into(),
                mode: GuardMode::Fails,
            }));
        }
    }
    let is_complete = search.add_optional(&required, &base, &mut parts);
    let limit = (!is_complete).then(|| {
        let excess = if search.passes < PASSES {
            format!("{EFFORT} times the work of the largest render")
        } else {
            format!("{PASSES} renders")
        };
        let message =
            format!("the chart's tests for APIs take more than {excess} to follow, the limit");
        Problem::unread(message, Span::NONE)
    });
    job.gather(parts, limit)
}

fn groups_asked<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Groups {
    outcomes
        .into_iter()
        .flat_map(|outcome| &outcome.asked)
        .map(|question| question.group.clone())
        .collect()
}

fn with(groups: &Groups, group: &str) -> Groups {
    groups.iter().cloned().chain([group.to_owned()]).collect()
}

impl Search<'_> {
    fn may_run(&self) -> bool {
        self.passes < PASSES && self.job.has_effort_left()
    }

    fn run(&mut self, groups: &Groups) -> Pass {
        self.passes += 1;
        self.job.run(&Apis::BuiltInAnd(groups.clone()))
    }

    /// The groups without which rendering fails, and the pass with just those present.
    fn required_groups(&mut self) -> (Groups, Pass) {
        let mut required = Groups::new();
        let mut base = self.run(&required);
        let mut tried = Groups::new();
        while self.may_run() {
            let suspects = groups_asked(base.0.iter().filter(|outcome| outcome.output.is_err()));
            let Some(group) = suspects.difference(&tried).next().cloned() else {
                break;
            };
            let pass = self.run(&with(&required, &group));
            if base
                .0
                .iter()
                .zip(&pass.0)
                .any(|(before, after)| gets_further(before, after))
            {
                (required, base) = (with(&required, &group), pass);
            }
            tried.insert(group);
        }
        (required, base)
    }

    /// Tries each group that was asked about; one that is asked about only when others are present
    /// is tried with those. Returns whether all were tried.
    fn add_optional(&mut self, required: &Groups, base: &Pass, parts: &mut [Part]) -> bool {
        let mut known = groups_asked(&base.0);
        let mut pending: VecDeque<_> = known
            .difference(required)
            .map(|group| (required.clone(), group.clone()))
            .collect();
        while self.may_run()
            && let Some((others, group)) = pending.pop_front()
        {
            let present = with(&others, &group);
            let pass = self.run(&present);
            for (task, (before, after)) in base.0.iter().zip(&pass.0).enumerate() {
                if after.is_cut_short
                    && let Err(limit) = &after.output
                {
                    parts[task].problem = Some(limit.clone());
                }
                let question = after.asked.iter().rfind(|question| question.group == group);
                if let (Some(question), Ok(before), Ok(text)) =
                    (question, &before.output, &after.output)
                    && before.as_str() != text.as_str()
                {
                    let (part, with_api) = (&mut parts[task], self.job.part(task, after));
                    add_new(&mut part.objects, with_api.objects, question);
                    let unread = with_api.problem.filter(|it| it.kind == ProblemKind::Unread);
                    part.undecided = part.undecided.take().or(with_api.undecided).or(unread);
                }
            }
            let further = groups_asked(&pass.0)
                .into_iter()
                .filter(|group| known.insert(group.clone()));
            pending.extend(further.map(|group| (present.clone(), group)));
        }
        pending.is_empty()
    }
}

fn gets_further(before: &Outcome, after: &Outcome) -> bool {
    match (&before.output, &after.output) {
        (Err(before), Err(after)) => before.message != after.message,
        (before, _) => before.is_err(),
    }
}

fn add_new(objects: &mut Vec<Object>, with_api: Vec<Object>, question: &Question) {
    let identity = |object: &Object| {
        [
            object.kind(),
            object.namespace().unwrap_or_default(),
            object.name(),
        ]
        .join("/")
    };
    let positions: FxHashMap<String, usize> = objects.iter().map(identity).zip(0..).collect();
    for mut object in with_api {
        let is_of_group = object.group() == question.group;
        match positions.get(&identity(&object)) {
            // The test chose between versions, and the object needs its API either way.
            Some(&at) if is_of_group => objects[at].node = object.node,
            Some(_) => {}
            None => {
                let kind = if is_of_group {
                    object.kind()
                } else {
                    question.kind.as_deref().unwrap_or("*")
                };
                object.guard = Some(Arc::new(Guard {
                    api: [&question.group, kind].join("/").into(),
                    mode: GuardMode::Omits,
                }));
                objects.push(object);
            }
        }
    }
}
