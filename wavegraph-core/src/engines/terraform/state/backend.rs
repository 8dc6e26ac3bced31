//! Where a state is kept, and which state a data source reads.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::digraph::Digraph;
use wavegraph_hcl::{
    Body, Declaration, Evaluator, Kind, Library, Mention, Module, Scope, Value, is_module_file,
    resolve_path,
};
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Span, path};

use super::settings::body_value;
use crate::engines::terraform::knowledge::RESOURCES;

/// Where backend settings and variables are kept, besides the state's own directory.
pub(in crate::engines::terraform) const SETTINGS_DIRECTORIES: [&str; 11] = [
    "backend",
    "backends",
    "backend-config",
    "config",
    "configs",
    "env",
    "environments",
    "envs",
    "tfvars",
    "variables",
    "vars",
];

#[derive(Clone, Debug)]
pub(crate) struct Backend {
    /// Such as `s3`. A `cloud` block is `cloud`, and no block at all is `local`.
    pub(crate) type_name: SmolStr,
    /// An object, with the partial configuration merged in if there is only one.
    pub(crate) settings: Value,
    /// The block's own settings, without any partial configuration.
    pub(crate) written: Value,
    /// The block's header; none if there is no block.
    pub(crate) span: Span,
    /// The block leaves out settings that tell which state it is.
    pub(crate) is_partial: bool,
    /// The files that could complete it.
    pub(crate) partial_files: Vec<String>,
    /// Terragrunt's `remote_state` sets it, and can create the bucket.
    pub(crate) is_terragrunts: bool,
    /// What could not be read of its settings.
    pub(crate) problems: Vec<Problem>,
}

/// OpenTofu lets a backend use variables and locals.
struct Early<'a> {
    module: &'a Module,
    /// By declaration.
    values: FxHashMap<usize, Value>,
}

impl<'a> Early<'a> {
    /// Evaluates the variables and locals that `backend` needs, each after those that it needs.
    fn of(
        evaluator: &mut Evaluator,
        module: &'a Module,
        variables: &super::Variables,
        backend: &Body,
    ) -> Early<'a> {
        let mut early = Early {
            module,
            values: FxHashMap::default(),
        };
        let mentions = Mention::all_in(backend);
        if mentions.is_empty() {
            return early;
        }
        let targets = |it: &Declaration| it.references.iter().map(|(target, _)| *target).collect();
        let needs = Digraph::of_lists(&module.declarations.iter().map(targets).collect::<Vec<_>>());
        let starts = mentions
            .iter()
            .filter_map(|it| module.resolve(&[it.key(0), it.key(1)]));
        let needed = needs.reached_from(starts.map(|(index, _)| index));
        for index in needs.groups().concat().into_iter().filter(|&it| needed[it]) {
            let Declaration {
                kind, name, body, ..
            } = &module.declarations[index];
            let value = match (kind, variables.values.get(name)) {
                (Kind::Variable, Some(given)) => Some(given.clone()),
                (Kind::Variable, None) => body.expr("default").map(|it| evaluator.value(it, &())),
                (Kind::Local, _) => body.expr("value").map(|it| evaluator.value(it, &early)),
                _ => None,
            };
            early.values.extend(value.map(|value| (index, value)));
        }
        early
    }
}

impl Scope for Early<'_> {
    fn lookup(&self, names: &[&str]) -> Option<(Value, usize)> {
        let (index, taken) = self.module.resolve(names)?;
        Some((self.values.get(&index)?.clone(), taken))
    }
}

impl Backend {
    pub(crate) fn new(type_name: &str, settings: Value, span: Span) -> Backend {
        let identity = RESOURCES
            .backends
            .get(type_name)
            .map_or(&[][..], |known| &known.identity);
        let is_partial = identity
            .iter()
            .any(|setting| setting != "prefix" && settings.at(setting).is_null());
        Backend {
            type_name: type_name.into(),
            written: settings.clone(),
            settings,
            span,
            is_partial,
            partial_files: Vec::new(),
            is_terragrunts: false,
            problems: Vec::new(),
        }
    }

    pub(crate) fn of(library: &Library, module: &Module, variables: &super::Variables) -> Backend {
        let Some(block) = module.backend() else {
            return Backend::new("local", Value::Null, Span::NONE);
        };
        let mut evaluator = Evaluator::new(library.sources, &module.directory);
        let early = Early::of(&mut evaluator, module, variables, &block.body);
        let settings = body_value(&mut evaluator, &early, &block.body);
        let type_name = if block.keyword == "cloud" {
            "cloud"
        } else {
            block.label(0)
        };
        let mut backend = Backend::new(type_name, settings, block.header);
        if backend.is_partial || backend.settings.entries().is_empty() {
            let mut near = path::ancestors(&module.directory)
                .map(|directory| files_near(library, directory, is_backend_file));
            backend.partial_files = near.find(|files| !files.is_empty()).unwrap_or_default();
        }
        if let Some(environment) = &variables.environment {
            let mut own = backend.partial_files.clone();
            own.retain(|file| names_environment(file, environment));
            if own.len() == 1 {
                backend.partial_files = own;
            }
        }
        if let [only] = backend.partial_files.as_slice() {
            match library.file(only, block.header) {
                Ok(body) => {
                    let more = body_value(&mut evaluator, &(), &body);
                    backend.settings = Value::object(
                        backend
                            .settings
                            .entries()
                            .iter()
                            .chain(more.entries())
                            .cloned(),
                    );
                }
                Err(problem) if problem.kind == ProblemKind::Unread => {
                    backend.problems.push(problem)
                }
                // Only its name suggested that it holds a backend's settings.
                Err(_) => {}
            }
        }
        backend.problems.append(&mut evaluator.problems);
        backend
    }

