//! wavegraph's Kustomize beside the real `kustomize build`.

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
    let arguments = [
        "build",
        "--enable-helm",
        "--load-restrictor=LoadRestrictionsNone",
    ];
    let output = repo
        .command(kustomize)
        .args(arguments)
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

#[track_caller]
fn stops_at(limit: &str, files: impl Iterator<Item = (String, String)>) {
    let files: Vec<_> = files.collect();
    let files: Vec<_> = files
        .iter()
        .map(|(path, text)| (path.as_str(), text.as_str()))
        .collect();
    let unread = build_in_memory(&files, "0").unread;
    assert!(
        unread
            .iter()
            .any(|problem| problem.contains(limit) && problem.ends_with("the limit")),
        "{unread:?}"
    );
}

#[test]
fn builds_that_would_not_end_stop_at_a_limit() {
    let chain = |length: usize, text: fn(usize) -> String| {
        (0..length).map(move |at| (format!("{at}/kustomization.yaml"), text(at + 1)))
    };
    stops_at(
        "64 deep",
        chain(70, |next| format!("resources: [../{next}]")),
    );
    stops_at(
        "20000 kustomizations",
        chain(40, |next| format!("resources: [../{next}, ../{next}]")),
    );
    let many = (0..600)
        .map(|at| format!("{{kind: A, metadata: {{name: a{at}}}}}\n---\n"))
        .collect::<String>();
    let repeated = chain(1, |_| format!("resources: [{}]", "a.yaml,".repeat(500)));
    stops_at(
        "250000 objects",
        repeated.chain([("0/a.yaml".into(), many)]),
    );
    let copies = (0..60)
        .map(|at| format!("- {{op: copy, from: /spec, path: /spec/{at}}}\n"))
        .collect();
    let object = "{kind: A, metadata: {name: a}, spec: {}}".to_owned();
    let patched = |operations: String| {
        chain(1, |_| {
            "resources: [a.yaml]\npatches: [{target: {kind: A}, path: p.yaml}]".to_owned()
        })
        .chain([
            ("0/a.yaml".into(), object.clone()),
            ("0/p.yaml".into(), operations),
        ])
    };
    stops_at("5000000 values", patched(copies));
    stops_at(
        "255 levels",
        patched("- {op: copy, from: /spec, path: /spec/inner}\n".repeat(300)),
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
