//! Running a test where loopback is the only network.

use std::io::Write;
use std::process::Command;
use std::{env, io};

use crate::tool::test_name;
use crate::{Output, Tool, skip, tools};

/// Set in the copy of the test that runs inside the namespace.
const INSIDE: &str = "WAVEGRAPH_PRIVATE_NETWORK";
const FINISHED: &str = "the test finished in its private network";

/// Runs a test in a network namespace of its own, so that real tools reach only what the test starts.
///
/// This must be the whole test, since the test binary is run again for it. Every process that the test
/// leaves behind ends with it. Where namespaces are not allowed, the test is skipped.
///
/// ```no_run
/// wavegraph_testkit::private_network(|| {
///     let Some(cluster) = wavegraph_testkit::Cluster::start() else { return };
///     cluster.kubectl(&["get", "namespaces"]).success();
/// });
/// ```
pub fn private_network(test: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        test();
        println!("{FINISHED}");
        return;
    }
    let Some([unshare, ip]) = tools(["unshare", "ip"]) else {
        return;
    };
    if Output::of(isolated(&unshare, &ip).arg("true")).status != 0 {
        skip::<()>("this user cannot create a network namespace");
        return;
    }
    let mut command = isolated(&unshare, &ip);
    command
        .arg(env::current_exe().expect("the test binary has a path"))
        .env(INSIDE, "1");
    let output =
        Output::of(command.args([&test_name(), "--exact", "--include-ignored", "--nocapture"]));
    let output = output.success().says(FINISHED);
    // What the inner test printed includes any notice that it was skipped.
    io::stderr()
        .write_all(output.stderr.as_bytes())
        .expect("a writable stream");
}

fn isolated(unshare: &Tool, ip: &Tool) -> Command {
    let mut command = Command::new(unshare);
    command.args(["--map-root-user", "--net", "--pid", "--kill-child"]);
    command
        .args(["sh", "-c", r#""$0" link set lo up && exec "$@""#])
        .arg(ip);
    command
}
