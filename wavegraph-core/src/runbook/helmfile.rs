//! The command line for a helmfile.

use super::shell::{Shell, sh};
use crate::engines::helmfile::HelmfileRelease;

/// `helmfile`, pointed at the file and environment that hold `release`.
pub(super) fn helmfile(release: &HelmfileRelease) -> Shell {
    let environment =
        Some(&release.environment).filter(|name| !matches!(name.as_str(), "" | "default"));
    sh!("helmfile --file={}", Shell::path(&release.file))
        .with(environment.map(|name| sh!("--environment={}", name)))
}
