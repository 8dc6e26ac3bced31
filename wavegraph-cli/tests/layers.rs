//! Holds the layout of `wavegraph-core/src` that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};

use wavegraph_testkit::Repo;

/// A module imports only from its own layer and from earlier ones. The rules are the last pass of an
/// analysis, and read it, so those two share a layer.
const LAYERS: [&[&str]; 6] = [
    &["config", "edit"],
    &["engines"],
    &["analysis", "check"],
    &["fix", "runbook"],
    &["report"],
    &["platform"],
];

/// The parts of an engine that serve the drivers, and so may import up to this layer.
const ENGINE_DUTIES: [&str; 5] = ["mod.rs", "rules", "fix", "runbook", "split"];
const DUTIES_LAYER: usize = 3;

/// The files that declare the `Engine` trait and list the engines, and so know both sides.
const SEAM: [&str; 3] = ["engines/mod.rs", "engines/engine.rs", "engines/registry.rs"];

/// Each path that may name an engine other than its own, with that engine.
const MAY_NAME: [(&str, &str); 6] = [
    // `split` and the order of states are Terraform's own.
    ("platform/state_order.rs", "terraform"),
    ("platform/split.rs", "terraform"),
    // tofu-controller is built on Flux's sources and `dependsOn`, and runs Terraform's states.
    ("engines/tofu_controller/", "flux"),
    ("engines/tofu_controller/runbook/", "terraform"),
    ("engines/flux/fix/", "tofu_controller"),
    // helmfile looks for the HelmReleases that adopt its own.
    ("engines/helmfile/", "flux"),
];

/// The kinds of phase that mean the same under every engine.
const NEUTRAL_KINDS: [&str; 2] = ["HelmRelease", "Manual"];

/// The code of each file, by path, without tests and comments.
struct Tree(BTreeMap<String, String>);

impl Tree {
    fn of_core() -> Tree {
        let mut files = BTreeMap::new();
        for (path, bytes) in Repo::copy_of("wavegraph-core/src").snapshot() {
            let is_test = ["/tests", "/rehearsal/", "/published.rs", "/real_flux.rs"];
            if path.ends_with(".rs")
                && path.contains('/')
                && !is_test.iter().any(|it| path.contains(it))
            {
                let text = String::from_utf8(bytes).unwrap();
                let lines = text.lines().take_while(|line| *line != "mod tests {");
                let code: Vec<_> = lines
                    .filter(|line| !line.trim_start().starts_with("//"))
                    .collect();
                files.insert(path, code.join("\n"));
            }
        }
        Tree(files)
    }

    /// The directories whose `mod.rs` implements the trait.
    fn engines(&self) -> Vec<&str> {
        let implementations = self
            .0
            .iter()
            .filter(|(_, code)| code.contains("impl Engine for"));
        implementations
            .filter_map(|(path, _)| path.strip_prefix("engines/")?.strip_suffix("/mod.rs"))
            .collect()
    }

    fn rule_ids(&self) -> Vec<&str> {
        let rules = self
            .0
            .values()
            .filter(|code| code.contains(": Rule = Rule {"));
        rules
            .filter_map(|code| code.split_once("id: \"")?.1.split('"').next())
            .collect()
    }

    fn breaches(&self) -> Vec<String> {
        let (engines, rule_ids) = (self.engines(), self.rule_ids());
        let mut breaches = Vec::new();
        for (path, code) in &self.0 {
            let mut found = upward_imports(path, code, &engines);
            found.extend(named_engines(path, code, &engines));
            found.extend(engine_kinds(path, code));
            for id in &rule_ids {
                if code
                    .replace(&format!("id: \"{id}\""), "")
                    .contains(&format!("\"{id}\""))
                {
                    found.insert(format!("spells out the rule {id}"));
                }
            }
            breaches.extend(found.into_iter().map(|breach| format!("{path} {breach}")));
        }
        breaches
    }
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The names that follow each `prefix`: one, or all those in braces.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{').and_then(|list| list.split_once('}')) {
            Some((list, _)) => names.extend(list.split(',').filter_map(|item| words(item).next())),
            None => names.extend(words(rest).next()),
        }
    }
    names
}

