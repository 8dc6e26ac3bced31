//! How the repository's scripts, workflows and documents run a helmfile.
//!
//! The flags are those of helmfile's `cmd/root.go`, `cmd/apply.go` and `cmd/sync.go`.

use wavegraph_source::{SourceFile, Sources, Span, path};

/// What helmfile reads where `--file` names nothing.
const DEFAULT_PATHS: [&str; 3] = ["helmfile.yaml", "helmfile.yaml.gotmpl", "helmfile.d"];

/// With one of these, `apply` may pass over the kinds that the cluster lacks. A selector does so by
/// taking a few releases at a time.
const SPARES_THE_DIFF: [&str; 5] = [
    "--skip-diff-on-install",
    "--skip-diff-validation-on-install",
    "--disable-validation",
    "--selector",
    "-l",
];

/// These replace a part of each release's id.
const CHANGES_IDS: [&str; 3] = ["--namespace", "-n", "--kube-context"];

/// The flags whose value may be a word of its own.
const TAKES_VALUE: &str = "-b -c -e -f -k -l -n --args --chart --concurrency --context --diff-args \
    --environment --file --helm-binary --kube-context --kubeconfig --kustomize-binary --log-level \
    --namespace --selector --set --state-values-file --state-values-set --state-values-set-string \
    --sync-args --timeout --values";

/// What the commands that install one helmfile say. Where they differ, the safest one counts, since
/// that may be the one for an empty cluster.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    /// A `helmfile apply` that diffs every release first, if no other command installs it.
    pub(super) diffing_command: Option<Span>,
    /// `--sequential-helmfiles`.
    pub(super) is_sequential: bool,
    /// A command names this very file, and not the directory that holds it.
    pub(super) is_named_alone: bool,
    pub(super) waits: bool,
    pub(super) waits_for_jobs: bool,
    pub(super) changes_ids: bool,
}

/// Every `helmfile apply` and `helmfile sync` in a repository.
pub(super) struct Commands(Vec<Command>);

struct Command {
    is_apply: bool,
    flags: Vec<String>,
    /// A variable may hold more of them.
    has_unknown_flags: bool,
    target: Target,
    span: Span,
}

enum Target {
    /// A file or directory that is here.
    Path(String),
    /// It runs in a directory that is not known, so any path with one of these endings.
    Endings(Vec<String>),
    Unknown,
}

impl Commands {
    pub(super) fn find(sources: &Sources) -> Commands {
        let mut commands = Vec::new();
        for file in sources.all_files().iter().filter(|file| may_run(file)) {
            // A file that cannot be read is no evidence.
            if let Ok(file) = sources.file(file) {
                commands.extend(commands_in(sources, &file));
            }
        }
        Commands(commands)
    }

    pub(super) fn usage_of(&self, file: &str) -> Usage {
        let mut usage = Usage::default();
        let mut is_spared = false;
        for command in &self.0 {
            let is_unknown = matches!(command.target, Target::Unknown);
            let is_named = command.target.is(file);
            if !is_unknown && !is_named && !command.target.is(path::parent(file)) {
                continue;
            }
            if !command.is_apply || command.has_unknown_flags || command.has(&SPARES_THE_DIFF) {
                is_spared = true;
            } else if !is_unknown {
                usage.diffing_command.get_or_insert(command.span);
            }
            usage.is_sequential |= command.has(&["--sequential-helmfiles"]);
            usage.is_named_alone |= is_named || is_unknown;
            usage.waits |= command.has(&["--wait"]);
            usage.waits_for_jobs |= command.has(&["--wait-for-jobs"]);
            usage.changes_ids |= command.has(&CHANGES_IDS);
        }
        usage.diffing_command.take_if(|_| is_spared);
        usage
    }
}

fn may_run(file: &str) -> bool {
    let lower = file.to_lowercase();
    let name = path::file_name(&lower);
    match path::extension(name) {
        "sh" | "bash" | "just" | "mk" | "md" => true,
        "yaml" | "yml" | "toml" => ["taskfile", ".github/", ".gitlab-ci", "mise"]
            .iter()
            .any(|mark| lower.contains(mark)),
        _ => matches!(name, "makefile" | "justfile" | ".justfile" | "jenkinsfile"),
    }
}

