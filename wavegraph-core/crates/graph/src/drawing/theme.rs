//! The colours of every format.

use std::collections::BTreeMap;

use super::{Card, Edge, EdgeKind};
use crate::{Outcome, Phase, PhaseKind};

/// Each colour's name in the style sheets, and its value on light and on dark paper.
const PALETTE: &[(&str, &str, &str)] = &[
    ("paper", "#ffffff", "#0f1319"),
    ("band", "#f4f6f9", "#161b23"),
    ("card", "#ffffff", "#1e252f"),
    ("rule", "#dde2e9", "#303946"),
    ("ink", "#1a2230", "#e6eaf0"),
    ("muted", "#5d6878", "#9aa6b6"),
    ("line", "#66738a", "#8593a8"),
    ("faint", "#bcc5d2", "#465264"),
    ("accent", "#2560d8", "#6ea3ff"),
    ("loose", "#d58512", "#dc9f43"),
    ("found", "#fff3bf", "#4a3f12"),
    ("alarm", "#fef0ef", "#3a1d20"),
    ("good", "#1a7f37", "#56d364"),
    ("blocked", "#d1242f", "#ff7b78"),
    ("race", "#c8500c", "#ff9d5c"),
    ("silent", "#8a3fd1", "#c79bff"),
    ("fragile", "#b8327f", "#f58bc4"),
    ("heals", "#96700a", "#d9b64a"),
    ("manual", "#0b7a8c", "#55c8da"),
    ("terraform", "#7247c9", "#b79bf5"),
    ("helm", "#0d7d72", "#52cdbd"),
    ("argo", "#b9561b", "#f5a571"),
    ("flux", "#2b67c9", "#82b1ff"),
];

/// The light value of a colour, for formats without variables.
pub(super) fn light(name: &str) -> &'static str {
    PALETTE
        .iter()
        .find(|colour| colour.0 == name)
        .map_or_else(|| light("muted"), |colour| colour.1)
}

/// Declares the colours, to follow the reader's choice of light or dark.
pub fn variables() -> String {
    let declared = PALETTE
        .iter()
        .map(|(name, light, dark)| format!("--{name}: light-dark({light}, {dark}); "));
    format!(":root {{ {}}}\n", declared.collect::<String>())
}

/// A style sheet with light values in place of variables, which few programs but browsers know.
pub(super) fn in_light(style: &str) -> String {
    PALETTE
        .iter()
        .fold(style.to_owned(), |style, (name, light, _)| {
            style.replace(&format!("var(--{name})"), light)
        })
}

/// A kind's initials, and the family whose colour it takes.
pub(super) fn emblem(kind: PhaseKind) -> (&'static str, &'static str) {
    match kind {
        PhaseKind::TerraformState => ("TF", "terraform"),
        PhaseKind::Terraform => ("TC", "terraform"),
        PhaseKind::HelmRelease => ("HR", "helm"),
        PhaseKind::CrdSet => ("CRD", "helm"),
        PhaseKind::Application => ("App", "argo"),
        PhaseKind::ApplicationSet => ("Set", "argo"),
        PhaseKind::Kustomization => ("Ks", "flux"),
        PhaseKind::ResourceSet => ("RS", "flux"),
        PhaseKind::Manifests => ("YML", "plain"),
        PhaseKind::Script => ("SH", "plain"),
        PhaseKind::Manual => ("Man", "plain"),
    }
}

/// The emblems of the kinds of `phases`, and of those that a plan or a fix may add to them.
pub fn emblems(phases: &[Phase]) -> BTreeMap<PhaseKind, (&'static str, &'static str)> {
    use PhaseKind::{Application, CrdSet, Kustomization};
    let present = phases.iter().map(|phase| phase.kind);
    let kinds = present.chain([Application, CrdSet, Kustomization]);
    kinds.map(|kind| (kind, emblem(kind))).collect()
}

impl Card {
    /// The verdict, unless it is only advice, which would drown the others.
    pub(super) fn marked_verdict(&self) -> Option<Outcome> {
        self.verdict.filter(|&verdict| verdict != Outcome::Advice)
    }

    /// The colour of its border, if that is not the usual one.
    pub(super) fn border(&self) -> Option<&'static str> {
        self.marked_verdict()
            .map(Outcome::as_str)
            .or(self.critical.then_some("accent"))
            .map(light)
    }
}

impl Edge {
    pub(super) fn colour(&self) -> &'static str {
        light(match self.kind {
            _ if self.cycle => "blocked",
            _ if self.critical => "accent",
            EdgeKind::Unenforced => "loose",
            EdgeKind::Creates => "faint",
            EdgeKind::Needed | EdgeKind::Enforced => "line",
        })
    }

    pub(super) fn stands_out(&self) -> bool {
        self.cycle || self.critical
    }
}
