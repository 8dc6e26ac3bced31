//! SARIF 2.1.0, for code scanning and editors.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use wavegraph_graph::BlindSpot;
use wavegraph_graph::text::escape::one_line;
use wavegraph_source::Location;

use super::summary::{Entry, Level, Summary};
use crate::check::Rule;

pub(crate) fn render(summary: &Summary) -> String {
    let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
    let results = summary.entries.iter().map(|entry| {
        let occurrence = seen
            .entry(&entry.identity)
            .and_modify(|count| *count += 1)
            .or_insert(1);
        result(summary, entry, *occurrence)
    });
    let notifications: Vec<_> = summary
        .blind_spots
        .iter()
        .map(|spot| notification(summary, spot))
        .collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "wavegraph",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Rule::ALL.iter().map(descriptor).collect::<Vec<_>>(),
            }},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Vec<_>>(),
        }],
    });
    format!("{log:#}\n")
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
    })
}

fn result(summary: &Summary, entry: &Entry, occurrence: usize) -> Value {
    let finding = entry.finding;
    let related = entry.related.iter().enumerate().map(|(index, (location, label))| {
        json!({"id": index + 1, "physicalLocation": place(summary, location), "message": message(&one_line(label))})
    });
    let lines: Vec<_> = entry.lines().map(|line| one_line(&line)).collect();
    let digest = Sha256::digest(&entry.identity);
    json!({
        "ruleId": finding.rule,
        "ruleIndex": Rule::ALL.iter().position(|rule| rule.id == finding.rule),
        "level": match entry.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
        },
        "message": message(&lines.join("\n")),
        "locations": [{"physicalLocation": place(summary, &entry.local)}],
        "relatedLocations": related.collect::<Vec<_>>(),
        // GitHub's code scanning reads the first key alone.
        "partialFingerprints": {
            "primaryLocationLineHash": format!("{digest:.16x}:{occurrence}"),
            "wavegraph/v1": format!("{digest:.32x}:{occurrence}"),
        },
        "properties": {"outcome": finding.outcome, "phase": finding.phase, "need": finding.need},
    })
}

fn notification(summary: &Summary, spot: &BlindSpot) -> Value {
    let text = format!(
        "{} has a blind spot: {}",
        summary.name(&spot.phase),
        spot.reason
    );
    json!({
        "level": "note",
        "message": message(&one_line(&text)),
        "locations": [{"physicalLocation": place(summary, &spot.location)}],
    })
}

/// Even plain messages may hold links, written `[text](target)`, so such brackets are escaped.
fn message(text: &str) -> Value {
    if text.contains("](") {
        return json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")});
    }
    json!({"text": text})
}

fn place(summary: &Summary, location: &Location) -> Value {
    let encoded = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let uri: String = summary.file(location).bytes().map(encoded).collect();
    json!({
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": location.line, "startColumn": location.column},
    })
}
