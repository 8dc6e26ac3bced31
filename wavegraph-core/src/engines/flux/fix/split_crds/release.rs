//! The edits of the release itself: it stops installing its CRDs, and must not delete them.

use serde_json::{Value as Json, json};
use wavegraph_source::manifest::{Delivery, RESOURCE_POLICY};

use super::Split;
use crate::engines::flux::fix::written::{is_its_own, span_of};
use crate::fix::Proposal;

impl<'a> Split<'a> {
    /// Has the release leave its CRDs out.
    pub(super) fn switch_off(&self, proposal: &mut Proposal<'a>) -> Result<(), &'static str> {
        if self.options.switches.is_empty() {
            if !self.options.in_crd_directory {
                return Err("the chart has no value that leaves its CRDs out");
            }
            self.set(proposal, "install.crds".to_owned(), json!("Skip"))?;
            self.set(proposal, "upgrade.crds".to_owned(), json!("Skip"))?;
        }
        for switch in &self.options.switches {
            self.set(proposal, format!("values.{switch}"), json!(false))?;
        }
        Ok(())
    }

    /// Sets a field of the release's spec.
    fn set(
        &self,
        proposal: &mut Proposal<'a>,
        dotted: String,
        value: Json,
    ) -> Result<(), &'static str> {
        let release = self.release;
        if !is_its_own(self.analysis, release, &dotted) {
            return Err("a patch sets how CRDs are installed for several releases at once");
        }
        let summary = format!("set {dotted} to {value} in {}", release.name());
        proposal.act(summary, span_of(release), move |editor| {
            let mut keys = vec!["spec"];
            keys.extend(dotted.split('.'));
            editor.set(&release.object.node, &keys, &value)
        });
        Ok(())
    }

    /// Has Helm keep the templated CRDs, since an upgrade deletes what the chart no longer renders.
    pub(super) fn protect(&self, proposal: &mut Proposal<'a>) -> Result<(), &'static str> {
        let release = self.release;
        let objects = release
            .objects
            .iter()
            .map(|&id| &self.analysis.assembly.object(id).object);
        let templated: Vec<_> = objects
            .filter(|crd| crd.is_crd() && crd.delivery == Delivery::Applied)
            .collect();
        if self.is_fresh || templated.is_empty() {
            return Ok(());
        }
        if release.is_suspended() {
            return Err("the release is suspended, so no protection would reach its CRDs");
        }
        if templated
            .iter()
            .all(|crd| crd.annotation(RESOURCE_POLICY).str() == "keep")
        {
            // A chart that keeps its CRDs by default has done so since it was installed. Only a value
            // that the user gave may not have reached the cluster yet.
            for dotted in self.options.keep.iter().chain(&self.options.annotations) {
                let given = self.values.at(dotted);
                if !given.is_null() {
                    proposal.protected_at.push(given.span);
                }
            }
            return Ok(());
        }
        let setting = self.keep_setting()?;
        let summary = format!("have Helm keep the CRDs of {}", release.name());
        proposal.protect(summary, span_of(release), move |editor| {
            let mut keys = vec!["spec", "values"];
            keys.extend(setting.dotted.split('.'));
            keys.extend(setting.annotation);
            editor.set(&release.object.node, &keys, &setting.value)
        });
        Ok(())
    }

    fn keep_setting(&self) -> Result<KeepSetting, &'static str> {
        if let Some(switch) = &self.options.keep {
            return Ok(KeepSetting {
                dotted: switch.clone(),
                annotation: None,
                value: json!(true),
            });
        }
        match &self.options.annotations {
            Some(annotations) => Ok(KeepSetting {
                dotted: annotations.clone(),
                annotation: Some(RESOURCE_POLICY),
                value: json!("keep"),
            }),
            None => Err("the chart cannot be told to keep its CRDs, so Helm would delete them"),
        }
    }
}

/// The value that has a chart keep its CRDs.
struct KeepSetting {
    /// Its path in the chart's values.
    dotted: String,
    /// One more key, if the path leads to annotations. It holds dots, so it cannot be part of the path.
    annotation: Option<&'static str>,
    value: Json,
}
