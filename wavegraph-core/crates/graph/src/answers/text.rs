//! The answers of `why` and `impact` for people. What is alike is told once.

use std::fmt::{self, Formatter};

use indexmap::IndexMap;

use super::{Chain, Impact, Reasons, ResourceUse, Supply};
use crate::text::{Names, counted, listed, place, plain, wrapped};
use crate::{Assumption, Outcome, Wait};

/// Up to this many alike get a line each.
const FEW: usize = 3;

impl fmt::Display for Reasons {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.resource {
            Some(supply) => write_supply(out, &self.names, supply)?,
            None => self.write_waits(out)?,
        }
        let held_behind = self.held_behind.iter().map(|id| said(&self.names, id));
        write_section(
            out,
            "The engine also holds it until these are ready",
            wrapped("  ", held_behind),
        )?;
        if self.resource.is_none() {
            let needs = self.prerequisites.iter().map(|need| plain(need));
            write_section(
                out,
                "It needs from outside the repository",
                wrapped("  ", needs),
            )?;
        }
        let assumptions = assumption_lines(&self.assumptions);
        write_section(out, "Not reported, because of what is assumed", assumptions)?;
        let title = match self.resource {
            Some(_) => "What was not read may provide or need it too",
            None => "It may wait for more, since not all of it was read",
        };
        write_section(
            out,
            title,
            indented(self.blind_spots.iter().map(|why| plain(why))),
        )
    }
}

impl Reasons {
    fn write_waits(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = self.names.get(&self.phase);
        if self.waits.is_empty() {
            return writeln!(out, "{name} needs no other phase.");
        }
        writeln!(out, "{name} waits for:")?;
        for waits in self.waits.chunk_by(|a, b| a.to == b.to) {
            writeln!(out, "  {}", said(&self.names, &waits[0].to))?;
            let needs = Vec::from_iter(waits.iter().filter(|wait| wait.need.is_some()));
            for wait in waits
                .iter()
                .filter(|it| it.need.is_none() || needs.len() <= FEW)
            {
                writeln!(
                    out,
                    "    it {}{}",
                    plain(&wait.reason),
                    place(wait.location.as_ref())
                )?;
            }
            if needs.len() > FEW {
                let all = plain(&listed(needs.iter().flat_map(|wait| &wait.need)));
                writeln!(
                    out,
                    "    it needs {all}{}",
                    place(needs[0].location.as_ref())
                )?;
            }
        }
        Ok(())
    }
}

fn write_supply(out: &mut Formatter<'_>, names: &Names, supply: &Supply) -> fmt::Result {
    let name = plain(&supply.name);
    if supply.providers.is_empty() {
        writeln!(out, "No phase provides {name}.")?;
    } else {
        let providers = Vec::from_iter(&supply.providers);
        writeln!(
            out,
            "{name} is provided by:\n{}",
            use_lines(names, &providers)
        )?;
    }
    if supply.users.is_empty() {
        return writeln!(out, "\nNo phase needs it.");
    }
    let mut by_outcome: IndexMap<Option<Outcome>, Vec<&ResourceUse>> = IndexMap::new();
    for user in &supply.users {
        by_outcome.entry(user.outcome).or_default().push(user);
    }
    by_outcome.sort_by_key(|outcome, _| (outcome.is_none(), *outcome));
    for (outcome, users) in by_outcome {
        let title = match outcome {
            Some(Outcome::Blocked) => "These need it, and never get it",
            Some(Outcome::Race) => "These need it, and may give up before it is there",
            Some(Outcome::Silent) => "These go on without it if it comes late",
            Some(_) => "These need it, and retry until it is there",
            None if supply.providers.is_empty() => "These need it from outside the repository",
            None => "These need it, and get it in time",
        };
        write_section(out, title, use_lines(names, &users))?;
    }
    Ok(())
}

