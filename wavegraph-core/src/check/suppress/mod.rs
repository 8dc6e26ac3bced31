//! Findings that the user has set aside, in the config or in comments.

mod comment;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wavegraph_graph::{Outcome, Resource};
use wavegraph_source::{FileId, SourceFile, Span, path};

use super::rules::removed_provider;
use super::{Fault, Rule};
use crate::Error;
use crate::analysis::Analysis;
use crate::config::{Ignore, RuleLevel};

/// The rule that reports suppressions which do nothing.
pub(crate) const RULE_ID: &str = "unused-suppression";

const YAML: [&str; 4] = ["yaml", "yml", "tpl", "gotmpl"];
const HCL: [&str; 3] = ["tf", "tofu", "hcl"];

/// One rule of one comment.
struct Waiver {
    rule: &'static str,
    written: Span,
    covers: Range<usize>,
    used: bool,
}

#[derive(Default)]
struct Waivers {
    all: Vec<Waiver>,
    by_file: FxHashMap<FileId, Range<usize>>,
    /// One for each comment that is wrong, and so suppresses nothing.
    faults: Vec<Fault>,
}

/// The faults that are not suppressed, and one for each suppression that is wrong or unused.
pub(crate) fn apply(analysis: &Analysis, mut faults: Vec<Fault>) -> Result<Vec<Fault>, Error> {
    check_rule_names(analysis)?;
    let config = analysis.config();
    let mut waivers = Waivers::read(commented_files(analysis, &faults));
    let mut ignores_used = vec![false; config.ignore.len()];
    faults.retain(|fault| {
        let mut suppressed = waivers.cover(analysis, fault);
        for (ignore, used) in config.ignore.iter().zip(&mut ignores_used) {
            if matches(analysis, ignore, fault) {
                (*used, suppressed) = (true, true);
            }
        }
        !suppressed && config.rules.get(fault.rule) != Some(&RuleLevel::Ignore)
    });

    let mut idle = waivers.faults;
    // With only some entry points read, a suppression may serve one of the others.
    if !analysis.config().scope.is_partial {
        let comments = waivers
            .all
            .iter()
            .filter(|waiver| !waiver.used && is_always_run(waiver.rule));
        idle.extend(comments.map(|waiver| unused(waiver.rule, waiver.written)));
        let entries = config
            .ignore
            .iter()
            .zip(config.document.field("ignore").items())
            .zip(ignores_used);
        let entries = entries.filter(|((ignore, _), used)| !used && is_always_run(&ignore.rule));
        idle.extend(
            entries.map(|((ignore, written), _)| unused(&ignore.rule, written.field("rule").span)),
        );
    }
    if config.rules.get(RULE_ID) != Some(&RuleLevel::Ignore) {
        faults.extend(idle);
    }
    Ok(faults)
}

/// A rule that only `--since` runs can seem to find nothing.
fn is_always_run(rule: &str) -> bool {
    rule != removed_provider::RULE.id
}

/// The fault's own line, and the one that declares its phase.
fn places(analysis: &Analysis, fault: &Fault) -> [Span; 2] {
    [fault.span, Span::NONE].map(|span| analysis.local_span(span, fault.phase))
}

/// The files that may hold a suppression. A run over some entry points spares itself reading the rest.
fn commented_files(analysis: &Analysis, faults: &[Fault]) -> Vec<Arc<SourceFile>> {
    let sources = analysis.sources();
    let paths: BTreeSet<String> = if analysis.config().scope.is_partial {
        let spans = faults.iter().flat_map(|fault| places(analysis, fault));
        spans
            .filter_map(|span| Some(sources.file_of(span)?.path.clone()))
            .collect()
    } else {
        sources.all_files().iter().cloned().collect()
    };
    let finder = memchr::memmem::Finder::new(comment::MARKER);
    paths
        .par_iter()
        .filter(|file| {
            YAML.contains(&path::extension(file)) || HCL.contains(&path::extension(file))
        })
        .filter_map(|file| sources.file(file).ok().filter(|found| found.path == *file))
        .filter(|file| finder.find(file.text.as_bytes()).is_some())
        .collect()
}

fn check_rule_names(analysis: &Analysis) -> Result<(), Error> {
    let document = &analysis.config().document;
    let levels = document
        .field("rules")
        .entries()
        .iter()
        .map(|entry| (entry.key.as_str(), entry.value.span));
    let ignored = document
        .field("ignore")
        .items()
        .iter()
        .map(|item| item.field("rule"));
    for (name, span) in levels.chain(ignored.map(|rule| (rule.str(), rule.span))) {
        Rule::named(name).map_err(|error| {
            Error::Config(format!("{}: {error}", analysis.location(span, None)))
        })?;
    }
    Ok(())
}

fn matches(analysis: &Analysis, ignore: &Ignore, fault: &Fault) -> bool {
    let is_phase = |wanted: &String| {
        let phase = fault.phase.map(|phase| analysis.graph().phase(phase));
        phase.is_some_and(|phase| phase.name == *wanted || phase.id == *wanted)
    };
    let is_need = |wanted: &String| {
        fault
            .need
            .as_ref()
            .is_some_and(|need| Resource::from_text(wanted).covers(&Resource::from_text(need)))
    };
    ignore.rule == fault.rule
        && ignore.phase.as_ref().is_none_or(is_phase)
        && ignore.need.as_ref().is_none_or(is_need)
}

fn idle(message: String, span: Span, help: &str) -> Fault {
    Fault {
        rule: RULE_ID,
        ..Fault::new(Outcome::Advice, None, message, span).help(help)
    }
}

fn unused(rule: &str, span: Span) -> Fault {
    idle(
        format!("this suppression of {rule} matches no finding"),
        span,
        "remove it",
    )
}

impl Waivers {
    fn read(files: Vec<Arc<SourceFile>>) -> Waivers {
        let mut waivers = Waivers::default();
        for file in files {
            let first = waivers.all.len();
            for comment in comment::find(&file.text, YAML.contains(&path::extension(&file.path))) {
                waivers.add(Span::new(file.id, comment.written.clone()), &comment);
            }
            waivers.by_file.insert(file.id, first..waivers.all.len());
        }
        waivers
    }

    fn add(&mut self, written: Span, comment: &comment::Comment) {
        let mut refuse = |cause: &str| {
            let help = "write it as `wavegraph: ignore[RULE] REASON`";
            self.faults.push(idle(
                format!("this suppression has no effect: {cause}"),
                written,
                help,
            ));
        };
        if comment.rules.is_empty() {
            return refuse("it names no rule");
        }
        if !comment.has_reason {
            return refuse("it gives no reason");
        }
        for name in &comment.rules {
            match Rule::named(name) {
                Ok(rule) => {
                    self.all.push(Waiver {
                        rule: rule.id,
                        written,
                        covers: comment.covers.clone(),
                        used: false,
                    });
                }
                Err(error) => refuse(&error.to_string()),
            }
        }
    }

    /// Whether a comment covers one of the fault's `places`.
    fn cover(&mut self, analysis: &Analysis, fault: &Fault) -> bool {
        let mut covered = false;
        for span in places(analysis, fault) {
            for waiver in &mut self.all[self.by_file.get(&span.file).cloned().unwrap_or_default()] {
                if waiver.rule == fault.rule && waiver.covers.contains(&span.range().start) {
                    (waiver.used, covered) = (true, true);
                }
            }
        }
        covered
    }
}
