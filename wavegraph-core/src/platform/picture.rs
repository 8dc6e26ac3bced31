//! Pictures of a repository.

use super::Platform;
use crate::analysis::Analysis;
use crate::fix::{self, FixOptions};
use crate::report::picture::{Picture, page};
use crate::{Error, Order};

impl Platform {
    /// The phases in columns. With `around`, a phase's name or id, only that phase and what comes
    /// before or after it.
    ///
    /// ```
    /// use wavegraph_core::{Loader, Order};
    ///
    /// let config = "{version: 1, phases: [{name: first}, {name: second, after: [first]}]}";
    /// let platform = Loader::from_files([("wavegraph.yaml", config)]).load()?;
    ///
    /// assert!(platform.picture(Order::Planned, None)?.to_dot().contains("p0 -> p1"));
    /// # Ok::<(), wavegraph_core::Error>(())
    /// ```
    pub fn picture(&self, order: Order, around: Option<&str>) -> Result<Picture, Error> {
        let fixed = if order == Order::Fixed {
            self.analysis_after_fix()
        } else {
            None
        };
        self.draw(fixed.as_ref().unwrap_or(self.main()), order, around)
    }

    /// One interactive HTML page with every [`Order`], which works offline.
    pub fn picture_page(&self, around: Option<&str>) -> Result<String, Error> {
        let mut pictures = vec![
            self.picture(Order::Today, around)?,
            self.picture(Order::Planned, around)?,
        ];
        if let Some(fixed) = self.analysis_after_fix() {
            pictures.push(self.draw(&fixed, Order::Fixed, around)?);
        }
        let directory = self
            .loader
            .directory()
            .and_then(|directory| directory.canonicalize().ok());
        let name = directory
            .as_ref()
            .and_then(|directory| directory.file_name());
        Ok(page::render(
            &name.map_or("Platform".into(), |name| name.to_string_lossy()),
            &pictures,
        ))
    }

    fn analysis_after_fix(&self) -> Option<Analysis> {
        fix::run(
            self.main(),
            &FixOptions {
                fresh: true,
                ..FixOptions::default()
            },
        )
        .1
    }

    fn draw(
        &self,
        analysis: &Analysis,
        order: Order,
        around: Option<&str>,
    ) -> Result<Picture, Error> {
        let centre = around.map(|name| self.find_phase(name)).transpose()?;
        let whole = Picture::of_analysis(analysis, order);
        Ok(match centre.and_then(|centre| self.graph().get(centre)) {
            Some(centre) => whole.around(&centre.id),
            None => whole,
        })
    }
}
