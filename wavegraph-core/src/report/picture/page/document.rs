//! Puts the page's markup, styles, script and data into one file.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use wavegraph_graph::drawing::{svg, theme};
use wavegraph_graph::text::escape::markup;

const TEMPLATE: &str = include_str!("page.html");
const STYLES: &[&str] = &[
    svg::STYLE,
    include_str!("style/frame.css"),
    include_str!("style/pane.css"),
    include_str!("style/panel.css"),
];
/// They share one scope, and the last one starts the page.
const SCRIPTS: &[&str] = &[
    include_str!("script/dom.js"),
    include_str!("script/terms.js"),
    include_str!("script/tooltip.js"),
    include_str!("script/data.js"),
    include_str!("script/model.js"),
    include_str!("script/address.js"),
    include_str!("script/scene.js"),
    include_str!("script/layout.js"),
    include_str!("script/card.js"),
    include_str!("script/viewport.js"),
    include_str!("script/minimap.js"),
    include_str!("script/pane.js"),
    include_str!("script/pieces.js"),
    include_str!("script/overview.js"),
    include_str!("script/changes.js"),
    include_str!("script/details.js"),
    include_str!("script/search.js"),
    include_str!("script/filters.js"),
    include_str!("script/controls.js"),
    include_str!("script/page.js"),
];

/// `data` is JSON.
pub(super) fn render(title: &str, data: &str) -> String {
    // Browsers hash a script with its line ends normalized, whatever a checkout made of them.
    let script = format!("\"use strict\";\n{}", SCRIPTS.join("\n")).replace('\r', "");
    let value = |name: &str| match name {
        "title" => markup(title),
        "style" => theme::variables() + &STYLES.concat(),
        "data" => data.replace('<', "\\u003c"),
        "hash" => BASE64_STANDARD.encode(Sha256::digest(&script)),
        "script" => script.clone(),
        _ => unreachable!("page.html has no slot called {name}"),
    };
    // One pass, so that a value is never searched for slots.
    let filled = |piece: &str| match piece.split_once("}}") {
        Some((name, rest)) => value(name) + rest,
        None => piece.to_owned(),
    };
    TEMPLATE.split("{{").map(filled).collect()
}
