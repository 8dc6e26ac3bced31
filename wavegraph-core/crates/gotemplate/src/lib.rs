//! Go templates with Sprig's and Helm's functions. Output remembers the template line or the value
//! that it came from, and is the same on every run.

#![warn(unreachable_pub)]
#![warn(
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

mod emit;
mod error;
mod expression;
mod format;
mod functions;
mod limits;
mod machine;
mod parse;
mod scan;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod unknown;
mod value;
pub mod version;

pub use emit::to_yaml;
pub use error::{Error, ErrorKind, Result};
pub use functions::seconds_in;
pub use limits::{Series, check_size};
pub use machine::{Library, Machine};
pub use parse::parse;
use smol_str::SmolStr;
pub use syntax::{Program, Source};
pub use text::{Origin, Text};
pub use unknown::{Doubts, Questions, Unknowns};
pub use value::{Data, Object, Value};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Form, Node, Span};

/// What Go prints for a nil.
pub const NO_VALUE: &str = "<no value>";

/// Go's `missingkey` option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MissingKey {
    /// The default: a missing key gives no value, and so do its fields.
    #[default]
    Invalid,
    /// A missing key gives nil, whose fields are errors.
    Zero,
    Error,
}

/// A function that the caller supplies. It hides a built-in one of the same name.
pub type HostFunction<'a> = &'a dyn Fn(&[Node]) -> std::result::Result<Node, Problem>;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub delimiters: (&'a str, &'a str),
    pub missing_key: MissingKey,
    pub functions: &'a [(&'a str, HostFunction<'a>)],
    /// What [`render`] counts its work against, besides the limits of one render.
    pub series: Option<&'a Series>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options {
            delimiters: ("{{", "}}"),
            missing_key: MissingKey::default(),
            functions: &[],
            series: None,
        }
    }
}

/// Renders one template, such as `Text::of_file`, with `dot` as its data.
pub fn render(
    template: Text,
    dot: &Node,
    options: &Options<'_>,
) -> std::result::Result<Text, Problem> {
    parse_and_run(template, dot, options).map_err(|error| error.problem(Span::NONE))
}

fn parse_and_run(template: Text, dot: &Node, options: &Options<'_>) -> Result<Text> {
    let alone = Series::default();
    let series = options.series.unwrap_or(&alone);
    series.admit()?;
    let program = parse(
        Source {
            name: SmolStr::default(),
            text: template,
        },
        options.delimiters,
    )?;
    let mut library = Library::default();
    library.add_definitions(&program);
    let mut machine = Machine::new(&library, options);
    let output = machine.run(&program.main, &Value::of_node(dot));
    series.add(machine.effort());
    output
}

/// Renders a string node. Where the result is one value of `dot`, it takes that value's span.
pub fn render_string(
    template: &Node,
    dot: &Node,
    options: &Options<'_>,
) -> std::result::Result<Node, Problem> {
    if !template.str().contains(options.delimiters.0) {
        return Ok(template.clone());
    }
    let text = render(
        Text::of_value(template.str(), Origin::cause(template.span)),
        dot,
        options,
    )?;
    let origin = text.locate(0..text.as_str().len());
    let form = if origin.editable {
        Form::Quoted
    } else {
        Form::Synthetic
    };
    Ok(Node {
        form,
        ..Node::string(text.shared().clone(), origin.span.or(template.span))
    })
}

impl Program {
    /// Go refuses a template that names an unknown function, even where it is never called. A newer
    /// engine may know it, so this is a blind spot.
    pub fn unknown_function(&self) -> Option<Box<Error>> {
        let (name, range) = self.unknown_functions.first()?;
        Some(
            self.main
                .source
                .blame(expression::unknown_function(name), range),
        )
    }
}
