//! The protocol of a module registry: find its service, list the versions, and ask where one lies.
//!
//! Follows `internal/registry/client.go` in opentofu/opentofu at f831fa1.

use std::path::Path;
use std::{fs, io};

use serde_json::Value as Json;
use wavegraph_source::manifest::Remote;
use wavegraph_source::read_text;

use super::constraint;
use super::hosts::Hosts;
use super::source::InRegistry;
use crate::remote::http::{self, Setting};
use crate::remote::program::Quota;
use crate::remote::{address, verify};

const SERVICE: &str = "modules.v1";
/// The largest answer of a registry, in bytes.
const ANSWER_SIZE: u64 = 32 << 20;

/// Where a registry says that a module's package lies.
pub(super) struct Location {
    /// As the `source` of a module.
    pub(super) source: String,
    /// The registry's token, if it asks for that to be sent there too.
    pub(super) login: Vec<Setting>,
}

struct Client<'a> {
    staging: &'a Path,
    login: Vec<Setting>,
}

struct Answer {
    /// Where it came from, after any redirect.
    url: String,
    headers: String,
    body: Vec<u8>,
}

pub(super) fn locate(wanted: InRegistry, constraint: &str, staging: &Path) -> io::Result<Location> {
    let hosts = Hosts::of_user();
    let quota = Quota {
        path: staging,
        bytes: ANSWER_SIZE,
    };
    let token = hosts.token(wanted.host, quota)?;
    let header = token.map(|it| {
        (
            "header",
            Some(format!("Authorization: Bearer {}", it.trim())),
        )
    });
    let client = Client {
        staging,
        login: Vec::from_iter(header),
    };
    let service = match hosts.service(wanted.host, SERVICE) {
        Some(url) => url.to_owned(),
        None => client.discover(wanted)?,
    };
    let module = format!("{}/{}", service.trim_end_matches('/'), wanted.module);
    let listed = client.get(&format!("{module}/versions"))?.json()?;
    let versions = listed["modules"][0]["versions"]
        .as_array()
        .into_iter()
        .flatten();
    let versions = versions.filter_map(|it| it["version"].as_str());
    let version = constraint::newest(versions, constraint).map_err(io::Error::other)?;
    client.location(&format!("{module}/{version}/download"))
}

impl Client<'_> {
    fn discover(&self, wanted: InRegistry) -> io::Result<String> {
        let origin = wanted.origin();
        let answer = self.get(&format!("{origin}/.well-known/terraform.json"))?;
        let services = answer.json()?;
        let service = services[SERVICE]
            .as_str()
            .ok_or_else(|| io::Error::other("its host has no registry of modules"))?;
        let url = answer.resolve(service);
        self.require_encryption(&origin, &url)?;
        Ok(url)
    }

    fn location(self, url: &str) -> io::Result<Location> {
        let answer = self.get(url)?;
        // Older registries answer with a header alone.
        let said = answer.json().unwrap_or_default();
        let written = said["location"].as_str().filter(|it| !it.is_empty());
        let written = written
            .or_else(|| answer.header("x-terraform-get"))
            .ok_or_else(|| io::Error::other("the registry does not say where it lies"))?;
        let is_relative = ["/", "./", "../"].iter().any(|it| written.starts_with(it));
        let wants_login = said["use_registry_credentials"].as_bool();
        let source = match is_relative || wants_login.is_some() {
            true => answer.resolve(written),
            false => written.to_owned(),
        };
        let mut login = Vec::new();
        if wants_login == Some(true) {
            self.require_encryption(url, &source)?;
            login = self.login;
        }
        Ok(Location { source, login })
    }

    /// A token that was sent encrypted to `from` must not go on to `to` in the clear.
    fn require_encryption(&self, from: &str, to: &str) -> io::Result<()> {
        if !self.login.is_empty() && from.starts_with("https:") && !to.starts_with("https:") {
            return Err(io::Error::other(
                "the registry asks for its token over plain HTTP",
            ));
        }
        Ok(())
    }

    fn get(&self, url: &str) -> io::Result<Answer> {
        address::vet(&Remote::File { url: url.into() }).map_err(io::Error::other)?;
        let [body, headers] = ["answer", "headers"].map(|name| self.staging.join(name));
        // For an answer without a body, curl may leave the file as it is.
        fs::write(&body, "")?;
        let mut settings = self.login.clone();
        settings.push(("dump-header", Some(headers.display().to_string())));
        settings.push(("write-out", Some("%{url_effective}".into())));
        let quota = Quota {
            path: &body,
            bytes: ANSWER_SIZE,
        };
        Ok(Answer {
            url: http::get_and_print(url, &settings, quota)?,
            headers: read_text(&headers)?,
            body: fs::read(&body)?,
        })
    }
}

impl Answer {
    fn json(&self) -> io::Result<Json> {
        let invalid =
            |cause| io::Error::other(format!("the registry's answer is no JSON: {cause}"));
        verify::is_data(&self.body).map_err(invalid)?;
        serde_json::from_slice(&self.body).map_err(|_| invalid("it does not parse"))
    }

    /// The last one counts, since those of redirects come before it.
    fn header(&self, name: &str) -> Option<&str> {
        let mut pairs = self
            .headers
            .lines()
            .rev()
            .filter_map(|it| it.split_once(':'));
        let (_, value) = pairs.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value.trim())
    }

    fn resolve(&self, reference: &str) -> String {
        let url = self.url.split('?').next().unwrap_or_default();
        http::resolve(url.rsplit_once('/').map_or(url, |it| it.0), reference)
    }
}
