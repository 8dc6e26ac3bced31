//! Tells by their words which files are worth parsing.

use std::sync::Arc;

use rayon::prelude::*;
use wavegraph_source::{SourceFile, path};

use crate::{ProcedureKind, commands};

type Candidate = (ProcedureKind, Arc<SourceFile>);

/// A file has a command of its own only if it has one of these programs and one of their verbs.
const COMMANDS: [(&[&str], &[&str]); 6] = [
    (
        &["kubectl", "KUBECTL", "oc ", "OC"],
        &[
            " apply",
            " create ",
            " replace ",
            " wait ",
            " rollout ",
            " new-project ",
            "until ",
            "while ",
        ],
    ),
    (&["helm", "HELM"], &[" install ", "--install", " upgrade "]),
    (&["helmfile", "HELMFILE"], &[" apply", " sync"]),
    (&["flux", "FLUX"], &[" install", " bootstrap ", " create "]),
    (&["argocd", "ARGOCD"], &[" create "]),
    (&["terra", "tofu", "TERRA", "TOFU"], &["apply"]),
];
/// With these, a file runs scripts whose names it does not spell out, or may use another's wrapper.
const OPEN_CALLS: [&str; 5] = ["*.sh", "}.sh", " apply -f", " apply -k", "ansible-playbook"];
const CALLERS: [&str; 9] = [
    "make",
    "task",
    "just",
    "ansible-playbook",
    "source",
    "bash",
    "sh",
    "for",
    ".",
];
/// Words that may stand before a command.
const PREFIXES: [&str; 11] = [
    "sudo", "env", "time", "k3s", "microk8s", "if", "then", "do", "until", "while", "!",
];
/// How many files deep a chain of calls is looked for.
const CALL_DEPTH: usize = 16;

/// The files that have a command, or name a file or a task runner that may lead to one.
pub(crate) fn promising(files: Vec<Candidate>) -> Vec<Candidate> {
    let mut is_kept: Vec<bool> = files.par_iter().map(acts_itself).collect();
    let mut newly_kept = is_kept.clone();
    for _ in 0..CALL_DEPTH {
        let new = files.iter().zip(&newly_kept).filter(|(_, is_new)| **is_new);
        let mut names: Vec<&str> = new.filter_map(|(file, _)| name_in_calls(file)).collect();
        names.sort_unstable();
        names.dedup();
        if names.is_empty() {
            break;
        }
        let calls_one =
            |((_, file), is_kept): (&Candidate, &bool)| !is_kept && has_any(&file.text, &names);
        newly_kept = files.par_iter().zip(&is_kept).map(calls_one).collect();
        is_kept
            .iter_mut()
            .zip(&newly_kept)
            .for_each(|(is_kept, is_new)| *is_kept |= is_new);
    }
    let kept = files.into_iter().zip(is_kept);
    kept.filter_map(|(file, is_kept)| is_kept.then_some(file))
        .collect()
}

fn has_any(text: &str, words: &[&str]) -> bool {
    words
        .iter()
        .any(|word| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some())
}

fn acts_itself((kind, file): &Candidate) -> bool {
    let has = |words| has_any(&file.text, words);
    match kind {
        ProcedureKind::Playbook | ProcedureKind::Talos => true,
        ProcedureKind::Make | ProcedureKind::Task | ProcedureKind::Just
            if has(&["include", "import", "mod ", "mod? ", "MAKE"]) =>
        {
            true
        }
        _ => {
            has(&OPEN_CALLS)
                || COMMANDS
                    .iter()
                    .any(|(programs, verbs)| has(programs) && has(verbs))
        }
    }
}

/// What a file that runs this one must say.
fn name_in_calls((kind, file): &Candidate) -> Option<&str> {
    match kind {
        ProcedureKind::Script => Some(path::file_name(&file.path)),
        ProcedureKind::Make => Some("make"),
        ProcedureKind::Task => Some("task"),
        ProcedureKind::Just => Some("just"),
        _ => None,
    }
}

/// Whether a line of a page looks like a command that may matter.
pub(crate) fn may_run_something(line: &str) -> bool {
    let is_script = |word: &str| {
        word.ends_with(".sh")
            || word.starts_with("./")
            || word.contains("bin/")
            || word.starts_with("scripts/")
    };
    let is_program =
        |word: &str| commands::is_known_program(word) || CALLERS.contains(&word) || is_script(word);
    let is_prefix = |word: &&str| word.contains('=') || PREFIXES.contains(word);
    let mut commands = line
        .split(['|', '(', ';', '&'])
        .flat_map(|part| part.split(" -- "));
    commands.any(|command| {
        command
            .split_whitespace()
            .find(|word| !is_prefix(word))
            .is_some_and(is_program)
    })
}
