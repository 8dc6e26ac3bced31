//! The Flux provider's resource.

use wavegraph_hcl::Value;

/// Follows `internal/provider/resource_bootstrap_git.go` in fluxcd/terraform-provider-flux.
#[derive(Clone, Copy)]
pub(crate) struct FluxBootstrapGit<'a>(pub(crate) &'a Value);

impl<'a> FluxBootstrapGit<'a> {
    pub(crate) const TYPE: &'static str = "flux_bootstrap_git";

    /// The directory of the repository that Flux is pointed at.
    pub(crate) fn path(self) -> Option<&'a str> {
        self.0.at("path").as_str()
    }

    /// Where Flux is installed.
    pub(crate) fn namespace(self) -> &'a str {
        self.0.at("namespace").as_str().unwrap_or("flux-system")
    }
}
