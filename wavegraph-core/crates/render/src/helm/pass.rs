//! One run of a release's templates, against one set of APIs.
//!
//! Its counterpart is Helm's `pkg/engine/engine.go`.

use std::cell::Cell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_gotemplate::{
    self as gotemplate, Data, ErrorKind, Library, Machine, MissingKey, NO_VALUE, Text, Unknowns,
    Value,
};
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Node, Span, path};

use super::Release;
use super::capabilities::{self, Apis, Question, Questions};
use super::chart::TemplateFile;
use super::files::Files;
use super::limits::{self, Allowance};
use super::tree::Instance;
use crate::Renderer;

/// What stays the same between the passes over one release.
pub(super) struct Job<'a> {
    pub(super) renderer: &'a Renderer,
    pub(super) release: &'a Release,
    pub(super) unknowns: &'a Unknowns,
    root: &'a Instance,
    values: &'a Node,
    only: Option<&'a str>,
    library: Library,
    /// The templates that give output, in the order that Helm runs them.
    tasks: Vec<Task<'a>>,
    /// Faults of the templates that are only there to be included.
    pub(super) problems: Vec<Problem>,
    /// What all passes have used, where 1 is the most for one.
    effort: Cell<f64>,
    pub(super) documents: Allowance,
    pub(super) output_values: Allowance,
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
    /// It passed a limit, so the templates after it were not run.
    pub(super) is_cut_short: bool,
    /// What it gives instead with other answers to its questions about unknown values.
    pub(super) variants: Vec<Text>,
    /// Where the first such value is written.
    pub(super) question: Span,
    /// Its output holds text that was worked out from an unknown value.
    pub(super) printed_guess: bool,
}

/// One outcome for each of the job's tasks, unless a limit ended it early.
pub(super) struct Pass(pub(super) Vec<Outcome>);

/// One run of one template.
struct Attempt {
    output: gotemplate::Result<Text>,
    asked: BTreeSet<Question>,
    about_unknowns: gotemplate::Questions,
    looked_up: bool,
    variants: Vec<Text>,
}

impl Attempt {
    /// Takes in the run of the same template with other answers about unknown values.
    fn compare_with(&mut self, other: Attempt) {
        match (&self.output, other.output) {
            (_, Err(limit)) if limit.kind == ErrorKind::Limit => self.output = Err(limit),
            (Ok(own), Ok(text)) if own.as_str() != text.as_str() => self.variants.push(text),
            (Ok(_), _) => {}
            (Err(own), output) => {
                let fails_alike = other.about_unknowns.failures.contains(&own.message)
                    || output.is_err_and(|error| error.message == own.message);
                if !fails_alike {
                    self.output = Err(own.clone().doubted());
                }
            }
        }
    }
}

