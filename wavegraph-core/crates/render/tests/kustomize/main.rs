//! wavegraph's Kustomize beside the real `kustomize build`.

mod ksops;
mod limits;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use wavegraph_render::standalone::kustomize::{Built, build_in_memory, build_on_disk};
use wavegraph_testkit::{Repo, Tool, private_network, tool};

/// The cases in a file: each starts with a line `== name`, and is built at its top.
fn cases(text: &str) -> impl Iterator<Item = (&str, Repo)> {
    text.split("== ")
        .skip(1)
        .filter_map(|case| case.split_once('\n'))
        .map(|(name, files)| (name, Repo::txtar(files)))
}

fn ours(repository: &Path, directory: &str) -> Built {
    build_on_disk(repository, &[directory])
        .expect("a directory")
        .remove(0)
}

fn theirs(repo: &Repo, kustomize: &Tool, directory: &Path) -> Result<Vec<Value>, String> {
    theirs_with(repo, kustomize, directory, &["--enable-helm"])
}

fn theirs_with(
    repo: &Repo,
    kustomize: &Tool,
    directory: &Path,
    flags: &[&str],
) -> Result<Vec<Value>, String> {
    let output = repo
        .command(kustomize)
        .args(["build", "--load-restrictor=LoadRestrictionsNone"])
        .args(flags)
        .arg(directory)
        .output()
        .expect("kustomize runs");
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let documents = serde_yaml::Deserializer::from_slice(&output.stdout).map(Value::deserialize);
    documents
        .filter(|it| !matches!(it, Ok(Value::Null)))
        .collect::<Result<_, _>>()
        .map_err(|it| it.to_string())
}

/// Every scalar by its object and path. Nulls and empty mappings count as absent.
fn flattened(objects: &[Value]) -> BTreeMap<String, String> {
    fn flatten(path: String, value: &Value, into: &mut BTreeMap<String, String>) {
        match value {
            Value::Null => {}
            // Kustomize doubles some line breaks when it writes a folded scalar.
            Value::String(text) => drop(into.insert(
                path,
                format!("{:?}", text.replace("\n\n", "\n").replace("\n\n", "\n")),
            )),
            Value::Object(pairs) => pairs
                .iter()
                .for_each(|(key, it)| flatten(format!("{path}.{key}"), it, into)),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(at, it)| flatten(format!("{path}.{at}"), it, into)),
            _ => drop(
                into.insert(
                    path,
                    value
                        .as_f64()
                        .map_or_else(|| value.to_string(), |it| it.to_string()),
                ),
            ),
        }
    }
    let mut scalars = BTreeMap::new();
    for object in objects {
        let metadata = &object["metadata"];
        let id = format!(
            "{} {} {}/{}",
            object["apiVersion"], object["kind"], metadata["namespace"], metadata["name"]
        );
        flatten(id, object, &mut scalars);
    }
    scalars
}

fn difference(built: &Built, real: &[Value]) -> Option<String> {
    if let Some(problem) = built.refused.iter().chain(&built.unread).next() {
        return Some(format!("only wavegraph objects: {problem}"));
    }
    let (ours, real) = (flattened(&built.objects), flattened(real));
    let path = real
        .keys()
        .chain(ours.keys())
        .find(|path| ours.get(*path) != real.get(*path))?;
    Some(format!(
        "{path}: wavegraph has {:?}, kustomize {:?}",
        ours.get(path),
        real.get(path)
    ))
}

