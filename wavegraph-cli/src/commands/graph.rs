//! `wavegraph graph`.

use wavegraph_core::{Order, Picture};

use crate::repository::Repository;
use crate::{Failure, Status, output};

const EXAMPLES: &str = "\
Examples:
  wavegraph graph > platform.html
  wavegraph graph --format svg --order today > today.svg
  wavegraph graph --format mermaid --around cert-manager
  wavegraph graph --format dot | dot -Tpdf > platform.pdf";

/// Draw the platform, as an interactive page or an image
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// What to write
    #[arg(long, value_enum, default_value = "html")]
    format: Format,
    /// Draw only this phase and what comes before or after it
    #[arg(long, value_name = "PHASE")]
    around: Option<String>,
    /// What the columns show; the page has all three
    #[arg(long, default_value = "planned", value_name = "planned|today|fixed")]
    order: Order,
    #[command(flatten)]
    repository: Repository,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Html,
    Svg,
    Dot,
    Mermaid,
    Json,
}

pub(crate) fn run(args: Args) -> Result<Status, Failure> {
    let platform = args.repository.load()?;
    // The page has every environment.
    if let Some(name) = platform.shown_environment()
        && !matches!(args.format, Format::Html)
    {
        output::tell(&format!(
            "This shows the environment {name}; choose another with --env."
        ));
    }
    let around = args.around.as_deref();
    let draw = |format: fn(&Picture) -> String| {
        platform
            .picture(args.order, around)
            .map(|picture| format(&picture))
    };
    output::print(&match args.format {
        Format::Html => platform.picture_page(around),
        Format::Svg => draw(Picture::to_svg),
        Format::Dot => draw(Picture::to_dot),
        Format::Mermaid => draw(Picture::to_mermaid),
        Format::Json => draw(Picture::to_json),
    }?)?;
    Ok(Status::Success)
}
