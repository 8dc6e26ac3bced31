//! The pages and schemas in `docs/` that are generated from the code, and the test that keeps them so.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use wavegraph_graph::{Chain, Impact, Plan, Reasons};

use super::json;
use super::picture::Picture;
use crate::Split;
use crate::check::{Rule, rules};
use crate::config::Config;
use crate::engines::Engines;
use crate::runbook::Runbook;

const UPDATE: &str = "WAVEGRAPH_UPDATE_DOCS";

type Files = BTreeMap<String, String>;

fn schema<T: JsonSchema>(settings: SchemaSettings, title: &str) -> String {
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), title.into());
    wavegraph_graph::text::pretty_json(&schema)
}

fn report<T: JsonSchema>(command: &str) -> String {
    schema::<T>(
        SchemaSettings::draft2020_12().for_serialize(),
        &format!("wavegraph {command} --format json"),
    )
}

fn schemas() -> Files {
    let schemas = [
        (
            "config",
            schema::<Config>(SchemaSettings::draft2020_12(), crate::config::FILE_NAME),
        ),
        ("check", report::<json::Report>("check")),
        ("plan", report::<Plan>("plan")),
        ("runbook", report::<Runbook>("runbook")),
        ("split", report::<Split>("split")),
        ("graph", report::<Picture>("graph")),
        ("why", report::<Reasons>("why PHASE")),
        ("chain", report::<Chain>("why PHASE OTHER")),
        ("impact", report::<Impact>("impact")),
    ];
    schemas
        .into_iter()
        .map(|(name, text)| (format!("{name}.schema.json"), text))
        .collect()
}

fn notice(source: &str) -> String {
    format!("<!-- Generated from wavegraph-core/src/{source}; edit the text there. -->")
}

/// The directory that holds a rule's file.
fn directory_of(rule: &Rule) -> String {
    for about in Engines::new().iter().map(|engine| engine.about()) {
        if about.rules.iter().any(|own| own.id == rule.id) {
            return format!("engines/{}/rules", about.name);
        }
    }
    "check/rules".into()
}

fn rule_pages() -> Files {
    let page = |rule: &Rule| {
        let text = format!(
            "{}\n# {}\n\n{}.\n\n{}\n",
            notice(&directory_of(rule)),
            rule.id,
            rule.summary,
            rule.explanation.trim_end()
        );
        (format!("{}.md", rule.id), text)
    };
    let row = |rule: &Rule| format!("| [{0}]({0}.md) | {1} |\n", rule.id, rule.summary);
    let index = format!(
        "{}\n# Rules\n\n`wavegraph explain RULE` prints the same pages. \
         [CI](../ci.md) shows how to deny or suppress a rule.\n\n| Rule | Finds |\n|---|---|\n{}",
        notice("check/rules and engines/*/rules"),
        Rule::ALL.iter().map(row).collect::<String>(),
    );
    Rule::ALL
        .iter()
        .map(page)
        .chain([("README.md".to_owned(), index)])
        .collect()
}

/// `directory` must hold exactly `wanted`.
fn assert_current(directory: &str, wanted: &Files) {
    let place = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../docs")
        .join(directory);
    if env::var_os(UPDATE).is_some() {
        // The directory may not exist yet.
        let _ = fs::remove_dir_all(&place);
        fs::create_dir_all(&place).unwrap();
        wanted
            .iter()
            .for_each(|(name, text)| fs::write(place.join(name), text).unwrap());
    }
    let read = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap().replace('\r', "");
        (entry.file_name().into_string().unwrap(), text)
    };
    let found: Files = fs::read_dir(&place)
        .into_iter()
        .flatten()
        .flatten()
        .map(read)
        .collect();
    let stale = wanted
        .keys()
        .chain(found.keys())
        .find(|&name| wanted.get(name) != found.get(name));
    assert_eq!(
        stale, None,
        "docs/{directory} is stale; run `{UPDATE}=1 cargo test --lib published`"
    );
}

#[test]
fn the_schemas_are_current() {
    assert_current("schemas", &schemas());
}

#[test]
fn the_rule_pages_are_current() {
    assert_current("rules", &rule_pages());
}

#[test]
fn the_published_rules_are_those_that_run() {
    let mut running = rules::SHARED.to_vec();
    for about in Engines::new().iter().map(|engine| engine.about()) {
        // The toy engine exists only in tests.
        if about.name != "toy" {
            running.extend(about.rules);
        }
    }
    let sorted_ids = |rules: &[Rule]| {
        let mut ids: Vec<_> = rules.iter().map(|rule| rule.id).collect();
        ids.sort_unstable();
        // An engine may have a share in a rule of the others.
        ids.dedup();
        ids
    };
    assert_eq!(sorted_ids(Rule::ALL), sorted_ids(&running));
}