#[test]
fn builds_match_kustomize() {
    let Some(kustomize) = tool("kustomize") else {
        return;
    };
    let mut failures = Vec::new();
    for (name, repo) in cases(include_str!("same.txt")) {
        let real = theirs(&repo, &kustomize, repo.path());
        let failure = real.map_or_else(Some, |real| difference(&ours(repo.path(), ""), &real));
        failures.extend(failure.map(|failure| format!("{name}: {failure}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Each case's name is the start of the one refusal that it must get.
#[test]
fn refusals_match_kustomize_and_name_their_line() {
    let Some(kustomize) = tool("kustomize") else {
        return;
    };
    for (expected, repo) in cases(include_str!("refused.txt")) {
        repo.write(
            "a.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {k: v}\n",
        );
        assert!(
            theirs(&repo, &kustomize, repo.path()).is_err(),
            "kustomize accepts {expected}"
        );
        let built = ours(repo.path(), "");
        assert!(
            matches!(&built.refused[..], [only] if only.starts_with(expected)),
            "{expected}: {built:?}"
        );
        assert!(
            built.objects.iter().any(|it| it["metadata"]["name"] == "a"),
            "{expected} hides the rest"
        );
    }
}

#[test]
fn kustomization_files_are_taken_and_refused_as_by_kustomize() {
    let Some(kustomize) = tool("kustomize") else {
        return;
    };
    let mut failures = Vec::new();
    for line in include_str!("files.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let repo = Repo::new([
            (
                "kustomization.yaml",
                line.replace("A;", "resources: [a.yaml];")
                    .replace(';', "\n"),
            ),
            (
                "a.yaml",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}".into(),
            ),
            ("empty.yaml", "# nothing\n".into()),
        ]);
        let (real, built) = (
            theirs(&repo, &kustomize, repo.path()),
            ours(repo.path(), ""),
        );
        if built.refused.len() != usize::from(real.is_err()) || !built.unread.is_empty() {
            failures.push(format!(
                "{line}: {:?} against {:?}",
                built.refused,
                real.err()
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_is_remote_or_a_program_is_unread_and_excuses_absent_targets() {
    let kustomization = "resources: [https://example.org/all.yaml, a.yaml, vendor/x]\n\
        transformers: ['{apiVersion: example.org/v1, kind: Magic, metadata: {name: m}}']\n\
        patches: [{patch: '{apiVersion: v1, kind: Service, metadata: {name: remote}}'}]";
    let files = [
        ("kustomization.yaml", kustomization),
        ("a.yaml", "kind: A\nmetadata: {name: a}"),
        (".gitmodules", "[submodule \"v\"]\n\tpath = vendor\n"),
    ];
    let built = build_in_memory(&files, "");
    assert_eq!(
        (built.objects.len(), built.refused.len(), built.unread.len()),
        (1, 0, 3),
        "{built:?}"
    );
}

fn kustomizations(directory: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            kustomizations(&entry.path(), found);
        } else if entry
            .path()
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("kustomization"))
        {
            found.push(directory.to_owned());
        }
    }
}

/// Compares every kustomization under `$WAVEGRAPH_CHECKOUTS/*` that needs nothing remote.
#[test]
#[ignore = "needs a folder of checkouts"]
fn checkouts_match_kustomize() {
    private_network(|| {
        let Some(kustomize) = tool("kustomize") else {
            return;
        };
        let checkouts =
            std::env::var("WAVEGRAPH_CHECKOUTS").expect("WAVEGRAPH_CHECKOUTS names a folder");
        let (scratch, mut agreed, mut failures) = (Repo::empty(), [0, 0], Vec::new());
        for checkout in fs::read_dir(checkouts)
            .unwrap()
            .flatten()
            .map(|entry| entry.path())
        {
            let mut directories = Vec::new();
            kustomizations(&checkout, &mut directories);
            for directory in directories {
                let built = ours(
                    &checkout,
                    &directory.strip_prefix(&checkout).unwrap().to_string_lossy(),
                );
                if !built.unread.is_empty() || built.needs_remote {
                    continue;
                }
                let real = theirs(&scratch, &kustomize, &directory);
                let failure = match &real {
                    Ok(real) => difference(&built, real),
                    Err(error) => built
                        .refused
                        .is_empty()
                        .then(|| format!("only kustomize objects: {error:?}")),
                };
                agreed[usize::from(real.is_err())] += usize::from(failure.is_none());
                failures
                    .extend(failure.map(|failure| format!("{}: {failure}", directory.display())));
            }
        }
        eprintln!(
            "{} built alike, {} refused by both, {} differ",
            agreed[0],
            agreed[1],
            failures.len()
        );
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    });
}
