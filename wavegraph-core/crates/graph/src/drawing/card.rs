//! One phase as it is drawn.

use super::layout::{CARD_HEIGHT, CARD_WIDTH, Cell};
use super::{Card, theme};
use crate::Outcome;
use crate::text::escape::{markup, one_line};

const TEXT_LEFT: i64 = 42;
const TEXT_WIDTH: f32 = (CARD_WIDTH - TEXT_LEFT - 6) as f32;
const NAME_SIZE: f32 = 13.0;
const SMALL_SIZE: f32 = 10.5;
/// How much wider than `width` guesses a text can be, as it is in bold Verdana or DejaVu Sans.
const BROADEST_FONT: f32 = 1.2;

impl Card {
    /// The lines of its label, for formats whose boxes grow with their text.
    pub(super) fn label(&self) -> [String; 2] {
        let marks = self
            .marked_verdict()
            .map(Outcome::as_str)
            .into_iter()
            .chain(self.state());
        let about: Vec<String> = [self.kind.to_string()]
            .into_iter()
            .chain(marks.map(String::from))
            .collect();
        [shortened(&self.name, 30.0), about.join(", ")]
    }

    fn state(&self) -> Option<&'static str> {
        (self.proposed.then_some("proposed")).or((!self.blind_spots.is_empty()).then_some("unread"))
    }

    pub(super) fn to_svg(&self, cell: Cell, with_cluster: bool) -> String {
        let (initials, family) = theme::emblem(self.kind);
        let verdict = self.marked_verdict();
        let classes = [
            Some("phase"),
            verdict.map(Outcome::as_str),
            verdict
                .filter(|&verdict| verdict <= Outcome::Fragile)
                .map(|_| "fault"),
            self.critical.then_some("critical"),
            self.state(),
        ];
        let classes = classes.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let (directory, name) = self.split_name();
        // A long name is set smaller before any of it is dropped.
        let size = (TEXT_WIDTH / width(name)).clamp(SMALL_SIZE, NAME_SIZE);
        let name = shortened(name, TEXT_WIDTH / SMALL_SIZE);
        let about = shortened(
            &self.about(directory, with_cluster),
            TEXT_WIDTH / SMALL_SIZE,
        );
        let (name_length, about_length) = (length(&name, size), length(&about, SMALL_SIZE));
        let (name, about) = (markup(&name), markup(&about));
        let badge = verdict
            .map(Outcome::as_str)
            .or(self.state())
            .map(badge)
            .unwrap_or_default();
        let (Cell { x, y, .. }, id) = (cell, markup(&self.id));
        format!(
            "<g class=\"{classes}\" transform=\"translate({x} {y})\">\
             <title>{id}</title>\
             <rect class=\"card\" width=\"{CARD_WIDTH}\" height=\"{CARD_HEIGHT}\" rx=\"8\"/>\
             <g class=\"{family}\"><rect class=\"chip\" x=\"6\" y=\"6\" width=\"29\" height=\"28\" rx=\"5\"/>\
             <text class=\"initials\" x=\"20.5\" y=\"24\">{initials}</text></g>\
             <text class=\"name\" x=\"{TEXT_LEFT}\" y=\"19\" font-size=\"{size:.1}\"{name_length}>{name}</text>\
             <text class=\"about\" x=\"{TEXT_LEFT}\" y=\"32\"{about_length}>{about}</text>{badge}</g>\n"
        )
    }

    /// A long path is told apart by its end, so its start moves to the second line.
    fn split_name(&self) -> (Option<&str>, &str) {
        match self.name.rsplit_once('/') {
            Some((directory, last)) if width(&self.name) * NAME_SIZE > TEXT_WIDTH => {
                (Some(directory), last)
            }
            _ => (None, &self.name),
        }
    }

    fn about(&self, directory: Option<&str>, with_cluster: bool) -> String {
        let cluster = self.cluster.clone().filter(|_| with_cluster);
        let place = directory.map(String::from).or(self.namespace.clone());
        let detail = self.wave.map(|wave| format!("sync wave {wave}")).or(place);
        match (cluster, detail) {
            (Some(cluster), Some(detail)) => format!("{cluster} · {detail}"),
            (cluster, detail) => cluster.or(detail).unwrap_or_else(|| self.kind.to_string()),
        }
    }
}

/// The attributes that pin the width of a text which a broad font would carry past the card's edge.
fn length(text: &str, size: f32) -> String {
    let guessed = width(text) * size;
    if guessed * BROADEST_FONT <= TEXT_WIDTH {
        return String::new();
    }
    format!(" textLength=\"{guessed:.0}\" lengthAdjust=\"spacingAndGlyphs\"")
}

fn badge(word: &str) -> String {
    let wide = (width(word) * 9.5) as i64 + 12;
    format!(
        "<g class=\"badge {word}\" transform=\"translate({} -7)\"><rect width=\"{wide}\" height=\"14\" rx=\"7\"/>\
         <text x=\"{}\" y=\"10.3\">{word}</text></g>",
        CARD_WIDTH - 8 - wide,
        wide / 2,
    )
}

/// The width of a text in ems, guessed, since the reader's font is unknown.
pub(super) fn width(text: &str) -> f32 {
    text.chars().map(character_width).sum()
}

fn character_width(character: char) -> f32 {
    match character {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ' ' | '·' => 0.29,
        'f' | 'r' | 't' | '-' | '/' | '1' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 0.92,
        _ if character >= '\u{1100}' => 1.05,
        _ if character.is_uppercase() => 0.72,
        _ => 0.61,
    }
}

/// At most `ems` wide, without its middle if need be: similar names differ at either end.
fn shortened(text: &str, ems: f32) -> String {
    let text = one_line(text);
    if width(&text) <= ems {
        return text;
    }
    let fitting = |characters: &mut dyn Iterator<Item = char>| -> usize {
        let mut room = (ems - character_width('…')) / 2.0;
        let fits = |&character: &char| {
            room -= character_width(character);
            room >= 0.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    };
    format!(
        "{}…{}",
        &text[..fitting(&mut text.chars())],
        &text[text.len() - fitting(&mut text.chars().rev())..]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_both_ends() {
        assert_eq!(shortened("short", 10.0), "short");
        assert_eq!(shortened("波波波波波波波波波波波end", 6.0), "波波…end");
    }
}
