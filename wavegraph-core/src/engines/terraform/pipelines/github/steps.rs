//! The steps of a job: scripts, the repository's own actions, and others' actions that apply a state.

use wavegraph_procedures::{Action, Command, TerraformCall, by_line, follow_a_listing, has_hole};
use wavegraph_source::{Node, Span, path};

use super::Reader;
use super::scope::Scope;
use crate::engines::terraform::pipelines::document;
use crate::engines::terraform::pipelines::run::{Apply, PointId, Work};

/// Parts of the names of inputs that say where to run.
const DIRECTORY_INPUTS: [&str; 3] = ["dir", "path", "folder"];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric())
}

fn has_word(text: &str, wanted: &str) -> bool {
    words(text).any(|word| word.eq_ignore_ascii_case(wanted))
}

fn is_about_terraform(text: &str) -> bool {
    let programs = ["terraform", "tofu", "opentofu", "terragrunt", "tf", "infra"];
    programs.iter().any(|program| has_word(text, program))
}

/// Whether a script applies, or starts something that could. Most do not, and so are never parsed.
fn may_apply(script: &str) -> bool {
    let starters = [
        "apply", "sh", "bash", "bin", "scripts", "make", "task", "just",
    ];
    script.contains("./") || words(script).any(|word| starters.contains(&word))
}

