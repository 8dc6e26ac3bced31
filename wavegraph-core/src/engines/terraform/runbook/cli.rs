//! The command line for one Terraform state, and what it takes to run it.

use indexmap::IndexSet;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_hcl::{Kind, Value};
use wavegraph_source::{Span, path};

use crate::analysis::Analysis;
use crate::engines::terraform::knowledge::{KUBERNETES_FAMILY, RESOURCES};
use crate::engines::terraform::{Exclusion, Program, Runner, State, Terraform, workspaces};
use crate::runbook::context::{RunbookContext, variable_endings};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind, RunbookNote, prose};

/// Takes the place of a state's backend while that does not exist.
const OVERRIDE_FILE: &str = "bootstrap_override.tf";
/// Not Terraform's usual name, so that a state left over from long ago is never taken for it.
pub(super) const LOCAL_STATE: &str = "bootstrap.tfstate";

/// The words of commands that depend on all the states of a repository.
pub(in crate::engines::terraform) struct Words {
    program: &'static str,
    /// For each state, how the names of its shell variables end.
    variable_endings: Vec<String>,
}

/// `terraform` if only it has left traces in the repository, else `tofu`.
fn program(analysis: &Analysis) -> &'static str {
    let states = analysis.engine::<Terraform>().states.iter();
    let shown: Vec<Program> = states
        .filter_map(|state| Program::of(analysis.sources(), state))
        .collect();
    let is_terraform = shown.contains(&Program::Terraform) && !shown.contains(&Program::Tofu);
    if is_terraform {
        Program::Terraform
    } else {
        Program::Tofu
    }
    .command()
}

/// Whether a service keeps the state and does the runs.
pub(super) fn is_hosted(state: &State) -> bool {
    RESOURCES
        .backend(&state.backend.type_name)
        .is_some_and(|known| known.hosted)
}

#[derive(Clone, Copy)]
pub(super) struct Cli<'a> {
    pub(super) context: &'a RunbookContext<'a>,
    pub(super) state: &'a State,
}

