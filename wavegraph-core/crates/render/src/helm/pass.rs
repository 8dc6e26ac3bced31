//! One run of a release's templates, against one set of APIs.
//!
//! Its counterpart is Helm's `pkg/engine/engine.go`.

use std::collections::BTreeSet;
use std::ops::Range;

use smol_str::SmolStr;
use wavegraph_gotemplate::{
    self as gotemplate, Data, ErrorKind, Library, Machine, MissingKey, NO_VALUE, Text, Value,
};
use wavegraph_source::manifest::{Problem, ProblemKind, Rendered};
use wavegraph_source::{Node, path};

use super::Release;
use super::capabilities::{self, Apis, Question, Questions};
use super::chart::TemplateFile;
use super::files::Files;
use super::tree::Instance;
use crate::Renderer;

/// What stays the same between the passes over one release.
pub(super) struct Job<'a> {
    renderer: &'a Renderer,
    release: &'a Release,
    root: &'a Instance,
    values: &'a Node,
    only: Option<&'a str>,
    library: Library,
    /// The templates that give output, in the order that Helm runs them.
    tasks: Vec<Task<'a>>,
    /// Faults of the templates that are only there to be included.
    problems: Vec<Problem>,
}

struct Task<'a> {
    /// Helm's name for it, such as `app/charts/db/templates/a.yaml`.
    name: SmolStr,
    /// The start of `name` that stands for its chart.
    prefix: SmolStr,
    file: &'a TemplateFile,
}

/// What one template gave.
pub(super) struct Outcome {
    pub(super) output: Result<Text, Problem>,
    pub(super) asked: BTreeSet<Question>,
}

/// One outcome for each of the job's tasks.
pub(super) struct Pass(pub(super) Vec<Outcome>);

impl Pass {
    pub(super) fn into_rendered(self, job: &Job<'_>) -> Rendered {
        job.gather(
            self.0
                .iter()
                .enumerate()
                .map(|(task, outcome)| job.objects(task, outcome))
                .collect(),
        )
    }
}

