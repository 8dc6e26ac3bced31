//! What goes with the blocks that are cut from a file: stray comments and blank lines.

use std::ops::Range;

use wavegraph_hcl::Block;

use super::text::next_line;
use crate::edit::{Splice, line_start};

/// Cuts the comments that stand apart above each block which goes. Those at the top of the file stay.
pub(super) fn stray_comments(
    text: &str,
    blocks: &[Block],
    is_kept: impl Fn(&Block) -> bool,
) -> Vec<Splice> {
    let mut cuts = Vec::new();
    for (above, block) in blocks.iter().zip(blocks.iter().skip(1)) {
        let gap =
            next_line(text, above.span.end as usize)..line_start(text, block.span.start as usize);
        let comment = text
            .get(gap.clone())
            .and_then(|it| it.find(|it: char| !it.is_whitespace()));
        // A comment that starts on the line of the block above may end in the gap.
        let is_continued = text[above.span.end as usize..gap.start].contains("/*");
        if let Some(at) = comment.filter(|_| !is_kept(block) && !is_continued) {
            cuts.push(Splice::delete(line_start(text, gap.start + at)..gap.end));
        }
    }
    cuts
}

/// `cuts` joined where they touch, and widened so that they leave no blank line in excess.
pub(super) fn tidied(text: &str, mut cuts: Vec<Splice>) -> Vec<Splice> {
    cuts.sort_by_key(|cut| cut.range.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for Splice { range, .. } in cuts {
        match joined.last_mut() {
            Some(last)
                if text
                    .get(last.end..range.start)
                    .is_none_or(|it| it.trim().is_empty()) =>
            {
                last.end = last.end.max(range.end);
            }
            _ => joined.push(range),
        }
    }
    joined
        .into_iter()
        .map(|it| Splice::delete(widened(text, it)))
        .collect()
}

fn widened(text: &str, range: Range<usize>) -> Range<usize> {
    let is_line_start = |at: usize| line_start(text, at) == at;
    if !is_line_start(range.start) || !is_line_start(range.end) {
        return range;
    }
    let above = text[..range.start].trim_end();
    let below = text[range.end..].trim_start();
    let start = if above.is_empty() {
        0
    } else {
        next_line(text, above.len())
    };
    let end = line_start(text, text.len() - below.len());
    if above.is_empty() || above.ends_with('{') || below.starts_with('}') {
        start..end
    } else if start < range.start {
        range.start..end
    } else {
        range
    }
}
