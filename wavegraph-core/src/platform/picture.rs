//! Pictures of a repository.

use super::{Platform, Policy};
use crate::analysis::Analysis;
use crate::fix::{self, Fix, FixOptions};
use crate::report::picture::Picture;
use crate::report::picture::page::{Answer, Orders, Page};
use crate::{Error, Order, Phase};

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
        let centre = self.centre(around)?;
        let fixed = match order {
            Order::Fixed => fix_afresh(self.main()).1,
            _ => None,
        };
        let whole = Picture::of_analysis(fixed.as_ref().unwrap_or(self.main()), order);
        Ok(match centre {
            Some(centre) => whole.around(&centre.id),
            None => whole,
        })
    }

    /// One interactive HTML page with every environment and every [`Order`], which works offline.
    pub fn picture_page(&self, around: Option<&str>) -> Result<String, Error> {
        let centre = self.centre(around)?;
        let account = self.account(&Policy::default());
        let mut page = Page::new(self.title(), self.graph(), centre);
        for analysis in &self.analyses {
            let (fix, fixed) = fix_afresh(analysis);
            let orders = Orders::new(analysis, fix, fixed.as_ref());
            let judged = self.environments().iter();
            let answers = judged
                .filter(|it| analysis.own_environments().any(|own| own.name == it.name))
                .map(|it| Answer::new(it, &self.standing(&[it]), &account));
            page.add(&orders, answers);
        }
        Ok(page.render())
    }

    fn title(&self) -> String {
        let directory = self.loader.directory();
        let directory = directory.and_then(|directory| directory.canonicalize().ok());
        match directory.as_ref().and_then(|it| it.file_name()) {
            Some(name) => name.to_string_lossy().into_owned(),
            None => "Platform".into(),
        }
    }

    fn centre(&self, around: Option<&str>) -> Result<Option<&Phase>, Error> {
        let centre = around.map(|name| self.find_phase(name)).transpose()?;
        Ok(centre.and_then(|centre| self.graph().get(centre)))
    }
}

/// As `wavegraph fix --fresh`, with the analysis after it unless it changes nothing.
fn fix_afresh(analysis: &Analysis) -> (Fix, Option<Analysis>) {
    let options = FixOptions {
        fresh: true,
        ..FixOptions::default()
    };
    fix::run(analysis, &options)
}
