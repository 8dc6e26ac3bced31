//! From what a release's templates wrote to its objects, and to the one problem that it reports.

use std::ops::Range;

use wavegraph_gotemplate::Text;
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Rendered};
use wavegraph_source::{Span, yaml};

use super::pass::{Job, Outcome, Pass};
use super::undecided;

/// What one template adds to the release.
#[derive(Default)]
pub(super) struct Part {
    pub(super) objects: Vec<Object>,
    /// Its first failure.
    pub(super) problem: Option<Problem>,
    /// The blind spot of objects that may or may not be there. It is no failure.
    pub(super) undecided: Option<Problem>,
}

impl Job<'_> {
    pub(super) fn parts(&self, pass: &Pass) -> Vec<Part> {
        let outcomes = pass.0.iter().enumerate();
        outcomes
            .map(|(task, outcome)| self.part(task, outcome))
            .collect()
    }

    /// The objects in the outcome of the task at this index.
    pub(super) fn part(&self, task: usize, outcome: &Outcome) -> Part {
        let text = match &outcome.output {
            Ok(_) if self.task_name(task).ends_with("NOTES.txt") => return Part::default(),
            Ok(text) => text,
            Err(problem) => {
                return Part {
                    problem: Some(problem.clone()),
                    ..Part::default()
                };
            }
        };
        let mut part = self.read(text);
        if outcome.printed_guess {
            part.problem = part.problem.as_ref().map(doubted);
        }
        let span = outcome.question.or(self.release.span);
        let mut switched = None;
        let variants: Vec<Part> = outcome
            .variants
            .iter()
            .map(|text| self.read(text))
            .collect();
        for variant in &variants {
            match (&part.problem, &variant.problem) {
                (_, Some(limit)) if limit.kind == ProblemKind::Unread && self.is_output_spent() => {
                    part.problem = Some(limit.clone());
                }
                (Some(problem), None) => part.problem = Some(doubted(problem)),
                // An answer that breaks the chart says nothing about its objects.
                (_, Some(_)) => {}
                (None, None) => {
                    let is_store =
                        |object: &Object| undecided::stores_unknown(object, self.unknowns);
                    let added = undecided::first_added(&part.objects, &variant.objects);
                    let lost =
                        undecided::keep_common(&mut part.objects, &variant.objects, is_store);
                    switched = switched.or(lost).or(added);
                }
            }
        }
        part.undecided = switched.map(|kind| undecided::problem(&format!("a {kind}"), span));
        part
    }

    fn is_output_spent(&self) -> bool {
        self.documents
            .spend(0)
            .and(self.output_values.spend(0))
            .is_err()
    }

    fn read(&self, text: &Text) -> Part {
        let mut part = Part::default();
        for document in documents(text.as_str()) {
            match self.read_document(text, document.clone()) {
                Ok(rendered) => {
                    part.objects.extend(rendered.objects);
                    if part.problem.is_none()
                        && let Some(problem) = rendered.problems.first()
                    {
                        part.problem = Some(self.judge_document(problem, &text.as_str()[document]));
                    }
                }
                Err(limit) => {
                    part.problem = Some(limit);
                    break;
                }
            }
        }
        part
    }

    /// The error is a limit.
    fn read_document(&self, text: &Text, document: Range<usize>) -> Result<Rendered, Problem> {
        self.documents.spend(1)?;
        self.output_values.spend(0)?;
        let parsed = text.yaml_in(document, self.release.span);
        // A document that passed one of YAML's limits has cost much, and holds no values to count.
        if let Some(problem) = parsed.error.clone().map(Problem::from)
            && problem.kind == ProblemKind::Unread
        {
            return Err(problem);
        }
        parsed
            .documents
            .iter()
            .try_for_each(|node| self.output_values.spend_on(node))?;
        let rendered = Rendered::of_documents(&parsed);
        // The items of a `List` count too.
        self.documents
            .spend(rendered.objects.len().saturating_sub(1))?;
        Ok(rendered)
    }

    /// The text that stands for an unknown value can break YAML that the real value would not. So the
    /// fault is the chart's only if it is still there without those lines.
    fn judge_document(&self, problem: &Problem, document: &str) -> Problem {
        if self.unknowns.is_part_of(document) {
            let lines = document.split_inclusive('\n');
            let known: String = lines
                .filter(|line| !self.unknowns.is_part_of(line))
                .collect();
            let without = Rendered::of_documents(&yaml::parse(&known, |_| Span::NONE));
            if without
                .problems
                .iter()
                .all(|other| other.message != problem.message)
            {
                return doubted(problem);
            }
        }
        self.judge(problem.clone(), false)
    }

    /// The manifests in every `crds/`, which are not templates.
    pub(super) fn crds(&self) -> Result<Rendered, Problem> {
        let mut crds = Rendered::default();
        for file in self.crd_files() {
            let rendered = self.renderer.manifest_file(file, self.release.span);
            self.documents
                .spend(rendered.objects.len() + rendered.problems.len())?;
            let mut objects = rendered.objects.iter();
            objects.try_for_each(|object| self.output_values.spend_on(&object.node))?;
            crds.absorb(rendered);
        }
        Ok(crds)
    }

    /// Joins what each task gave, in the order of their names. Helm stops at its first fault, and
    /// one fault in a helper fails many templates, so only one problem is kept.
    pub(super) fn gather(&self, parts: Vec<Part>, limit: Option<Problem>) -> Rendered {
        let mut named: Vec<_> = parts.into_iter().enumerate().collect();
        named.sort_by_key(|(task, _)| self.task_name(*task));
        let mut objects = Vec::new();
        let mut problems = self.problems.clone();
        let mut undecided = None;
        for (_, part) in named {
            objects.extend(part.objects);
            problems.extend(part.problem);
            undecided = undecided.or(part.undecided);
        }
        problems.extend(limit);
        // What could not be run may have set what the other templates then missed.
        let unread = problems.iter().find(|it| it.kind == ProblemKind::Unread);
        let problem = unread.or(problems.first()).cloned().or(undecided);
        Rendered {
            objects,
            problems: problem.into_iter().collect(),
            ..Rendered::default()
        }
    }
}

pub(super) fn doubted(problem: &Problem) -> Problem {
    Box::<wavegraph_gotemplate::Error>::from(problem.clone())
        .doubted()
        .problem(problem.span)
}

/// Helm splits at every line that starts with `---`, whatever follows, and trims each part's start.
fn documents(text: &str) -> Vec<Range<usize>> {
    let mut start = text.len() - text.trim_start().len();
    if text[start..].starts_with("---") {
        start += 3;
    }
    let ends =
        memchr::memmem::find_iter(&text.as_bytes()[start..], "\n---").map(|at| start + at + 1);
    let mut ranges = Vec::new();
    let mut from = start;
    for end in ends.chain([text.len()]) {
        let content = text[from..end].trim_start();
        if !content.is_empty() {
            ranges.push(end - content.len()..end);
        }
        from = end + 3;
    }
    ranges
}