impl Reader<'_> {
    pub(super) fn steps(&mut self, steps: &Node, scope: &Scope, mut after: PointId) -> PointId {
        for step in steps.items() {
            if !self.spend() {
                break;
            }
            let Some(scope) = scope.inside(step) else {
                continue;
            };
            after = match step.field("uses").as_str() {
                None => self.script(step, &scope, after),
                Some(uses) if uses.starts_with("./") => self.own_action(step, uses, &scope, after),
                Some(_) => self.foreign_apply(step, &scope, after).unwrap_or(after),
            };
        }
        after
    }

    fn script(&mut self, step: &Node, scope: &Scope, mut after: PointId) -> PointId {
        let written = step.field("run");
        let script = scope.text(written);
        let plans_destruction = |line: &str| has_word(line, "plan") && line.contains(" -destroy");
        self.is_destroying |= script.lines().any(plans_destruction);
        if self.is_destroying || !may_apply(&script) {
            return after;
        }
        let directory = step.get("working-directory");
        let directory = directory.map_or_else(|| scope.directory.clone(), |it| scope.path(it));
        let mut variables = self.context.exported();
        variables.extend(scope.variables.clone());
        let commands = self.context.commands_of(&script, &directory, variables);
        for turns in by_line(&commands) {
            after = self.turns(turns, &script, written.span, scope, after);
        }
        after
    }

    /// The commands that one line of `script`, or of what it calls, runs.
    fn turns(
        &mut self,
        turns: &[Command],
        script: &str,
        span: Span,
        scope: &Scope,
        mut after: PointId,
    ) -> PointId {
        let calls = turns.iter().filter_map(|command| match &command.action {
            Action::Terraform(call) => Some(call),
            _ => None,
        });
        let file = self.context.sources().file_of(turns[0].span);
        let mut texts = vec![script, file.as_ref().map_or("", |file| &file.text)];
        texts.extend(scope.variables.values().map(String::as_str));
        if follow_a_listing(turns, &texts) {
            let states = calls.filter_map(|call| self.directories.state_in(&call.directory));
            return self.batch(states.collect(), span, scope, after);
        }
        for command in turns {
            after = match &command.action {
                Action::Terraform(call) if command.is_conditional => {
                    let mut scope = scope.clone();
                    scope.conditions.push(format!("script {after}").into());
                    self.call(call, span, &scope, after)
                }
                Action::Terraform(call) => self.call(call, span, scope, after),
                Action::Unread { .. } => self.run.add(Work::Unread, &[after]),
                _ => after,
            };
        }
        after
    }

    fn call(&mut self, call: &TerraformCall, span: Span, scope: &Scope, after: PointId) -> PointId {
        if has_hole(&call.directory) {
            return self.run.add(Work::UnknownApply(span), &[after]);
        }
        if call.is_recursive {
            let units = self.directories.units_below(&call.directory);
            return self.batch(units, span, scope, after);
        }
        let Some(state) = self.directories.state_in(&call.directory) else {
            return self.run.add(Work::Unread, &[after]);
        };
        if !self.spend() {
            return after;
        }
        let apply = Apply {
            state,
            span: scope.line_naming(&call.directory).unwrap_or(span),
            is_partial: call.is_partial,
            batch: None,
            conditions: scope.conditions.clone(),
        };
        self.run.add(Work::Apply(apply), &[after])
    }

    /// States that one command finds and orders by itself.
    fn batch(&mut self, states: Vec<usize>, span: Span, scope: &Scope, after: PointId) -> PointId {
        let start = self.run.add(Work::Nothing, &[after]);
        let mut ends = Vec::new();
        for state in states {
            if !self.spend() {
                break;
            }
            let apply = Apply {
                state,
                span,
                is_partial: false,
                batch: Some(start),
                conditions: scope.conditions.clone(),
            };
            ends.push(self.run.add(Work::Apply(apply), &[start]));
        }
        match ends.is_empty() {
            true => start,
            false => self.run.add(Work::Nothing, &ends),
        }
    }

    fn own_action(&mut self, step: &Node, uses: &str, scope: &Scope, after: PointId) -> PointId {
        let directory = path::join("", uses).unwrap_or_default();
        let mut files = ["action.yml", "action.yaml"].into_iter();
        let action =
            files.find_map(|it| document(self.context.sources(), &path::child(&directory, it)));
        let Some(action) = action.filter(|it| it.at("runs.steps").is_sequence()) else {
            return self.foreign_apply(step, scope, after).unwrap_or(after);
        };
        let scope = scope.of_callee(action.field("inputs"), step.field("with"), true);
        self.nested(after, |reader| {
            reader.steps(action.at("runs.steps"), &scope, after)
        })
    }

    /// An action or workflow that is not at hand, if its name and inputs say that it applies a state.
    pub(super) fn foreign_apply(
        &mut self,
        caller: &Node,
        scope: &Scope,
        after: PointId,
    ) -> Option<PointId> {
        let uses = caller.field("uses");
        let name = uses.str().split('@').next().unwrap_or_default();
        // What it is told to do: the values of its inputs, and the names of its switches that are on.
        let mut orders = String::new();
        let mut directories = Vec::new();
        let mut is_switched_off = false;
        for input in caller.field("with").entries() {
            let (key, text) = (input.key.to_lowercase(), scope.text(&input.value));
            is_switched_off |= has_word(&key, "apply") && text == "false";
            if DIRECTORY_INPUTS.iter().any(|part| key.contains(part)) {
                directories.push(scope.path(&input.value));
            } else if text == "true" || has_word(&key, "target") && !text.is_empty() {
                orders.extend([&key, " "]);
            } else if !has_word(&key, "message") && !has_word(&key, "label") {
                orders.extend([&text, " "]);
            }
        }
        let says = |word| has_word(&orders, word);
        let applies = says("apply") || has_word(name, "apply") && !says("plan");
        let destroys = says("destroy") || has_word(name, "destroy") && !says("apply");
        if !is_about_terraform(name) || !applies || destroys || is_switched_off {
            return None;
        }
        let is_state = |it: &&String| self.directories.state_in(it).is_some();
        let directory = directories.iter().find(is_state).or(directories.first());
        let call = TerraformCall {
            directory: directory.cloned().unwrap_or_default(),
            is_recursive: has_word(name, "terragrunt") && says("all"),
            is_partial: says("target"),
        };
        Some(self.call(&call, uses.span, scope, after))
    }
}
