//! The drivers serve an engine that they have never heard of.

use crate::{Loader, Order, Outcome, Platform, Rule, Runbook};

const JOBS: &str = "\
shop needs Namespace/shop
shop after database
database makes Secret/shop/password
spaces makes Namespace/shop
database after spaces
";

fn load(jobs: &str) -> Platform {
    Loader::from_files([("jobs.toy", jobs)]).load().unwrap()
}

/// The rule, outcome and line of each finding.
fn findings(platform: &Platform) -> Vec<(&str, Outcome, String)> {
    let findings = platform.findings().iter();
    findings
        .map(|it| (it.rule.as_str(), it.outcome, it.location.to_string()))
        .collect()
}

fn commands(runbook: &Runbook) -> Vec<&str> {
    let instructions = runbook.steps.iter().flat_map(|step| &step.instructions);
    instructions
        .flat_map(|it| &it.commands)
        .map(String::as_str)
        .collect()
}

#[test]
fn it_gets_findings_from_the_graph_and_from_its_own_rule() {
    let idle = ("idle-job", Outcome::Advice, "jobs.toy:1".to_owned());
    assert_eq!(findings(&load(JOBS)), std::slice::from_ref(&idle));

    for (order, outcome) in [("", Outcome::Race), ("spaces after shop", Outcome::Blocked)] {
        let platform = load(&JOBS.replace("database after spaces", order));
        let late = ("namespace-order", outcome, "jobs.toy:1".to_owned());
        assert_eq!(findings(&platform), [late, idle.clone()]);
    }
}

#[test]
fn it_gets_a_plan() {
    assert_eq!(
        load(JOBS).plan().critical_path,
        ["Manual/spaces", "Manual/database", "Manual/shop"]
    );
}

#[test]
fn it_gets_a_picture() {
    let svg = load(JOBS).picture(Order::Planned, None).unwrap().to_svg();
    for job in ["spaces", "database", "shop"] {
        assert!(svg.contains(&format!(">{job}<")), "{job} is not in {svg}");
    }
}

#[test]
fn it_gets_runbooks_with_its_own_commands() {
    let platform = load(JOBS);
    let recovery = platform.runbook();
    assert_eq!(
        commands(&recovery),
        ["toy run spaces", "toy run database", "toy run shop"]
    );
    assert_eq!(recovery.prerequisites[0].text, "`toy` installed");
    assert_eq!(
        commands(&platform.teardown_runbook()),
        ["toy undo shop", "toy undo database", "toy undo spaces"]
    );
}

#[test]
fn it_gets_blind_spots_and_a_drafted_root() {
    let platform = load("shop dances");
    assert_eq!(platform.blind_spots()[0].reason, "this is no statement");
    assert!(platform.draft_config().contains("- path: jobs.toy"));
}

#[test]
fn its_rule_is_not_published() {
    assert!(Rule::named("idle-job").is_err());
}