    /// What a `terraform_remote_state` or `tfe_outputs` with these settings reads.
    pub(crate) fn read_by(data_type: &str, settings: &Value) -> Option<Backend> {
        match data_type {
            "terraform_remote_state" => Some(Backend::new(
                settings.at("backend").as_str()?,
                settings.at("config").clone(),
                Span::NONE,
            )),
            "tfe_outputs" => {
                let workspaces = Value::object([("name", settings.at("workspace").clone())]);
                let settings = [
                    ("organization", settings.at("organization").clone()),
                    ("workspaces", workspaces),
                ];
                Some(Backend::new("cloud", Value::object(settings), Span::NONE))
            }
            _ => None,
        }
    }

    /// The state's address, with `*` for what is unknown. `directory` is where Terraform runs.
    pub(crate) fn address(&self, directory: &str) -> String {
        let part = |setting: &str| match self.settings.at(setting) {
            Value::Null if setting == "prefix" => String::new(),
            // A connection string holds a password.
            _ if setting == "conn_str" => "database".to_owned(),
            value => value
                .pattern()
                .rsplit('@')
                .next()
                .unwrap_or_default()
                .trim_matches('/')
                .to_owned(),
        };
        match self.type_name.as_str() {
            "cloud" | "remote" => {
                let has_prefix = !self.settings.at("workspaces.prefix").is_null();
                let name = if has_prefix {
                    part("workspaces.prefix") + "*"
                } else {
                    part("workspaces.name")
                };
                format!("workspace://{name}")
            }
            "local" => {
                let file = self.settings.at("path");
                let file = if file.is_null() {
                    "terraform.tfstate".into()
                } else {
                    file.pattern()
                };
                format!(
                    "file://{}",
                    resolve_path(directory, &file).unwrap_or_else(|| file.into())
                )
            }
            other => {
                let identity = RESOURCES.backends.get(other).map(|known| &known.identity);
                let parts = identity.map(|settings| {
                    settings
                        .iter()
                        .map(|it| part(it))
                        .collect::<Vec<_>>()
                        .join("/")
                });
                format!("{other}://{}", parts.as_deref().unwrap_or("*"))
            }
        }
    }

    /// The address of this state in a workspace other than the default, where S3 changes it.
    pub(crate) fn workspace_address(&self) -> Option<String> {
        let prefix = self
            .settings
            .at("workspace_key_prefix")
            .as_str()
            .unwrap_or("env:")
            .trim_matches('/');
        let [bucket, key] = ["bucket", "key"].map(|setting| self.settings.at(setting).as_str());
        (self.type_name == "s3").then_some(format!("s3://{}/{prefix}/*/{}", bucket?, key?))
    }

    /// What must exist before `init`: each setting, the name that it holds, and the types that make it.
    pub(crate) fn stores(&self) -> impl Iterator<Item = (&'static str, &Value, &'static [String])> {
        let stores = RESOURCES
            .backends
            .get(self.type_name.as_str())
            .into_iter()
            .flat_map(|known| &known.stores);
        let stores = stores.map(|(setting, types)| {
            (
                setting.as_str(),
                self.settings.at(setting),
                types.as_slice(),
            )
        });
        stores.filter(|(_, name, _)| name.as_str().is_some_and(|name| !name.is_empty()))
    }
}

pub(in crate::engines::terraform) fn is_backend_file(file: &str) -> bool {
    let name = path::file_name(file);
    let is_named =
        name.contains("backend") || path::file_name(path::parent(file)).starts_with("backend");
    name.ends_with(".tfbackend")
        || is_named && ["hcl", "conf", "config", "tfvars"].contains(&path::extension(name))
}

/// Whether the name of the file, or of its folder, has the environment's name as words of its own.
fn names_environment(file: &str, environment: &str) -> bool {
    let words = |text: &str| format!("-{}-", text.replace(['.', '_'], "-"));
    let folder = path::file_name(path::parent(file));
    folder == environment || words(path::file_name(file)).contains(&words(environment))
}

fn is_variables_file(file: &str) -> bool {
    (file.ends_with(".tfvars") || file.ends_with(".tfvars.json")) && !is_backend_file(file)
}

/// The wanted files in `directory` and in the folders where settings are kept, without examples.
pub(in crate::engines::terraform) fn files_near(
    library: &Library,
    directory: &str,
    is_wanted: fn(&str) -> bool,
) -> Vec<String> {
    let all = library.settings_files(directory, || settings_files(library, directory));
    all.iter().filter(|file| is_wanted(file)).cloned().collect()
}

fn settings_files(library: &Library, directory: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in library.sources.list(directory).iter() {
        let inner = path::child(directory, &entry.name);
        if !SETTINGS_DIRECTORIES.contains(&entry.name.as_str()) {
            files.push(inner);
            continue;
        }
        let below = library.sources.walk(&inner);
        // What lies with code belongs to that code's state.
        let code = below
            .iter()
            .filter(|it| is_module_file(path::file_name(it)));
        let states: FxHashSet<&str> = code.map(|file| path::parent(file)).collect();
        let is_free = |file: &&String| {
            let folder = path::parent(file);
            let mut above = path::ancestors(folder).take_while(|outer| *outer != inner);
            !states.contains(folder) && !above.any(|outer| states.contains(outer))
        };
        files.extend(below.iter().filter(is_free).cloned());
    }
    let is_example = |file: &str| {
        ["example", "sample", "template"]
            .iter()
            .any(|it| path::file_name(file).contains(it))
    };
    files.retain(|file| (is_backend_file(file) || is_variables_file(file)) && !is_example(file));
    files
}
