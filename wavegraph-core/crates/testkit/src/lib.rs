//! What wavegraph's tests share: scratch repositories, the `wavegraph` command, and real tools.
//!
//! ```no_run
//! use wavegraph_testkit::Repo;
//!
//! let repo = Repo::txtar("-- root.yaml --\nkind: Application\n");
//! let report = repo.check(&[]);
//! assert_eq!(report.faults(), ["blocked crd-order cert-manager"]);
//! assert_eq!(report.only("crd-order").location(), "apps/cert-manager.yaml:21");
//! repo.wavegraph(&["fix", "--write"]).success();
//! ```
//!
//! Everything here panics on failure, as a test should.

mod agreement;
mod cluster;
mod network;
mod output;
mod repo;
mod report;
mod server;
mod tofu;
mod tool;
mod vocabulary;

pub use cluster::Cluster;
pub use network::private_network;
pub use output::Output;
pub use repo::Repo;
pub use report::{Finding, Report};
pub use tofu::{Moto, Tofu};
pub use tool::{Tool, skip, tool, tools};
