//! A real, empty Kubernetes control plane on loopback.

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use crate::server::{Server, free_ports};
use crate::{Output, Repo, Tool, tools};

/// etcd, an API server and a controller manager. With no nodes, pods are created but never start.
#[derive(Debug)]
pub struct Cluster {
    /// Declared first, so that they end before their directory goes.
    servers: Vec<Server>,
    files: Repo,
    kubectl: Tool,
    url: String,
    token: String,
}

impl Cluster {
    /// Starts one, which takes a few seconds, or skips the test if a program is missing.
    pub fn start() -> Option<Self> {
        let [etcd, api_server, controllers, kubectl, openssl] = tools([
            "etcd",
            "kube-apiserver",
            "kube-controller-manager",
            "kubectl",
            "openssl",
        ])?;
        let [client_port, peer_port, api_port] = free_ports();
        let files = Repo::empty();
        let token = files
            .run(&openssl, &["rand", "-hex", "16"])
            .success()
            .stdout
            .trim()
            .to_owned();
        let url = format!("https://127.0.0.1:{api_port}");
        let mut cluster = Self {
            servers: Vec::new(),
            files,
            kubectl,
            url,
            token,
        };
        cluster.write_credentials(&openssl);
        cluster.start_etcd(&etcd, client_port, peer_port);
        cluster.start_api_server(&api_server, client_port, api_port);
        cluster.start_controllers(&controllers);
        Some(cluster)
    }

    /// The file that makes its reader this cluster's administrator.
    pub fn kubeconfig(&self) -> PathBuf {
        self.files.path().join("kubeconfig")
    }

    /// Makes this the default cluster of the programs that run in `repo`, through `~/.kube/config`.
    pub fn attach(&self, repo: &Repo) {
        repo.write(
            repo.home().join(".kube/config"),
            self.files.read("kubeconfig"),
        );
    }

    /// The API server's address.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The administrator's bearer token.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// The API server's self-signed certificate, as PEM.
    pub fn certificate(&self) -> String {
        self.files.read("cert")
    }

    /// Runs `kubectl` against this cluster.
    pub fn kubectl(&self, args: &[&str]) -> Output {
        self.kubectl_with_input(args, "")
    }

    /// Runs `kubectl` against this cluster, with `input` on standard input.
    pub fn kubectl_with_input(&self, args: &[&str], input: &str) -> Output {
        let mut kubectl = self.files.command(&self.kubectl);
        Output::with_input(
            kubectl.env("KUBECONFIG", self.kubeconfig()).args(args),
            input,
        )
    }

    /// Applies manifests on the server, in the order written.
    pub fn apply(&self, manifests: &str) -> Output {
        self.kubectl_with_input(&["apply", "--server-side", "--filename=-"], manifests)
    }

    /// One throwaway key signs both the serving certificate and ServiceAccount tokens.
    fn write_credentials(&self, openssl: &Tool) {
        for arguments in [
            "ecparam -name prime256v1 -genkey -noout -out key",
            "req -x509 -key key -out cert -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1",
        ] {
            Output::of(self.files.command(openssl).args(arguments.split(' '))).success();
        }
        let certificate = self.files.path().join("cert");
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "empty",
            "contexts": [{"name": "empty", "context": {"cluster": "empty", "user": "admin"}}],
            "clusters": [{
                "name": "empty",
                "cluster": {"server": self.url, "certificate-authority": certificate},
            }],
            "users": [{"name": "admin", "user": {"token": self.token}}],
        });
        self.files.write("kubeconfig", kubeconfig.to_string());
        self.files.write(
            "tokens",
            format!("{},admin,admin,system:masters\n", self.token),
        );
    }

    fn start_etcd(&mut self, program: &Tool, client_port: u16, peer_port: u16) {
        let (client, peer) = (
            format!("http://127.0.0.1:{client_port}"),
            format!("http://127.0.0.1:{peer_port}"),
        );
        let mut command = self.files.command(program);
        command.args([
            "--data-dir=etcd",
            "--unsafe-no-fsync",
            &format!("--initial-cluster=default={peer}"),
            &format!("--listen-client-urls={client}"),
            &format!("--advertise-client-urls={client}"),
            &format!("--listen-peer-urls={peer}"),
            &format!("--initial-advertise-peer-urls={peer}"),
        ]);
        let mut server = Server::start(&mut command, &self.files.path().join("etcd.log"));
        server.await_port(client_port);
        self.servers.push(server);
    }

    fn start_api_server(&mut self, program: &Tool, etcd_port: u16, port: u16) {
        let mut command = self.files.command(program);
        command.args([
            &format!("--etcd-servers=http://127.0.0.1:{etcd_port}"),
            &format!("--secure-port={port}"),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--tls-cert-file=cert",
            "--tls-private-key-file=key",
            "--token-auth-file=tokens",
            "--authorization-mode=RBAC",
            "--service-account-key-file=key",
            "--service-account-signing-key-file=key",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged",
            // A call to a webhook then fails for want of endpoints, and never dials a Service's address.
            "--enable-aggregator-routing",
        ]);
        self.serve(&mut command, "api-server.log", &["get", "--raw=/readyz"]);
    }

    fn start_controllers(&mut self, program: &Tool) {
        let mut command = self.files.command(program);
        command.args([
            "--kubeconfig=kubeconfig",
            "--secure-port=0",
            "--leader-elect=false",
            "--service-account-private-key-file=key",
            "--root-ca-file=cert",
            "--flex-volume-plugin-dir=flex",
        ]);
        self.serve(
            &mut command,
            "controllers.log",
            &["get", "serviceaccount/default"],
        );
    }

    /// Starts a server and waits until `kubectl` succeeds with the arguments in `probe`.
    fn serve(&mut self, command: &mut Command, log: &str, probe: &[&str]) {
        let mut server = Server::start(command, &self.files.path().join(log));
        server.await_ready(|| {
            self.kubectl(&[probe, &["--request-timeout=10s"]].concat())
                .status
                == 0
        });
        self.servers.push(server);
    }
}
