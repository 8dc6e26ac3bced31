//! A picture for Graphviz.

use super::{Card, Drawing, Edge, EdgeKind, theme};

pub(super) fn render(drawing: &Drawing) -> String {
    let mut lines = vec![
        "graph [rankdir=LR, ranksep=0.8, nodesep=0.2]".to_owned(),
        format!(
            "node [shape=box, style=rounded, fontname=Helvetica, fontsize=11, color=\"{}\"]",
            theme::light("line")
        ),
        "edge [arrowsize=0.7]".to_owned(),
    ];
    let columns = drawing.layout().columns;
    for column in &columns {
        lines.push("{ rank=same".to_owned());
        let title = drawing.order.column_title(column.number);
        lines.push(format!(
            "  column{} [shape=plaintext, label=\"{title}\"]",
            column.number
        ));
        lines.extend(
            column
                .phases
                .iter()
                .map(|&phase| format!("  p{phase} [{}]", node(&drawing.phases[phase]))),
        );
        lines.push("}".to_owned());
    }
    let next_to = columns
        .windows(2)
        .map(|pair| (pair[0].number, pair[1].number));
    lines.extend(
        next_to.map(|(left, right)| format!("column{left} -> column{right} [style=invis]")),
    );
    lines.extend(
        drawing
            .drawn_edges()
            .into_iter()
            .map(|edge| arrow(drawing, edge)),
    );
    format!("digraph wavegraph {{\n  {}\n}}\n", lines.join("\n  "))
}

fn node(card: &Card) -> String {
    let text = |line: String| {
        line.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    };
    let mut attributes = format!("label=\"{}\"", card.label().map(text).join("\\n"));
    if let Some(colour) = card.border() {
        attributes += &format!(", color=\"{colour}\", penwidth=2");
    }
    if card.proposed || !card.blind_spots.is_empty() {
        attributes += ", style=\"rounded,dashed\"";
    }
    attributes
}

fn arrow(drawing: &Drawing, edge: &Edge) -> String {
    let (from, to) = edge.ends;
    let style = match edge.kind {
        EdgeKind::Unenforced => ", style=dashed",
        EdgeKind::Needed => ", style=dotted",
        EdgeKind::Enforced | EdgeKind::Creates => "",
    };
    let width = if edge.stands_out() {
        ", penwidth=2.5"
    } else {
        ""
    };
    let colour = edge.colour();
    // Graphviz would reorder the columns for an edge that points back, so that one is given reversed.
    if drawing.phases[from].column > drawing.phases[to].column {
        return format!("p{to} -> p{from} [dir=back, color=\"{colour}\"{style}{width}]");
    }
    format!("p{from} -> p{to} [color=\"{colour}\"{style}{width}]")
}
