//! Sync windows that never let a sync start. It follows `Matches` and `CanSync` in
//! `pkg/apis/application/v1alpha1/types.go`. A window that opens at some time is no fault.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use wavegraph_source::Span;

use super::globs::{Globs, Syntax, all, any};
use crate::engines::argocd::Application;
use crate::engines::argocd::model::{AppProjectSpec, SyncWindow};
use crate::engines::argocd::source::is_placeholder;
use crate::engines::retries;

const MINUTES_IN_A_DAY: usize = 24 * 60;
const MINUTES_IN_A_WEEK: usize = 7 * MINUTES_IN_A_DAY;

const DAYS: [&str; 7] = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// What Go's `time.ParseDuration` accepts. It knows no days.
static DURATION: LazyLock<Result<Regex, regex::Error>> =
    LazyLock::new(|| Regex::new(r"^[-+]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$"));

#[derive(Clone, Copy)]
pub(super) enum Closure {
    /// Argo CD cannot read a window, and then syncs nothing that it is for.
    Invalid(Span),
    Always(Span),
    /// Always, except to a person.
    ToAutomation(Span),
}

/// The windows of one project.
pub(super) struct Windows<'a> {
    all: Vec<SyncWindow<'a>>,
    /// By the indices of the windows that an Application is in.
    known: FxHashMap<Vec<usize>, Option<Closure>>,
}

impl<'a> Windows<'a> {
    pub(super) fn of(specs: &[AppProjectSpec<'a>]) -> Windows<'a> {
        Windows {
            all: specs
                .iter()
                .flat_map(|spec| spec.sync_windows().iter())
                .collect(),
            known: FxHashMap::default(),
        }
    }

    pub(super) fn closure(
        &mut self,
        globs: &mut Globs,
        application: &Application,
    ) -> Option<Closure> {
        let mut matching: Vec<usize> = (0..self.all.len()).collect();
        matching.retain(|&index| is_for(globs, self.all[index], application) == Some(true));
        *self.known.entry(matching).or_insert_with_key(|matching| {
            closure_by(matching.iter().map(|&index| self.all[index]).collect())
        })
    }
}

fn is_for(globs: &mut Globs, window: SyncWindow<'_>, application: &Application) -> Option<bool> {
    let destination = application.spec().destination();
    let clusters = [destination.name(), destination.server()];
    let lists = [
        (window.applications(), vec![application.object.name()]),
        (
            window.clusters(),
            clusters
                .into_iter()
                .filter(|name| !name.is_empty())
                .collect(),
        ),
        (window.namespaces(), vec![destination.namespace().str()]),
    ];
    let mut answers = Vec::new();
    for (patterns, texts) in lists
        .iter()
        .filter(|(patterns, _)| !patterns.items().is_empty())
    {
        let pairs = patterns
            .strings()
            .flat_map(|pattern| texts.iter().map(move |text| (pattern, text)));
        answers.push(any(
            pairs.map(|(pattern, text)| globs.matches(Syntax::Name, pattern, text))
        ));
    }
    if window.and_operator() && !answers.is_empty() {
        all(answers)
    } else {
        any(answers)
    }
}

fn closure_by(mut windows: Vec<SyncWindow<'_>>) -> Option<Closure> {
    windows.retain(|window| {
        !is_placeholder(window.schedule().str()) && !is_placeholder(window.duration())
    });
    if let Some(invalid) = windows.iter().find(|&&window| !is_valid(window)) {
        return Some(Closure::Invalid(
            invalid.schedule().span.or(invalid.node.span),
        ));
    }
    windows.retain(|window| window.kind() == "deny");
    let to_automation = covering_the_week(&windows)?;
    windows.retain(|window| !window.manual_sync());
    Some(covering_the_week(&windows).map_or(Closure::ToAutomation(to_automation), Closure::Always))
}

fn is_valid(window: SyncWindow<'_>) -> bool {
    let is_duration = DURATION
        .as_ref()
        .is_ok_and(|syntax| syntax.is_match(window.duration()));
    is_duration && Schedule::parse(window.schedule().str()).is_some()
}

/// The schedule of the window with which those of one time zone leave no minute free.
fn covering_the_week(windows: &[SyncWindow<'_>]) -> Option<Span> {
    let mut by_zone: FxHashMap<&str, Vec<bool>> = FxHashMap::default();
    for window in windows {
        let schedule = Schedule::parse(window.schedule().str());
        let (Some(schedule), Some(duration)) = (schedule, retries::duration(window.duration()))
        else {
            continue;
        };
        let covered = by_zone
            .entry(window.time_zone())
            .or_insert_with(|| vec![false; MINUTES_IN_A_WEEK]);
        let mut minutes_left = 0;
        // The second week takes in what began in the first.
        for minute in (0..MINUTES_IN_A_WEEK).chain(0..MINUTES_IN_A_WEEK) {
            if schedule.starts_every_week_at(minute) {
                minutes_left = duration.as_secs() / 60;
            }
            covered[minute] |= minutes_left > 0;
            minutes_left = minutes_left.saturating_sub(1);
        }
        if covered.iter().all(|&is_covered| is_covered) {
            return Some(window.schedule().span);
        }
    }
    None
}

/// A cron schedule as robfig/cron reads it. Each field is a set of bits.
struct Schedule {
    minutes: u64,
    hours: u64,
    weekdays: u64,
    is_every_week: bool,
}

impl Schedule {
    fn parse(text: &str) -> Option<Schedule> {
        let is_zone = |field: &&str| field.starts_with("TZ=") || field.starts_with("CRON_TZ=");
        let fields: Vec<_> = text.split_whitespace().skip_while(is_zone).collect();
        let &[minutes, hours, days, months, weekdays] = fields.as_slice() else {
            return None;
        };
        let days = field(days, 1..=31, &[])?;
        let months = field(months, 1..=12, &MONTHS)?;
        Some(Schedule {
            minutes: field(minutes, 0..=59, &[])?,
            hours: field(hours, 0..=23, &[])?,
            weekdays: field(weekdays, 0..=6, &DAYS)?,
            is_every_week: days.count_ones() == 31 && months.count_ones() == 12,
        })
    }

    fn starts_every_week_at(&self, minute: usize) -> bool {
        let has = |set: u64, member: usize| (set >> member) & 1 == 1;
        self.is_every_week
            && has(self.minutes, minute % 60)
            && has(self.hours, minute / 60 % 24)
            && has(self.weekdays, minute / MINUTES_IN_A_DAY)
    }
}

/// `names` stand for the numbers from the lowest on.
fn field(text: &str, bounds: RangeInclusive<usize>, names: &[&str]) -> Option<u64> {
    let number = |text: &str| {
        let named = names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(text));
        let number = named
            .map(|index| index + bounds.start())
            .or_else(|| text.parse().ok());
        number.filter(|number| bounds.contains(number))
    };
    let mut set = 0;
    for part in text.split(',').filter(|part| !part.is_empty()) {
        let (range, step) = match part.split_once('/') {
            Some((range, step)) => (
                range,
                Some(step.parse::<usize>().ok().filter(|&step| step > 0)?),
            ),
            None => (part, None),
        };
        let (first, last) = match range.split_once('-') {
            _ if range.starts_with(['*', '?']) => (*bounds.start(), *bounds.end()),
            Some((first, last)) => (number(first)?, number(last)?),
            None if step.is_some() => (number(range)?, *bounds.end()),
            None => (number(range)?, number(range)?),
        };
        if first > last {
            return None;
        }
        for member in (first..=last).step_by(step.unwrap_or(1)) {
            set |= 1 << member;
        }
    }
    Some(set)
}
