//! What the user has told Terraform about a registry: its token, and where its service is.
//!
//! Follows `cliconfig.go`, `config_unix.go` and `credentials.go` in `internal/command/cliconfig` of
//! opentofu/opentofu at f831fa1. Only the user's own files count, never the repository's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde_json::{Map, Value as Json};
use wavegraph_hcl::{Body, Expr, ExprKind, parse};
use wavegraph_source::{SourceFile, read_text};

use crate::remote::address::is_word;
use crate::remote::program::{self, Quota};
use crate::remote::variable;

/// The files of the CLI's settings, in their JSON form, the weakest first.
pub(super) struct Hosts(Vec<Json>);

impl Hosts {
    pub(super) fn of_user() -> Hosts {
        Hosts(settings_files().iter().filter_map(|it| read(it)).collect())
    }

    /// The settings of the last block with this keyword and host.
    fn block(&self, keyword: &str, host: &str) -> Option<&Json> {
        let blocks = self.0.iter().filter_map(|file| file[keyword].as_object());
        let mut blocks = blocks.flatten().rev();
        let (_, settings) = blocks.find(|(name, _)| name.eq_ignore_ascii_case(host))?;
        Some(settings)
    }

    /// The URL that a `host` block gives in place of discovery.
    pub(super) fn service(&self, host: &str, name: &str) -> Option<&str> {
        self.block("host", host)?["services"][name].as_str()
    }

    /// From `TF_TOKEN_…`, else a `credentials` block, else the credentials helper.
    pub(super) fn token(&self, host: &str, quota: Quota<'_>) -> io::Result<Option<String>> {
        let stored = || {
            Some(
                self.block("credentials", host)?["token"]
                    .as_str()?
                    .to_owned(),
            )
        };
        match exported_token(host).or_else(stored) {
            Some(token) => Ok(Some(token)),
            None => self.ask_helper(host, quota),
        }
    }

    fn ask_helper(&self, host: &str, quota: Quota<'_>) -> io::Result<Option<String>> {
        let helpers = self
            .0
            .iter()
            .filter_map(|it| it["credentials_helper"].as_object());
        let Some((name, settings)) = helpers.flatten().last() else {
            return Ok(None);
        };
        let Some(helper) = find_helper(name) else {
            return Ok(None);
        };
        let arguments = settings["args"].as_array().into_iter().flatten();
        let mut command = Command::new(helper);
        command.args(arguments.filter_map(Json::as_str));
        let answer = program::run(command.args(["get", host]), quota)?;
        let answer: Json = serde_json::from_str(&answer)
            .map_err(|_| io::Error::other("the credentials helper does not answer in JSON"))?;
        Ok(answer["token"].as_str().map(str::to_owned))
    }
}

/// A variable's name has `__` for a host's hyphen, and `_` for its dot.
fn exported_token(host: &str) -> Option<String> {
    env::vars_os().find_map(|(name, token)| {
        let written = name.to_str()?.strip_prefix("TF_TOKEN_")?;
        let named = written.replace("__", "-").replace('_', ".");
        token
            .into_string()
            .ok()
            .filter(|_| named.eq_ignore_ascii_case(host))
    })
}

/// A place that is called `unix` in the home directory, and `windows` in Windows's for programs' data.
fn in_home(unix: &str, windows: &str) -> Option<PathBuf> {
    match env::consts::OS {
        "windows" => Some(variable("APPDATA")?.join(windows)),
        _ => Some(env::home_dir()?.join(unix)),
    }
}

fn settings_directories() -> impl Iterator<Item = PathBuf> {
    let of_tofu = variable("XDG_CONFIG_HOME").map(|it| it.join("opentofu"));
    of_tofu
        .into_iter()
        .chain(in_home(".terraform.d", "terraform.d"))
}

fn settings_files() -> Vec<PathBuf> {
    if let Some(only) = variable("TF_CLI_CONFIG_FILE").or_else(|| variable("TERRAFORM_CONFIG")) {
        return vec![only];
    }
    let main = [
        variable("XDG_CONFIG_HOME").map(|it| it.join("opentofu/tofurc")),
        in_home(".terraformrc", "terraform.rc"),
        in_home(".tofurc", "tofu.rc"),
    ];
    let mut files: Vec<PathBuf> = main.into_iter().flatten().collect();
    for directory in settings_directories() {
        let is_settings = |name: &str| name.trim_end_matches(".json").ends_with(".tfrc");
        files.extend(files_in(&directory, is_settings));
    }
    files
}

/// The helper's program, whose name may end in a version.
fn find_helper(name: &str) -> Option<PathBuf> {
    let program = format!("terraform-credentials-{name}");
    let is_it = |file: &str| {
        let rest = file.trim_end_matches(".exe").strip_prefix(&program);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("_v"))
    };
    let plugins = settings_directories().map(|it| it.join("plugins"));
    let places = plugins.flat_map(|it| {
        // Beside the plugins themselves lies a directory of them for each platform.
        let by_platform = files_in(&it, |name| is_word(name, "_") && name.contains('_'));
        [it].into_iter().chain(by_platform)
    });
    places.flat_map(|it| files_in(&it, is_it)).last()
}

/// The wanted entries of a directory, by name.
fn files_in(directory: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let wanted = entries.filter(|it| is_wanted(&it.file_name().to_string_lossy()));
    let mut files: Vec<_> = wanted.map(|it| it.path()).collect();
    files.sort();
    files
}

/// Terraform too goes on without a file that it cannot read.
fn read(file: &Path) -> Option<Json> {
    let text = read_text(file).ok()?;
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(&text).ok();
    }
    Some(json_of_body(
        &parse::body(&SourceFile::detached("", &text)).ok()?,
    ))
}

fn json_of_body(body: &Body) -> Json {
    let attributes = body.attributes.iter();
    let attributes = attributes.map(|it| (it.name.to_string(), json_of(&it.value)));
    let mut json: Map<_, _> = attributes.collect();
    for block in &body.blocks {
        let by_label = json
            .entry(block.keyword.as_str())
            .or_insert(Map::new().into());
        if let Some(by_label) = by_label.as_object_mut() {
            by_label.insert(block.label(0).to_owned(), json_of_body(&block.body));
        }
    }
    json.into()
}

fn json_of(expr: &Expr) -> Json {
    if let ExprKind::Tuple(items) = &expr.kind {
        return items.iter().map(json_of).collect();
    }
    let pairs = expr.pairs().iter();
    let pairs = pairs.filter_map(|(key, value)| Some((key.as_str()?, json_of(value))));
    expr.as_str().map_or_else(|| pairs.collect(), Json::from)
}
