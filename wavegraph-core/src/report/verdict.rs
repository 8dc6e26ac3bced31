//! A verdict in plain words, the same in every report.

use std::fmt;

use wavegraph_graph::text::counted;

use crate::check::Readiness;

/// The figures behind the verdict of an environment, or of several with the same verdict. `Display` says
/// it of them: "does not come up: 2 causes hold up 63 of 92 phases".
pub(crate) struct Standing {
    pub(crate) verdict: Readiness,
    pub(crate) environments: usize,
    pub(crate) phases: usize,
    /// Those that decide the verdict.
    pub(crate) causes: usize,
    /// The phases that those hold up.
    pub(crate) held_up: usize,
    /// The phases that have a blind spot.
    pub(crate) unread: usize,
    pub(crate) suspects: usize,
}

/// What is said of one environment, or of several at once.
pub(crate) struct Verdict<'a> {
    pub(crate) names: Vec<&'a str>,
    pub(crate) standing: Standing,
    /// Their verdict in the revision that the check is compared with.
    pub(crate) before: Option<Readiness>,
}

impl Verdict<'_> {
    /// The names that fit a few lines, and then a count of the rest.
    pub(crate) fn first_names(&self) -> Vec<String> {
        const MOST_BYTES: usize = 300;
        let mut shown = Vec::new();
        let mut bytes = 0;
        for (index, name) in self.names.iter().enumerate() {
            if bytes > MOST_BYTES {
                shown.push(format!("and {} more", self.names.len() - index));
                break;
            }
            bytes += name.len();
            shown.push((*name).to_owned());
        }
        shown
    }

    /// " (before this change: comes up)", or nothing.
    pub(crate) fn comparison(&self) -> String {
        match self.before {
            None => String::new(),
            Some(same) if same == self.standing.verdict => " (the same verdict as before)".into(),
            Some(other) => format!(" (before this change: {})", answer(other, self.names.len())),
        }
    }
}

impl Standing {
    /// "does not come up".
    pub(crate) fn answer(&self) -> &'static str {
        answer(self.verdict, self.environments)
    }

    /// "2 causes hold up 63 of 92 phases".
    pub(crate) fn grounds(&self) -> String {
        let causes = counted(self.causes, "cause");
        let share = format!("{} of {}", self.held_up, counted(self.phases, "phase"));
        match self.verdict {
            Readiness::Blocked => {
                let hold = agreeing(self.causes, "holds", "hold");
                format!("{causes} {hold} up {share}")
            }
            Readiness::AtRisk if self.held_up == 0 => {
                format!("with bad timing, {causes} would leave something out, and report success")
            }
            Readiness::AtRisk => format!("with bad timing, {causes} would hold up {share}"),
            Readiness::Likely => format!("nothing found, but {}", self.doubts()),
            Readiness::ComesUp => format!("nothing holds up {}", self.all_phases()),
        }
    }

    fn all_phases(&self) -> String {
        let their = agreeing(self.environments, "its", "their");
        match self.phases {
            1 => format!("{their} only phase"),
            count => format!("{their} {count} phases"),
        }
    }

    fn doubts(&self) -> String {
        let mut doubts = Vec::new();
        if self.suspects > 0 {
            let look = agreeing(self.suspects, "looks like a mistake", "look like mistakes");
            doubts.push(format!("{} {look}", counted(self.suspects, "need")));
        }
        if self.unread > 0 {
            let (unread, phases) = (self.unread, counted(self.phases, "phase"));
            doubts.push(format!("{unread} of {phases} could not be read in full"));
        }
        if doubts.is_empty() {
            return "a part of the repository was not read".into();
        }
        doubts.join(", and ")
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.answer(), self.grounds())
    }
}

fn answer(verdict: Readiness, environments: usize) -> &'static str {
    let [of_one, of_several] = match verdict {
        Readiness::Blocked => ["does not come up", "do not come up"],
        Readiness::AtRisk => ["may not come up"; 2],
        Readiness::Likely => ["likely comes up", "likely come up"],
        Readiness::ComesUp => ["comes up", "come up"],
    };
    agreeing(environments, of_one, of_several)
}

/// The words that agree with `count`.
pub(crate) fn agreeing<'a>(count: usize, with_one: &'a str, with_several: &'a str) -> &'a str {
    if count == 1 { with_one } else { with_several }
}
