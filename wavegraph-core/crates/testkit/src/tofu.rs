//! OpenTofu with providers that need no registry, and an imitation of S3.

use std::process::Command;

use crate::server::{Server, free_ports};
use crate::tool::prefix;
use crate::{Output, Repo, Tool, skip, tool};

/// `tofu` in one repository, with the aws, helm, kubernetes, local and random providers at hand.
///
/// A provider without an address dials a default one, so use [`private_network`](crate::private_network).
#[derive(Debug)]
pub struct Tofu<'a> {
    repo: &'a Repo,
    program: Tool,
}

impl<'a> Tofu<'a> {
    /// Makes every `tofu` that runs in `repo`, from a script too, take its providers from disk.
    ///
    /// Skips the test if `tofu` or the providers are missing.
    pub fn offline(repo: &'a Repo) -> Option<Self> {
        let program = tool("tofu")?;
        let mirror = prefix().join("plugins");
        if !mirror.is_dir() {
            return skip("the Terraform providers are not installed");
        }
        let settings = format!(
            "disable_checkpoint = true\nprovider_installation {{\n  filesystem_mirror {{ path = {mirror:?} }}\n}}\n"
        );
        // OpenTofu and Terraform both read this file.
        repo.write(repo.home().join(".terraformrc"), settings);
        Some(Self { repo, program })
    }

    /// The command for a directory of the repository, without colour or prompts.
    pub fn command(&self, directory: &str) -> Command {
        let mut command = self.repo.command(&self.program);
        command.current_dir(self.repo.path().join(directory));
        command.envs([
            ("TF_CLI_ARGS", "-no-color"),
            ("TF_INPUT", "0"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
        ]);
        command
    }

    /// Runs `tofu` in a directory of the repository.
    pub fn run(&self, directory: &str, args: &[&str]) -> Output {
        Output::of(self.command(directory).args(args))
    }

    /// Runs `init`, which must succeed, and gives the result of `apply`.
    #[track_caller]
    pub fn apply(&self, directory: &str) -> Output {
        self.run(directory, &["init"]).success();
        self.run(directory, &["apply", "-auto-approve"])
    }
}

/// moto, an imitation of AWS, on loopback.
#[derive(Debug)]
pub struct Moto {
    _server: Server,
    _files: Repo,
    url: String,
}

impl Moto {
    /// Starts one, or skips the test if it is not installed.
    pub fn start() -> Option<Self> {
        let program = tool("moto_server")?;
        let [port] = free_ports();
        let files = Repo::empty();
        let mut command = files.command(program);
        command.args(["--host", "127.0.0.1", "--port", &port.to_string()]);
        let mut server = Server::start(&mut command, &files.path().join("moto.log"));
        server.await_port(port);
        Some(Self {
            _server: server,
            _files: files,
            url: format!("http://127.0.0.1:{port}"),
        })
    }

    /// Its address.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Points these AWS profiles at this server, for the programs that run in `repo`.
    ///
    /// An S3 backend also needs `use_path_style = true`, and the provider [`Moto::provider_settings`].
    pub fn attach(&self, repo: &Repo, profiles: &[&str]) {
        let section = |profile: &&str| {
            format!(
                "[profile {profile}]\nregion = us-east-1\nendpoint_url = {}\n\
                 aws_access_key_id = test\naws_secret_access_key = test\n",
                self.url
            )
        };
        repo.write(
            repo.home().join(".aws/config"),
            profiles.iter().map(section).collect::<String>(),
        );
    }

    /// Lines for an `aws` provider block. The proxy catches the calls whose host has an account prefixed.
    pub fn provider_settings(&self) -> String {
        format!(
            "s3_use_path_style = true\nskip_metadata_api_check = true\n\
             http_proxy = \"{}\"\nno_proxy = \"127.0.0.1\"\n",
            self.url
        )
    }
}
