//! The interactive page: one file that needs nothing else.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use wavegraph_graph::Order;
use wavegraph_graph::drawing::{svg, theme};
use wavegraph_graph::text::escape::markup;

use super::Picture;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 7] = [
    include_str!("dom.js"),
    include_str!("layout.js"),
    include_str!("model.js"),
    include_str!("viewport.js"),
    include_str!("pane.js"),
    include_str!("details.js"),
    include_str!("page.js"),
];

/// `pictures` are today's order, the planned one, and perhaps the fixed one.
pub(crate) fn render(title: &str, pictures: &[Picture]) -> String {
    // Browsers hash a script with its line ends normalized, whatever a checkout made of them.
    let script = format!("\"use strict\";\n{}", SCRIPTS.join("\n")).replace('\r', "");
    let value = |name: &str| match name {
        "title" => markup(title),
        "style" => [&theme::variables(), svg::STYLE, STYLE].concat(),
        "panes" => pictures.iter().map(pane).collect(),
        "legend" => svg::legend_for_page(pictures.iter().map(|picture| &picture.drawing)),
        "data" => serde_json::json!(pictures)
            .to_string()
            .replace('<', "\\u003c"),
        "hash" => BASE64_STANDARD.encode(Sha256::digest(&script)),
        "script" => script.clone(),
        _ => unreachable!("page.html has no slot called {name}"),
    };
    // One pass, so that a value is never searched for slots.
    let filled = |piece: &str| {
        piece
            .split_once("}}")
            .map_or(piece.to_owned(), |(name, rest)| value(name) + rest)
    };
    TEMPLATE.split("{{").map(filled).collect()
}

fn pane(picture: &Picture) -> String {
    let (label, caption) = match picture.drawing.order {
        Order::Planned => (
            "Planned",
            "The order that needs call for, in the fewest waves.",
        ),
        Order::Today => (
            "Today",
            "The order that is enforced now. Phases of one round may start together.",
        ),
        _ => (
            "Fixed",
            "The order that would be enforced after <code>wavegraph fix --fresh</code>.",
        ),
    };
    let drawing = svg::for_page(&picture.drawing);
    format!(
        "<section class=\"pane\" aria-label=\"{label}\"><p><b>{label}</b> {caption}</p>\n{drawing}</section>\n"
    )
}
