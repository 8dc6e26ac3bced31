//! A picture as a Mermaid flowchart.

use std::collections::BTreeMap;

use super::{Card, Drawing, Edge, EdgeKind};

/// Mermaid refuses more edges than this, and a chart cannot raise the limit for itself.
const MOST_EDGES: usize = 500;
/// It also refuses 50,000 characters. This leaves room for the edges.
const NODES_SIZE: usize = 36_000;

pub(super) fn render(drawing: &Drawing) -> String {
    let (nodes, shown) = columns(drawing);
    let mut edges = drawing.drawn_edges();
    let all_edges = edges.len();
    edges.retain(|edge| shown[edge.ends.0] && shown[edge.ends.1]);
    edges.sort_by_key(|edge| (!edge.stands_out(), edge.kind == EdgeKind::Creates));
    edges.truncate(MOST_EDGES);

    let mut chart = format!("flowchart LR\n{nodes}");
    let left_out = (
        shown.iter().filter(|&&shown| !shown).count(),
        all_edges - edges.len(),
    );
    if left_out != (0, 0) {
        chart += &format!(
            "  note[\"Too large for Mermaid, so {} phases and {} edges are left out\"]\n",
            left_out.0, left_out.1
        );
    }
    let mut numbers_by_colour: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (number, edge) in edges.into_iter().enumerate() {
        chart += &format!("  p{} {} p{}\n", edge.ends.0, arrow(edge), edge.ends.1);
        numbers_by_colour
            .entry(edge.colour())
            .or_default()
            .push(number.to_string());
    }
    for (colour, numbers) in numbers_by_colour {
        chart += &format!("  linkStyle {} stroke:{colour}\n", numbers.join(","));
    }
    chart
}

/// A subgraph for each column, and which phases there was room for.
fn columns(drawing: &Drawing) -> (String, Vec<bool>) {
    let mut text = String::new();
    let mut shown = vec![false; drawing.phases.len()];
    for column in drawing.layout().columns {
        if text.len() > NODES_SIZE {
            break;
        }
        text += &format!(
            "  subgraph column{} [\"{}\"]\n",
            column.number,
            drawing.order.column_title(column.number)
        );
        for phase in column.phases {
            if text.len() <= NODES_SIZE + 100 {
                text += &node(phase, &drawing.phases[phase]);
                shown[phase] = true;
            }
        }
        text += "  end\n";
    }
    (text, shown)
}

fn node(index: usize, card: &Card) -> String {
    let label = card.label().map(|line| escape(&line)).join("<br/>");
    let style = card
        .border()
        .map(|colour| format!("    style p{index} stroke:{colour},stroke-width:2px\n"));
    format!("    p{index}[\"{label}\"]\n{}", style.unwrap_or_default())
}

fn arrow(edge: &Edge) -> &'static str {
    match edge.kind {
        EdgeKind::Unenforced | EdgeKind::Needed => "-.->",
        _ if edge.stands_out() => "==>",
        EdgeKind::Enforced | EdgeKind::Creates => "-->",
    }
}

/// Labels pass through Markdown and HTML parsers, so nearly all punctuation is coded.
fn escape(text: &str) -> String {
    let coded = |(index, character): (usize, char)| match character {
        '-' | '/' | ',' | ' ' if index > 0 => character.to_string(),
        // Formulas and icons are looked for after decoding, so an invisible joiner breaks them up.
        '$' | ':' => format!("#{};#8288;", u32::from(character)),
        _ if character.is_ascii() && !character.is_alphanumeric() => {
            format!("#{};", u32::from(character))
        }
        _ => character.to_string(),
    };
    text.chars().enumerate().map(coded).collect()
}