impl<'a> Job<'a> {
    pub(super) fn new(
        renderer: &'a Renderer,
        release: &'a Release,
        root: &'a Instance,
        values: &'a Node,
        unknowns: &'a Unknowns,
        only: Option<&'a str>,
    ) -> Job<'a> {
        let mut all = Vec::new();
        root.visit(&mut |prefix, chart, instance| {
            let gives_output = !chart.metadata.is_library && instance.undecided.is_none();
            let usable = chart
                .templates
                .iter()
                .filter(|file| is_partial(&file.name) || gives_output);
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
            unknowns,
            root,
            values,
            only,
            library: Library::default(),
            tasks: Vec::new(),
            problems: Vec::new(),
            effort: Cell::new(0.0),
            documents: Allowance::output_documents(),
            output_values: Allowance::output_values(),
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
        self.root.visit(&mut |prefix, chart, instance| {
            if instance.undecided.is_some() {
                return;
            }
            let wanted = chart.crd_files().filter(|(name, _)| {
                self.only
                    .is_none_or(|only| only == [prefix, name].join("/"))
            });
            paths.extend(wanted.map(|(_, path)| path.as_str()));
        });
        paths
    }

    /// Whether another pass may start.
    pub(super) fn has_effort_left(&self) -> bool {
        self.effort.get() < limits::EFFORT
    }

    /// If a template asks anything about an unknown value, all are run again with every such question
    /// answered no, and then yes.
    pub(super) fn run(&self, apis: &Apis) -> Pass {
        let mut attempts = self.attempt_all(apis, None);
        if attempts
            .iter()
            .any(|attempt| attempt.about_unknowns.first.is_some())
        {
            for answer in [false, true] {
                let others = self.attempt_all(apis, Some(answer));
                for (attempt, other) in attempts.iter_mut().zip(others) {
                    attempt.compare_with(other);
                }
            }
        }
        Pass(
            attempts
                .into_iter()
                .map(|attempt| self.outcome(attempt))
                .collect(),
        )
    }

    fn outcome(&self, attempt: Attempt) -> Outcome {
        let judge = |error: Box<gotemplate::Error>| {
            self.judge(error.problem(self.release.span), attempt.looked_up)
        };
        Outcome {
            is_cut_short: is_limit(&attempt.output),
            output: attempt.output.map_err(judge),
            asked: attempt.asked,
            variants: attempt.variants,
            question: attempt.about_unknowns.first.unwrap_or(Span::NONE),
            printed_guess: attempt.about_unknowns.printed_guess,
        }
    }

    fn attempt_all(&self, apis: &Apis, answer: Option<bool>) -> Vec<Attempt> {
        let asked = Questions::default();
        let shared = [
            ("Release", self.release_value()),
            (
                "Capabilities",
                capabilities::value(apis, &self.renderer.catalog, &asked),
            ),
        ];
        let mut dots = FxHashMap::default();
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
        machine.doubts.unknowns = Some(self.unknowns);
        machine.doubts.assumed = answer;
        let written = Allowance::output_bytes();
        let mut attempts = Vec::new();
        for task in &self.tasks {
            let dot = dots.get(&task.prefix).cloned().unwrap_or_default();
            let output = run_task(&mut machine, task, &dot, &written);
            let is_spent = is_limit(&output);
            attempts.push(Attempt {
                output,
                asked: asked.take(),
                about_unknowns: std::mem::take(&mut machine.doubts.questions),
                looked_up: machine.looked_up,
                variants: Vec::new(),
            });
            if is_spent {
                break;
            }
        }
        self.effort.set(self.effort.get() + machine.effort());
        attempts
    }

    /// A failure is the chart's own only if the chart saw all that the engine would show it.
    pub(super) fn judge(&self, problem: Problem, looked_up: bool) -> Problem {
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
        dots: &mut FxHashMap<SmolStr, Value>,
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
        dots.insert(prefix.into(), dot.clone());
        dot
    }

    pub(super) fn task_name(&self, task: usize) -> &str {
        &self.tasks[task].name
    }
}

fn is_limit(output: &gotemplate::Result<Text>) -> bool {
    output
        .as_ref()
        .is_err_and(|error| error.kind == ErrorKind::Limit)
}

fn is_partial(name: &str) -> bool {
    path::file_name(name).starts_with('_')
}

fn run_task(
    machine: &mut Machine<'_>,
    task: &Task<'_>,
    dot: &Value,
    written: &Allowance,
) -> gotemplate::Result<Text> {
    let program = task.file.program.as_ref().map_err(Clone::clone)?;
    let about = Value::dict([
        ("Name", task.name.clone().into()),
        ("BasePath", format!("{}/templates", task.prefix).into()),
    ]);
    dot.as_dict()
        .inspect(|dot| drop(dot.entries_mut().insert("Template".into(), about)));
    let text = machine.run(&program.main, dot)?;
    if let Err(limit) = written.spend(text.as_str().len()) {
        let mut error = Box::<gotemplate::Error>::from(limit);
        error.kind = ErrorKind::Limit;
        return Err(error);
    }
    Ok(text.without(NO_VALUE).ending_in_line_feed())
}