impl<'a> Cli<'a> {
    /// For a state that a person applies.
    pub(super) fn of(context: &'a RunbookContext<'a>, phase: PhaseIndex) -> Option<Cli<'a>> {
        let state = context
            .analysis
            .engine::<Terraform>()
            .state(phase)
            .filter(|state| !matches!(state.runner, Runner::Controller))?;
        Some(Cli { context, state })
    }

    fn words(self) -> &'a Words {
        let terraform = self.context.analysis.engine::<Terraform>();
        terraform.command_words.get_or_init(|| Words {
            program: program(self.context.analysis),
            variable_endings: variable_endings(terraform.states.iter().map(State::name)),
        })
    }

    /// The name of a shell variable that holds a setting for this state.
    fn variable(self, setting: &str) -> String {
        format!(
            "{setting}{}",
            self.words().variable_endings[self.state.number]
        )
    }

    /// `terraform` or `tofu`.
    pub(super) fn program(self) -> &'static str {
        self.words().program
    }

    /// Whether it must start with local state.
    pub(super) fn makes_own_backend(self) -> bool {
        let state = self.state;
        !state.backend.is_terragrunts && !state.bootstrap.is_empty() && !is_hosted(state)
    }

    pub(super) fn is_terragrunt(self) -> bool {
        matches!(self.state.runner, Runner::Terragrunt(_))
    }

    pub(super) fn is_atmos(self) -> bool {
        matches!(self.state.runner, Runner::Atmos(_))
    }

    /// Whether it stands for the units of a `terragrunt.stack.hcl` that cannot be listed.
    pub(super) fn is_stack(self) -> bool {
        matches!(&self.state.runner, Runner::Terragrunt(unit) if unit.is_stack)
    }

    /// The directory of the stack that generates it, and the command for that.
    pub(super) fn generation(self) -> Option<(&'a str, Instruction)> {
        let Runner::Terragrunt(unit) = &self.state.runner else {
            return None;
        };
        let stack = unit.generated_by.as_deref()?;
        let command = sh!(
            "terragrunt --working-dir={} stack generate",
            Shell::path(stack)
        );
        let text = format!(
            "Generate the units of the stack `{}`.",
            path::labelled(stack)
        );
        Some((stack, InstructionKind::Prepare.says(text).run([command])))
    }

    /// The runs of Terragrunt that leave it out. Whoever names it as a root runs it all the same, if
    /// Terragrunt lets them.
    pub(super) fn exclusion(self) -> Exclusion {
        let Runner::Terragrunt(unit) = &self.state.runner else {
            return Exclusion::default();
        };
        let is_it = |place: &str| place == unit.directory || path::parent(place) == unit.directory;
        let mut roots = self.context.analysis.config().roots.iter();
        match roots.any(|root| is_it(&root.path)) && !unit.exclusion.covers_direct_runs {
            true => Exclusion {
                prevents_destroy: unit.exclusion.prevents_destroy,
                ..Exclusion::default()
            },
            false => unit.exclusion,
        }
    }

    /// A unit that is never applied here is not this repository's to destroy either.
    pub(super) fn is_left_out_of_destroy(self) -> bool {
        self.exclusion().from_destroy || self.exclusion().from_apply
    }

    /// A direct run mostly ignores `exclude`, so a person must judge a condition that no file settles.
    pub(super) fn doubt_of_exclusion(self) -> Option<Instruction> {
        let text = "read this unit's `exclude` block, whose condition no file settles. If it holds, go on from the next step.";
        self.exclusion()
            .is_in_doubt
            .then(|| InstructionKind::ByHand.says(text))
    }

    pub(super) fn run(self, arguments: Shell) -> Shell {
        let directory = Shell::path(&self.state.directory);
        let command = match self.is_terragrunt() {
            true => sh!("terragrunt --working-dir={} {}", directory, arguments),
            false => sh!(
                "{} -chdir={} {}",
                self.words().program,
                directory,
                arguments
            ),
        };
        match &self.state.variables.workspace {
            Some(workspace) => sh!("TF_WORKSPACE={} {}", workspace.as_str(), command),
            None => command,
        }
    }

    /// A file as a command in the state's directory takes it.
    fn argument(self, file: &str) -> Shell {
        let directory = &self.state.directory;
        let sources = self.context.analysis.sources();
        if self.is_terragrunt() || self.is_atmos() || path::top(file) != path::top(directory) {
            // Terragrunt runs in a copy of the unit, and no path leads from one checkout to another.
            return match sources.shown(file) {
                whole if whole.starts_with('/') => Shell::path(&whole),
                inside => sh!("\"$PWD\"/{}", inside),
            };
        }
        Shell::path(&path::relative(directory, file))
    }

    /// `init` on the state's real backend.
    pub(super) fn init(self, options: impl IntoIterator<Item = Shell>) -> Shell {
        let backend = self
            .backend_file()
            .map(|file| sh!("-backend-config={}", file));
        self.run(sh!("init")).with(options).with(backend)
    }

    /// A command that evaluates the configuration, and so takes its variables.
    pub(super) fn evaluate(self, arguments: Shell, targets: &[String]) -> Shell {
        self.run(arguments).with(self.options(targets))
    }

    /// The options that give it its variables, and limit it to `targets`.
    pub(super) fn options(self, targets: &[String]) -> Vec<Shell> {
        let variables = &self.state.variables;
        let passed = variables
            .passed_files
            .iter()
            .map(|file| self.argument(file));
        let files = passed.chain(self.variables_file());
        // A value may be a secret, so the command names only the variable that holds it.
        let single = variables.passed_names.iter().map(|name| {
            let value = Shell::variable(&format!("TF_VAR_{}", name.replace('-', "_")));
            sh!("-var={}={}", name.as_str(), value)
        });
        let files = files.map(|file| sh!("-var-file={}", file));
        let targets = targets.iter().map(|target| sh!("-target={}", target));
        files.chain(single).chain(targets).collect()
    }

    /// A file in the state's directory, from the top of the repository.
    pub(super) fn file(self, name: &str) -> Shell {
        Shell::path(&path::child(&self.state.directory, name))
    }

    pub(super) fn write_override(self) -> Shell {
        let block = format!("backend \"local\" {{ path = \"{LOCAL_STATE}\" }}");
        sh!(
            "printf '%s\\n' 'terraform {{' {} '}}' >{}",
            block,
            self.file(OVERRIDE_FILE)
        )
    }

    pub(super) fn remove_override(self) -> Shell {
        sh!("rm -f {}", self.file(OVERRIDE_FILE))
    }

    /// The addresses of the state's own resources that make its backend.
    pub(super) fn backend_makers(self) -> Vec<String> {
        let states = &self.context.analysis.engine::<Terraform>().states;
        self.state
            .bootstrap
            .iter()
            .map(|store| states[store.state].outline.address(store.item))
            .collect()
    }

    fn backend_file(self) -> Option<Shell> {
        let backend = &self.state.backend;
        let is_wanted = backend.is_partial || !backend.partial_files.is_empty();
        let takes_one =
            is_wanted && !self.is_terragrunt() && !self.is_atmos() && !is_hosted(self.state);
        takes_one.then(|| self.choice(&backend.partial_files, "BACKEND_FILE"))
    }

    fn variables_file(self) -> Option<Shell> {
        let files = &self.state.variables.optional_files;
        (!files.is_empty() && !is_hosted(self.state)).then(|| self.choice(files, "VAR_FILE"))
    }

    /// The only candidate, or else the one that a variable names.
    fn choice(self, candidates: &[String], setting: &str) -> Shell {
        match candidates {
            [only] => Shell::path(&path::relative(&self.state.directory, only)),
            _ => Shell::variable(&self.variable(setting)),
        }
    }

    /// What the commands take that the repository does not hold.
    pub(super) fn prerequisites(self, phase: PhaseIndex) -> Vec<RunbookNote> {
        let state = self.state;
        let mut texts = Vec::new();
        if self.backend_file().is_some() {
            let files = &state.backend.partial_files;
            texts.extend(self.ask_to_choose(files, "BACKEND_FILE", "backend settings"));
        }
        if self.variables_file().is_some() {
            let files = &state.variables.optional_files;
            texts.extend(self.ask_to_choose(files, "VAR_FILE", "variables"));
        }
        let unset: Vec<_> = state.unset_variables().collect();
        if let Some(first) = unset.first() {
            let names = prose::names(
                unset
                    .iter()
                    .map(|variable| format!("TF_VAR_{}", variable.name)),
            );
            texts.push((
                format!("Values for {names}, which no file sets"),
                first.header,
            ));
        }
        if !state.variables.passed_names.is_empty() {
            let passed = state.variables.passed_names.iter();
            let names = prose::names(passed.map(|it| format!("TF_VAR_{}", it.replace('-', "_"))));
            texts.push((format!("{names}, set as for this runbook"), Span::NONE));
        }
        let has_several =
            is_hosted(state) && state.backend.settings.at("workspaces.name").is_null();
        if state.variables.workspace.is_none()
            && !self.is_atmos()
            && (has_several || workspaces::is_used(state.outline.root()))
        {
            texts.push((
                "`TF_WORKSPACE`, set to the workspace to act on".into(),
                Span::NONE,
            ));
        }
        texts.extend(self.credentials());
        texts
            .into_iter()
            .map(|(text, span)| self.context.note(text, &[phase], span))
            .collect()
    }

    /// Asks for the variable that [`Cli::choice`] reads, unless there is only one file to choose.
    fn ask_to_choose(self, files: &[String], setting: &str, holds: &str) -> Option<(String, Span)> {
        let known = match files {
            [] => String::new(),
            [_] => return None,
            _ => {
                let paths = files
                    .iter()
                    .map(|file| path::relative(&self.state.directory, file));
                format!("; it has {}", prose::names(paths))
            }
        };
        let variable = self.variable(setting);
        let text =
            format!("`{variable}`, set to the file of {holds} from the state's directory{known}");
        Some((text, self.state.span()))
    }

    fn credentials(self) -> Vec<(String, Span)> {
        let state = self.state;
        let backend = &self.state.backend;
        let mut texts = Vec::new();
        if backend.type_name != "local" {
            let profile = in_profile(&backend.settings);
            texts.push((
                format!(
                    "Credentials for the `{}` backend{profile}",
                    backend.type_name
                ),
                backend.span,
            ));
        }
        for (family, items) in state
            .families()
            .iter()
            .filter(|(family, _)| **family != KUBERNETES_FAMILY)
        {
            let profiles = items
                .iter()
                .map(|&item| in_profile(&state.provider_settings(item)));
            let block = state
                .outline
                .of_kind(Kind::Provider)
                .map(|item| state.outline.declaration(item));
            let span = block
                .into_iter()
                .find(|block| block.type_name == *family)
                .map_or(Span::NONE, |block| block.header);
            for profile in profiles.collect::<IndexSet<_>>() {
                texts.push((
                    format!("Credentials for the `{family}` provider{profile}"),
                    span,
                ));
            }
        }
        texts
    }
}

/// The words that name the profile of a backend or a provider, if it has one.
fn in_profile(settings: &Value) -> String {
    match settings.at("profile").as_str() {
        Some(name) => format!(", in profile `{name}`"),
        None => String::new(),
    }
}