fn commands_in(sources: &Sources, file: &SourceFile) -> Vec<Command> {
    let mut commands = Vec::new();
    if !file.text.contains("helmfile") {
        return commands;
    }
    let (mut start, mut end) = (0, 0);
    for line in file.text.split_inclusive('\n') {
        end += line.len();
        if line.trim_end().ends_with('\\') {
            continue;
        }
        let text = file.text[start..end].trim_end();
        let span = Span::new(file.id, start..start + text.len());
        start = end;
        if text.trim_start().starts_with('#') || !text.to_lowercase().contains("helmfile") {
            continue;
        }
        let mut directory = path::parent(&file.path).to_owned();
        for part in without_templates(text).split(['|', '&', ';', '`']) {
            let words = words_of(part);
            if let [.., "cd", inner] = words[..] {
                directory = path::join(&directory, inner).unwrap_or(directory);
            }
            commands.extend(Command::parse(sources, &directory, &words, span));
        }
    }
    commands
}

/// Puts a `$` for each `{{ … }}`, which may hold spaces.
fn without_templates(line: &str) -> String {
    let mut pieces = line.split("{{");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.push('$');
        plain.push_str(piece.split_once("}}").map_or("", |(_, rest)| rest));
    }
    plain
}

fn words_of(command: &str) -> Vec<&str> {
    let words = command.split_whitespace().take_while(|word| *word != "#");
    words
        .map(|word| word.trim_matches(['"', '\'', '\\', '@', ',']))
        .filter(|word| !word.is_empty())
        .collect()
}

impl Command {
    /// `None` for any other command, and for a sentence that only has the same words.
    fn parse(sources: &Sources, directory: &str, words: &[&str], span: Span) -> Option<Command> {
        let program = words.iter().position(|word| is_program(word))?;
        let mut words = words[program..].iter().copied();
        let is_variable = words.next()?.starts_with('$');
        let mut has_unknown_flags = is_variable;
        let mut verb = None;
        let mut file = None;
        let mut flags = Vec::new();
        while let Some(word) = words.next() {
            if word.starts_with('$') {
                has_unknown_flags = true;
            } else if word.starts_with('-') {
                let (flag, value) = match word.split_once('=') {
                    Some((flag, value)) => (flag, value.trim_matches(['"', '\''])),
                    None if TAKES_VALUE.split(' ').any(|it| it == word) => {
                        (word, words.next().unwrap_or_default())
                    }
                    None => (word, ""),
                };
                match flag {
                    "-f" | "--file" => file = Some(value),
                    "--args" | "--diff-args" | "--sync-args" => flags.push(value.to_owned()),
                    _ if value == "false" => {}
                    _ => flags.push(flag.to_owned()),
                }
            } else {
                verb.get_or_insert(word.trim_end_matches(['.', ')']));
            }
        }
        let is_apply = match verb? {
            "apply" => true,
            "sync" => false,
            _ => return None,
        };
        let target = match file {
            Some(file) => Target::of(sources, directory, &[file]),
            None if is_variable => Target::Unknown,
            None => Target::of(sources, directory, &DEFAULT_PATHS),
        };
        Some(Command {
            is_apply,
            flags,
            has_unknown_flags,
            target,
            span,
        })
    }

    fn has(&self, wanted: &[&str]) -> bool {
        let mut flags = self.flags.iter();
        flags.any(|flag| wanted.contains(&flag.as_str()))
    }
}

/// The program, a variable that holds it, or the input of its GitHub Action.
fn is_program(word: &str) -> bool {
    matches!(
        path::file_name(word),
        "helmfile" | "helmfile-args:" | "$HELMFILE" | "$(HELMFILE)" | "${HELMFILE}"
    )
}

impl Target {
    /// A script runs in its own directory or at the top, unless something says otherwise.
    fn of(sources: &Sources, directory: &str, names: &[&str]) -> Target {
        for base in [directory, ""] {
            let mut paths = names.iter().filter_map(|name| path::join(base, name));
            if let Some(found) = paths.find(|at| sources.resolve(at).is_ok()) {
                return Target::Path(found);
            }
        }
        let endings: Vec<_> = names.iter().map(|name| known_ending(name)).collect();
        match endings.iter().any(String::is_empty) {
            true => Target::Unknown,
            false => Target::Endings(endings),
        }
    }

    fn is(&self, at: &str) -> bool {
        match self {
            Target::Path(own) => own == at,
            Target::Endings(endings) => endings.iter().any(|ending| {
                let start = at.strip_suffix(ending.as_str());
                start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
            }),
            Target::Unknown => false,
        }
    }
}

/// The parts of a path after its last variable, `.` or `..`.
fn known_ending(name: &str) -> String {
    let parts = name.trim_end_matches('/').rsplit('/');
    let mut known: Vec<_> = parts
        .take_while(|part| !part.contains('$') && !matches!(*part, "." | ".."))
        .collect();
    known.reverse();
    known.join("/")
}