fn upward_imports(path: &str, code: &str, engines: &[&str]) -> BTreeSet<String> {
    let parts: Vec<_> = path.split('/').collect();
    let Some(mut highest) = layer_of(parts[0]) else {
        return BTreeSet::from(["is in no layer".to_owned()]);
    };
    let is_duty = matches!(parts[..], ["engines", engine, part, ..]
        if engines.contains(&engine) && ENGINE_DUTIES.iter().any(|duty| part.starts_with(duty)));
    if is_duty || SEAM.contains(&path) {
        highest = DUTIES_LAYER;
    }
    let imports = names_after(code, "crate::").into_iter();
    imports
        .filter(|module| layer_of(module).is_some_and(|layer| layer > highest))
        .map(|module| format!("imports {module}"))
        .collect()
}

fn named_engines(path: &str, code: &str, engines: &[&str]) -> BTreeSet<String> {
    let mut names = names_after(code, "engines::");
    // Elsewhere `super` is a directory whose own modules may have an engine's name.
    if path.starts_with("engines/")
        && (path.matches('/').count() == 1
            || path.matches('/').count() == 2 && path.ends_with("/mod.rs"))
    {
        names.extend(names_after(code, "super::"));
    }
    let is_allowed = |engine: &str| {
        SEAM.contains(&path)
            || path.starts_with(&format!("engines/{engine}/"))
            || MAY_NAME
                .iter()
                .any(|&(place, named)| named == engine && path.starts_with(place))
    };
    names
        .into_iter()
        .filter(|name| engines.contains(name) && !is_allowed(name))
        .map(|name| format!("names {name}"))
        .collect()
}

/// A driver that tests for a kind of phase would pass over the next engine's.
fn engine_kinds(path: &str, code: &str) -> BTreeSet<String> {
    let kinds = names_after(code, "PhaseKind::").into_iter();
    kinds
        .filter(|kind| !path.starts_with("engines/") && !NEUTRAL_KINDS.contains(kind))
        .map(|kind| format!("tests for {kind}"))
        .collect()
}

#[test]
fn the_core_keeps_its_layout() {
    let tree = Tree::of_core();
    assert!(tree.engines().contains(&"flux") && tree.rule_ids().contains(&"crd-order"));
    assert_eq!(tree.breaches(), [""; 0]);
}

#[test]
fn each_sort_of_breach_is_found() {
    let mut tree = Tree::of_core();
    for (path, code, breach) in [
        (
            "fix/new.rs",
            "use crate::engines::flux::Unit;",
            "names flux",
        ),
        (
            "runbook/new.rs",
            "use crate::engines::{Placed, argocd};",
            "names argocd",
        ),
        (
            "engines/new.rs",
            "use super::helmfile::Helmfile;",
            "names helmfile",
        ),
        (
            "engines/argocd/new.rs",
            "crate::engines::flux::is_kept(it)",
            "names flux",
        ),
        (
            "engines/flux/new.rs",
            "use crate::analysis::Analysis;",
            "imports analysis",
        ),
        (
            "engines/flux/fix/new.rs",
            "use crate::report::Picture;",
            "imports report",
        ),
        ("check/new.rs", "use crate::{Error, fix};", "imports fix"),
        (
            "report/new.rs",
            "kind == PhaseKind::Application",
            "tests for Application",
        ),
        (
            "runbook/new.rs",
            "fault.rule == \"own-backend\"",
            "spells out the rule own-backend",
        ),
        ("other/mod.rs", "", "is in no layer"),
    ] {
        tree.0.insert(path.into(), code.into());
        assert_eq!(tree.breaches(), [format!("{path} {breach}")]);
        tree.0.remove(path);
    }
}

#[test]
fn no_duty_of_an_engine_has_a_default() {
    let tree = Tree::of_core();
    let mut count = 0;
    for path in ["engines/engine.rs", "runbook/duties.rs"] {
        for rest in tree.0[path].split("pub(crate) trait ").skip(1) {
            let (declaration, _) = rest.split_once("\n}").unwrap();
            assert_eq!(declaration.matches('{').count(), 1, "{declaration}");
            count += 1;
        }
    }
    assert_eq!(count, 7);
}