impl<'a> Job<'a> {
    pub(super) fn new(
        renderer: &'a Renderer,
        release: &'a Release,
        root: &'a Instance,
        values: &'a Node,
        only: Option<&'a str>,
    ) -> Job<'a> {
        let mut all = Vec::new();
        root.visit(&mut |prefix, chart| {
            let usable = chart
                .templates
                .iter()
                .filter(|file| is_partial(&file.name) || !chart.metadata.is_library);
            all.extend(usable.map(|file| Task {
                name: [prefix, &file.name].join("/").into(),
                prefix: prefix.into(),
                file,
            }));
        });
        // The last definition of a name stands, so this order lets a parent override its subcharts.
        all.sort_by_cached_key(|task| {
            std::cmp::Reverse((task.name.matches('/').count(), task.name.clone()))
        });
        let mut job = Job {
            renderer,
            release,
            root,
            values,
            only,
            library: Library::default(),
            tasks: Vec::new(),
            problems: Vec::new(),
        };
        all.into_iter().for_each(|task| job.add(task));
        job
    }

    fn add(&mut self, task: Task<'a>) {
        match &task.file.program {
            Ok(program) => {
                self.library.add(&task.name, &program.main);
                self.library.add_definitions(program);
                self.problems.extend(
                    program
                        .unknown_function()
                        .map(|error| error.problem(self.release.span)),
                );
            }
            Err(error) if is_partial(&task.name) => {
                self.problems.push(error.problem(self.release.span))
            }
            Err(_) => {}
        }
        if !is_partial(&task.name) && self.only.is_none_or(|only| only == task.name) {
            self.tasks.push(task);
        }
    }

    /// The paths of the manifests in every `crds/`.
    pub(super) fn crd_files(&self) -> Vec<&'a str> {
        let mut paths = Vec::new();
        self.root.visit(&mut |prefix, chart| {
            let wanted = chart.crd_files().filter(|(name, _)| {
                self.only
                    .is_none_or(|only| only == [prefix, name].join("/"))
            });
            paths.extend(wanted.map(|(_, path)| path.as_str()));
        });
        paths
    }

    pub(super) fn run(&self, apis: &Apis) -> Pass {
        let asked = Questions::default();
        let shared = [
            ("Release", self.release_value()),
            (
                "Capabilities",
                capabilities::value(apis, &self.renderer.catalog, &asked),
            ),
        ];
        let mut dots = Vec::new();
        self.dot(
            self.root,
            &self.root.name,
            Value::of_node(self.values),
            &shared,
            &mut dots,
        );
        let options = gotemplate::Options {
            missing_key: MissingKey::Zero,
            ..Default::default()
        };
        let mut machine = Machine::new(&self.library, &options);
        machine.cause = self.release.span;
        let mut outcomes = Vec::new();
        for task in &self.tasks {
            let dot = dots
                .iter()
                .find(|(prefix, _)| *prefix == task.prefix)
                .map(|(_, dot)| dot.clone())
                .unwrap_or_default();
            let output = run_task(&mut machine, task, &dot);
            let is_spent = output
                .as_ref()
                .is_err_and(|error| error.kind == ErrorKind::Limit);
            let output = output
                .map_err(|error| self.judge(error.problem(self.release.span), machine.looked_up));
            outcomes.push(Outcome {
                output,
                asked: asked.take(),
            });
            if is_spent {
                break;
            }
        }
        Pass(outcomes)
    }

    /// A failure is the chart's own only if the chart saw all that the engine would show it.
    fn judge(&self, problem: Problem, looked_up: bool) -> Problem {
        let doubt = match self.root.first_absent() {
            _ if problem.kind == ProblemKind::Unread => return problem,
            Some(name) => format!("without its subchart {name}"),
            None if looked_up => "without a cluster for `lookup` to ask".to_owned(),
            None => return problem,
        };
        Problem::unread(
            format!(
                "{doubt}, a template of the chart fails: {}",
                problem.message
            ),
            problem.span,
        )
    }

    fn release_value(&self) -> Value {
        Value::dict([
            ("Name", self.release.name.as_str().into()),
            ("Namespace", self.release.namespace.as_str().into()),
            ("IsInstall", true.into()),
            ("IsUpgrade", false.into()),
            ("Revision", Data::Int(1).into()),
            ("Service", "Helm".into()),
        ])
    }

    /// The data for the templates of `instance`. It is added to `dots`, as is that of its subcharts.
    fn dot(
        &self,
        instance: &Instance,
        prefix: &str,
        values: Value,
        shared: &[(&str, Value)],
        dots: &mut Vec<(SmolStr, Value)>,
    ) -> Value {
        let mut subcharts = Vec::new();
        for child in &instance.children {
            let inner = values
                .as_dict()
                .and_then(|values| values.get(&child.name))
                .unwrap_or_default();
            subcharts.push((
                child.name.clone(),
                self.dot(
                    child,
                    &format!("{prefix}/charts/{}", child.name),
                    inner,
                    shared,
                    dots,
                ),
            ));
        }
        let mut fields = [
            shared,
            &[("Values", values), ("Subcharts", Value::dict(subcharts))],
        ]
        .concat();
        if let Some(chart) = instance.chart() {
            let files = Files::of(chart, &self.renderer.sources);
            let metadata = chart.metadata.value(
                &instance.name,
                prefix == self.root.name,
                &instance.dependencies,
            );
            fields.extend([("Chart", metadata), ("Files", Value::object(files))]);
        }
        let dot = Value::dict(fields);
        dots.push((prefix.into(), dot.clone()));
        dot
    }

    /// The objects in the outcome of the task at this index.
    pub(super) fn objects(&self, task: usize, outcome: &Outcome) -> Rendered {
        let mut rendered = Rendered::default();
        match &outcome.output {
            Err(problem) => rendered.problems.push(problem.clone()),
            Ok(_) if self.tasks[task].name.ends_with("NOTES.txt") => {}
            Ok(text) => {
                for document in documents(text.as_str()) {
                    rendered.absorb(Rendered::of_documents(
                        &text.yaml_in(document, self.release.span),
                    ));
                }
                rendered.problems = rendered
                    .problems
                    .drain(..)
                    .map(|problem| self.judge(problem, false))
                    .collect();
            }
        }
        rendered
    }

    /// Joins what each task gave, in the order of their names. Helm stops at its first fault, and
    /// one fault in a helper fails many templates, so only one problem of each kind is kept.
    pub(super) fn gather(&self, parts: Vec<Rendered>) -> Rendered {
        let mut named: Vec<_> = self
            .tasks
            .iter()
            .map(|task| &task.name)
            .zip(parts)
            .collect();
        named.sort_by_key(|(name, _)| *name);
        let mut rendered = Rendered {
            problems: self.problems.clone(),
            ..Rendered::default()
        };
        named
            .into_iter()
            .for_each(|(_, part)| rendered.absorb(part));
        let first = |kind| {
            rendered
                .problems
                .iter()
                .find(|problem| problem.kind == kind)
                .cloned()
        };
        rendered.problems = match first(ProblemKind::Unread) {
            // What could not be run may have set what the other templates then missed.
            Some(unread) => vec![unread],
            None => first(ProblemKind::Refused).into_iter().collect(),
        };
        rendered
    }
}

fn is_partial(name: &str) -> bool {
    path::file_name(name).starts_with('_')
}

fn run_task(machine: &mut Machine<'_>, task: &Task<'_>, dot: &Value) -> gotemplate::Result<Text> {
    let program = task.file.program.as_ref().map_err(Clone::clone)?;
    let about = Value::dict([
        ("Name", task.name.clone().into()),
        ("BasePath", format!("{}/templates", task.prefix).into()),
    ]);
    dot.as_dict()
        .inspect(|dot| drop(dot.entries_mut().insert("Template".into(), about)));
    Ok(machine
        .run(&program.main, dot)?
        .without(NO_VALUE)
        .ending_in_line_feed())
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
