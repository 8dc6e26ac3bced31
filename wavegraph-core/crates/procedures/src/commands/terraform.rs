//! `terraform`, `tofu` and `terragrunt`.

use crate::reader::Reader;
use crate::shell::Status;
use crate::{Action, TerraformCall, paths};

const DIRECTORY_FLAGS: [&str; 3] = ["chdir", "working-dir", "terragrunt-working-dir"];

impl Reader<'_> {
    pub(super) fn terraform(
        &mut self,
        directory: &str,
        program: &str,
        words: &[String],
    ) -> Option<Status> {
        // Go's own flag package takes one dash or two.
        let has = |name: &str| {
            words
                .iter()
                .any(|word| word.trim_start_matches('-').split('=').next() == Some(name))
        };
        if !words.iter().any(|word| word == "apply") || has("destroy") || has("refresh-only") {
            return None;
        }
        let named = words.iter().enumerate().find_map(|(at, word)| {
            let flag = word.strip_prefix('-')?.trim_start_matches('-');
            let (name, value) = flag.split_once('=').unzip();
            let value = value.or(words.get(at + 1).map(String::as_str));
            value.filter(|_| DIRECTORY_FLAGS.contains(&name.unwrap_or(flag)))
        });
        let directory = paths::join(directory, named.unwrap_or("."));
        let is_source =
            |name: &str| name.ends_with(".tf") || name.ends_with(".hcl") && !name.starts_with('.');
        match self.directory_with(&directory, is_source) {
            Ok(directory) => {
                let call = TerraformCall {
                    directory,
                    is_recursive: program == "terragrunt"
                        && (has("run-all") || has("all") || has("stack")),
                    is_partial: has("target"),
                };
                self.emit(Action::Terraform(call), None);
            }
            Err(reason) => self.unread(reason),
        }
        Some(Status::Success)
    }
}
