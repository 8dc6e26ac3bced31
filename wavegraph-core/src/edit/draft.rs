//! A file being edited, cut into documents so that an edit parses only its own.

use std::ops::Range;
use std::sync::Arc;

use wavegraph_source::{Node, SourceFile};

use super::splice::{Splice, line_break, line_end, line_start, spliced};
use super::yaml::{self, Route, Step};

#[derive(Clone)]
pub(super) struct Piece {
    /// Where it lay in the file.
    pub(super) range: Range<usize>,
    /// `None` while it is unchanged.
    pub(super) edited: Option<String>,
    /// Whole documents that follow it.
    pub(super) added: Vec<String>,
    /// What was removed from it, in order, since that shifts the routes to later items.
    pub(super) removed: Vec<Route>,
}

impl Piece {
    fn new(range: Range<usize>) -> Piece {
        Piece {
            range,
            edited: None,
            added: Vec::new(),
            removed: Vec::new(),
        }
    }

    /// What a route in the original text has become, unless its value was removed.
    fn follow(&self, mut route: Route) -> Option<Route> {
        for gone in &self.removed {
            if route.starts_with(gone) {
                return None;
            }
            if let Some((Step::Index(gone_index), holder)) = gone.split_last()
                && route.starts_with(holder)
                && let Some(Step::Index(index)) = route.get_mut(holder.len())
                && *index > *gone_index
            {
                *index -= 1;
            }
        }
        Some(route)
    }
}

#[derive(Clone)]
pub(super) struct Draft {
    pub(super) file: Arc<SourceFile>,
    pub(super) pieces: Vec<Piece>,
    /// For a file that is not YAML, in place of edits to its pieces.
    pub(super) splices: Vec<Splice>,
    /// It is deleted, unless documents are added to it.
    pub(super) is_disposable: bool,
}

/// What follows the `---` that starts `text`.
pub(super) fn after_marker(text: &str) -> Option<&str> {
    text.strip_prefix("---").filter(|rest| {
        rest.chars()
            .next()
            .is_none_or(|next| next.is_whitespace() || next == '#')
    })
}

impl Draft {
    pub(super) fn new(file: Arc<SourceFile>) -> Draft {
        let text = &file.text;
        let markers = text.match_indices("\n---").map(|(at, _)| at + 1);
        let mut cuts = vec![0];
        cuts.extend(markers.filter(|&at| after_marker(&text[at..]).is_some()));
        cuts.push(text.len());
        Draft {
            pieces: cuts
                .windows(2)
                .map(|cut| Piece::new(cut[0]..cut[1]))
                .collect(),
            file,
            splices: Vec::new(),
            is_disposable: false,
        }
    }

    pub(super) fn text_of(&self, piece: usize) -> &str {
        let piece = &self.pieces[piece];
        piece
            .edited
            .as_deref()
            .unwrap_or(&self.file.text[piece.range.clone()])
    }

    pub(super) fn piece_at(&self, offset: usize) -> usize {
        self.pieces
            .partition_point(|piece| piece.range.start <= offset)
            .saturating_sub(1)
    }

    /// The piece that holds `node`, and the way to it there.
    pub(super) fn locate(&mut self, node: &Node) -> Option<(usize, Route)> {
        let span = node.span.range();
        self.file.text.get(span.clone())?;
        let index = self.piece_at(span.start);
        let piece = &self.pieces[index];
        if let Some(route) = self.route_in(piece.range.clone(), node) {
            return Some((index, piece.follow(route)?));
        }
        // A template is not YAML as a whole, but a part that it passes through unchanged is.
        let text = &self.file.text;
        let is_scalar = !node.is_mapping() && !node.is_sequence();
        let part = if is_scalar {
            span
        } else {
            line_start(text, span.start)..line_end(text, span.end)
        };
        let whole = piece.range.clone();
        let is_untouched = piece.edited.is_none() && piece.added.is_empty();
        let fits = is_untouched
            && whole.start <= part.start
            && part.end <= whole.end
            && text.contains("{{");
        let route = self.route_in(part.clone(), node).filter(|_| fits)?;
        let parts = [whole.start..part.start, part.clone(), part.end..whole.end];
        self.pieces.splice(index..=index, parts.map(Piece::new));
        Some((index + 1, route))
    }

    /// The piece for lines that are added at `offset`, which holds nothing of the file. There is none
    /// inside text that has been edited.
    pub(super) fn gap_at(&mut self, offset: usize) -> Option<usize> {
        let gap = offset..offset;
        if let Some(known) = self.pieces.iter().position(|piece| piece.range == gap) {
            return Some(known);
        }
        let index = self.piece_at(offset);
        let whole = self.pieces[index].range.clone();
        if whole.start == offset {
            self.pieces.insert(index, Piece::new(gap));
            return Some(index);
        }
        if self.pieces[index].edited.is_some() || !self.pieces[index].added.is_empty() {
            return None;
        }
        let parts = [whole.start..offset, gap, offset..whole.end];
        self.pieces.splice(index..=index, parts.map(Piece::new));
        Some(index + 1)
    }

    fn route_in(&self, range: Range<usize>, node: &Node) -> Option<Route> {
        yaml::route_to(
            &self.file.text[range.clone()],
            node,
            (node.span.start as usize).checked_sub(range.start)?,
        )
    }

    pub(super) fn text(&self) -> String {
        if !self.splices.is_empty() {
            return spliced(&self.file.text, self.splices.clone());
        }
        let newline = line_break(&self.file.text);
        let mut text = String::with_capacity(self.file.text.len());
        for (index, piece) in self.pieces.iter().enumerate() {
            let own = self.text_of(index);
            if text.is_empty() && piece.range.start > 0 {
                // After a file's first `---`, the engines take a byte-order mark for part of a key.
                text = own.replacen("\n\u{feff}", "\n", 1);
            } else {
                text.push_str(own);
            }
            piece
                .added
                .iter()
                .for_each(|document| push_document(&mut text, document, newline));
        }
        let lacked_final_break = !self.file.text.is_empty() && !self.file.text.ends_with('\n');
        // A `|` block at the very end would lose the break from its value.
        match text.strip_suffix(newline) {
            Some(shorter) if lacked_final_break && yaml::mean_the_same(shorter, &text) => {
                shorter.to_owned()
            }
            _ => text,
        }
    }
}

pub(super) fn push_document(text: &mut String, document: &str, newline: &str) {
    if !text.is_empty() {
        if !text.ends_with('\n') {
            text.push_str(newline);
        }
        if after_marker(document).is_none() {
            text.extend(["---", newline]);
        }
    }
    text.extend(document.lines().flat_map(|line| [line, newline]));
}
