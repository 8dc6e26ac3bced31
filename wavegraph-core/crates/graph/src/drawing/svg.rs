//! A picture as SVG.

use std::collections::BTreeSet;

use super::layout::{self, CARD_HEIGHT, Column, Layout, MARGIN};
use super::{Drawing, Edge, EdgeKind, card, theme};

/// The page draws its cards and arrows with the same classes.
pub const STYLE: &str = include_str!("picture.css");
const LEGEND_HEIGHT: i64 = 26;
/// With more edges than this, the ordinary ones are drawn paler.
const BUSY_EDGES: usize = 120;

/// The classes of each look that an edge can have, and its meaning.
const LOOKS: [(&str, &str); 6] = [
    ("enforced", "enforced"),
    ("unenforced", "needed, not enforced"),
    ("needed", "needed"),
    ("creates", "creates"),
    ("critical", "critical path"),
    ("cycle", "cycle"),
];

pub(super) fn standalone(drawing: &Drawing) -> String {
    let layout = drawing.layout();
    let (legend, legend_width) = legend(&drawing.drawn_edges());
    let width = layout.width.max(legend_width);
    let height = layout.height + LEGEND_HEIGHT;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"wavegraph\" role=\"img\" aria-label=\"Phases in order\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <style>\n{}</style>\n<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n\
         {}<g transform=\"translate(0 {})\">{legend}</g>\n</svg>\n",
        theme::in_light(STYLE),
        body(drawing, &layout),
        layout.height - 4,
    )
}

fn body(drawing: &Drawing, layout: &Layout) -> String {
    let band = |&Column {
                    number,
                    left,
                    right,
                    ..
                }: &Column| {
        format!(
            "<g class=\"column\"><rect x=\"{}\" y=\"14\" width=\"{}\" height=\"{}\" rx=\"12\"/>\
             <text x=\"{left}\" y=\"38\">{}</text></g>\n",
            left - 14,
            right - left + 28,
            layout.height - 28,
            drawing.order.column_title(number),
        )
    };
    let edge = |edge: &&Edge| {
        let (from, to) = (layout.cells[edge.ends.0], layout.cells[edge.ends.1]);
        arrow(
            &classes(edge).join(" "),
            &layout::route(from, to),
            (to.x, to.y + CARD_HEIGHT / 2),
        )
    };
    let clusters: BTreeSet<_> = drawing
        .phases
        .iter()
        .filter_map(|card| card.cluster.as_ref())
        .collect();
    let card =
        |&phase: &usize| drawing.phases[phase].to_svg(layout.cells[phase], clusters.len() > 1);
    let edges = drawing.drawn_edges();
    format!(
        "<g class=\"columns\">\n{}</g>\n<g class=\"edges{}\">\n{}</g>\n<g class=\"phases\">\n{}</g>\n",
        layout.columns.iter().map(band).collect::<String>(),
        if edges.len() > BUSY_EDGES {
            " busy"
        } else {
            ""
        },
        edges.iter().map(edge).collect::<String>(),
        layout
            .columns
            .iter()
            .flat_map(|column| &column.phases)
            .map(card)
            .collect::<String>(),
    )
}

fn classes(edge: &Edge) -> Vec<&'static str> {
    let kind = match edge.kind {
        EdgeKind::Needed => "needed",
        EdgeKind::Enforced => "enforced",
        EdgeKind::Creates => "creates",
        EdgeKind::Unenforced => "unenforced",
    };
    [
        Some(kind),
        edge.critical.then_some("critical"),
        edge.cycle.then_some("cycle"),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The head is a shape, since a marker needs an id, which would clash between images in one notebook.
fn arrow(classes: &str, path: &str, (x, y): (i64, i64)) -> String {
    format!(
        "<g class=\"edge {classes}\"><path d=\"{path}\"/><path class=\"head\" d=\"M{x} {y}l-8 -4v8z\"/></g>\n"
    )
}

/// A row that explains the looks that `edges` have, and its width.
fn legend(edges: &[&Edge]) -> (String, i64) {
    let used: BTreeSet<&str> = edges.iter().flat_map(|edge| classes(edge)).collect();
    let (mut row, mut x) = (String::new(), MARGIN / 2);
    for (look, meaning) in LOOKS.iter().filter(|(look, _)| used.contains(look)) {
        row += &arrow(look, &format!("M{x} 12h24"), (x + 31, 12));
        row += &format!("<text x=\"{}\" y=\"16\">{meaning}</text>\n", x + 37);
        x += 37 + (card::width(meaning) * 12.0) as i64 + 16;
    }
    (format!("<g class=\"legend\">\n{row}</g>"), x)
}
