//! An assertion is worth only as much as its power to fail.

use serde_json::{Value, json};

use crate::{Output, Report};

fn parse(document: Value) -> Report {
    Report::new(&Output {
        status: 0,
        stdout: document.to_string(),
        stderr: String::new(),
    })
}

fn report(findings: Value, blind_spots: Value) -> Report {
    parse(json!({
        "phases": [{"id": "1", "name": "shop"}, {"id": "2", "name": "live/network"}],
        "findings": findings,
        "blind_spots": blind_spots,
    }))
}

fn with_a_race() -> Report {
    let race =
        json!({"rule": "crd-order", "outcome": "race", "phase": "1", "need": "toys.io/Widget"});
    report(json!([race]), json!([]))
}

fn with_shop_unread() -> Report {
    report(json!([]), json!([{"phase": "1", "reason": "remote"}]))
}

#[test]
fn rules_outcomes_phases_and_needs_are_words_of_a_query() {
    with_a_race()
        .has("race crd-order shop toys.io/Widget")
        .lacks("blocked")
        .lacks("own-backend")
        .lacks("live/network")
        .lacks("toys.io/Gadget")
        .lacks("Secret/shop/key")
        .lacks("s3://states/network");
}

#[test]
#[should_panic(expected = "\"crd-ordre\" is no rule")]
fn a_misspelt_rule_fails() {
    with_a_race().lacks("crd-ordre");
}

#[test]
#[should_panic(expected = "\"shpo\" is no rule")]
fn a_misspelt_phase_fails() {
    with_a_race().find("blocked shpo");
}

#[test]
#[should_panic(expected = "\"live/netwrok\" is no rule")]
fn a_misspelt_directory_does_not_pass_for_a_need() {
    with_a_race().lacks("live/netwrok");
}

#[test]
#[should_panic(expected = "the query is empty")]
fn an_empty_query_fails() {
    with_a_race().has("");
}

#[test]
#[should_panic(expected = "a finding matches \"race\"")]
fn a_race_is_not_clean() {
    with_a_race().clean();
}

#[test]
#[should_panic(expected = "expected blind spots in [], not in [\"shop\"]")]
fn an_unread_phase_is_not_clean() {
    with_shop_unread().clean();
}

#[test]
#[should_panic(expected = "expected blind spots in [], not in [\"shop\"]")]
fn an_unread_phase_is_not_free_of_faults() {
    with_shop_unread().faults();
}

#[test]
#[should_panic(expected = "expected blind spots in [], not in [\"shop\"]")]
fn an_unread_phase_lacks_nothing() {
    with_shop_unread().lacks("crd-order");
}

#[test]
#[should_panic(expected = "no phase was read")]
fn a_report_without_phases_is_not_clean() {
    parse(json!({"phases": [], "findings": []})).clean();
}

#[test]
fn a_named_blind_spot_is_accepted() {
    let report = with_shop_unread().blind_in(&["shop"]);
    assert!(report.clean().faults().is_empty());
}

#[test]
#[should_panic(expected = "expected blind spots in [\"shop\"], not in []")]
fn a_named_blind_spot_must_be_there() {
    with_a_race().blind_in(&["shop"]);
}