/// The first few with their lines, and then the names of the rest.
fn use_lines(names: &Names, uses: &[&ResourceUse]) -> String {
    let (first, rest) = uses.split_at(uses.len().min(FEW));
    let line = |it: &&ResourceUse| names.get(&it.phase) + &place(it.location.as_ref());
    let rest = wrapped("  ", rest.iter().map(|it| names.get(&it.phase)));
    format!("{}\n{rest}", indented(first.iter().map(line)))
        .trim_end()
        .to_owned()
}

fn assumption_lines(assumptions: &[Assumption]) -> String {
    let mut by_reason: IndexMap<&str, Vec<&Assumption>> = IndexMap::new();
    for assumption in assumptions {
        by_reason
            .entry(&assumption.reason)
            .or_default()
            .push(assumption);
    }
    let line = |(reason, alike): (&str, Vec<&Assumption>)| {
        let text = match listed(alike.iter().flat_map(|it| &it.need)) {
            needs if needs.is_empty() => reason.to_owned(),
            needs => format!("{needs}: {reason}"),
        };
        plain(&text) + &place(alike[0].location.as_ref())
    };
    indented(by_reason.into_iter().map(line))
}

fn indented(lines: impl Iterator<Item = String>) -> String {
    Vec::from_iter(lines.map(|line| format!("  {line}"))).join("\n")
}

/// Nothing if `lines` are blank.
fn write_section(out: &mut Formatter<'_>, title: &str, lines: String) -> fmt::Result {
    if lines.trim().is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{title}:\n{lines}")
}

impl fmt::Display for Chain {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (phase, other) = (self.names.get(&self.phase), self.names.get(&self.other));
        match self.waits.first() {
            None => writeln!(out, "Neither of {phase} and {other} waits for the other.")?,
            Some(first) if first.from == self.phase => writeln!(out, "{phase} waits for {other}:")?,
            Some(_) => writeln!(
                out,
                "{phase} does not wait for {other}, but {other} waits for {phase}:"
            )?,
        }
        self.waits
            .iter()
            .try_for_each(|wait| write_wait(out, &self.names, wait))
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = self.names.get(&self.phase);
        match (self.stuck.len(), &self.resource) {
            (0, Some(_)) => writeln!(out, "No phase waits for {name}.")?,
            (0, None) => writeln!(out, "No other phase waits for {name}.")?,
            (count, _) => writeln!(
                out,
                "Without {name}, {} cannot come up:",
                counted(count, "phase")
            )?,
        }
        let mut by_reason: IndexMap<String, Vec<&Wait>> = IndexMap::new();
        for wait in &self.stuck {
            by_reason
                .entry(predicate(&self.names, wait))
                .or_default()
                .push(wait);
        }
        for (predicate, alike) in by_reason {
            if alike.len() <= FEW {
                alike
                    .iter()
                    .try_for_each(|wait| write_wait(out, &self.names, wait))?;
                continue;
            }
            let (count, first) = (alike.len(), place(alike[0].location.as_ref()));
            let phases = wrapped("    ", alike.iter().map(|it| said(&self.names, &it.from)));
            writeln!(out, "  each of these {count} {predicate}{first}:\n{phases}")?;
        }
        if self.blind_spots > 0 {
            writeln!(
                out,
                "\n{} may hide more.",
                counted(self.blind_spots, "blind spot")
            )?;
        }
        Ok(())
    }
}

fn write_wait(out: &mut Formatter<'_>, names: &Names, wait: &Wait) -> fmt::Result {
    let (subject, place) = (said(names, &wait.from), place(wait.location.as_ref()));
    writeln!(out, "  {subject} {}{place}", predicate(names, wait))
}

/// "needs Namespace/shop from base". A phase that waits for itself or for nobody has no "from".
fn predicate(names: &Names, wait: &Wait) -> String {
    match wait.need.is_some() && wait.to != wait.from {
        true => format!("{} from {}", plain(&wait.reason), said(names, &wait.to)),
        false => plain(&wait.reason),
    }
}

fn said(names: &Names, id: &str) -> String {
    plain(&names.spoken(id))
}
