//! Shell commands in which a repository's names stay text.

use std::fmt::{self, Write};

/// Bash that is safe to run: literal text of wavegraph's own, and quoted words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shell(String);

/// Like `format!`, but every argument becomes one word, unless it is a [`Shell`] already.
macro_rules! sh {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        // `concat!` stops the template from capturing a variable, which would not be quoted.
        $crate::runbook::shell::Shell::trusted(format!(
            concat!($template) $(, $crate::runbook::shell::Quote::quoted(&$argument))*
        ))
    };
}
pub(crate) use sh;

impl Shell {
    /// For [`sh!`] alone.
    pub(crate) fn trusted(text: String) -> Shell {
        Shell(text)
    }

    /// These parts, with spaces between those that are not empty.
    pub(crate) fn words(parts: impl IntoIterator<Item = impl Quote>) -> Shell {
        let parts = parts.into_iter().map(|part| part.quoted().0);
        Shell(
            parts
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    /// A path from the top of the repository, in a form that no program takes for an option.
    pub(crate) fn path(path: &str) -> Shell {
        // An absolute path on disk starts like one in a mounted tree, but has no encoded label.
        let labelled = path
            .contains("%2F")
            .then(|| wavegraph_source::path::labelled(path));
        match labelled.as_deref().unwrap_or(path) {
            "" | "." => ".".quoted(),
            path if path.starts_with("../") || path.starts_with('/') => path.quoted(),
            path => format!("./{path}").quoted(),
        }
    }

    /// The value of a variable whose name wavegraph chose. The command fails if it is not set.
    pub(crate) fn variable(name: &str) -> Shell {
        sh!("\"${{{}:?}}\"", name)
    }

    /// The names that [`Shell::variable`] has put in `script`.
    pub(crate) fn variables_in(script: &str) -> impl Iterator<Item = &str> {
        let names = script.split("\"${").skip(1);
        let names = names.filter_map(|rest| Some(rest.split_once(":?}\"")?.0));
        let is_part = |it: char| it.is_ascii_alphanumeric() || it == '_';
        names.filter(move |name| name.starts_with(char::is_uppercase) && name.chars().all(is_part))
    }

    /// This command with more arguments.
    pub(crate) fn with(self, arguments: impl IntoIterator<Item = Shell>) -> Shell {
        Shell::words(std::iter::once(self).chain(arguments))
    }

    /// Runs `body` only if this command succeeds.
    pub(crate) fn guarding(self, body: impl IntoIterator<Item = Shell>) -> Vec<Shell> {
        let body = body.into_iter().map(|line| sh!("  {}", line));
        std::iter::once(sh!("if {}; then", self))
            .chain(body)
            .chain([sh!("fi")])
            .collect()
    }
}

impl fmt::Display for Shell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

pub(crate) trait Quote {
    fn quoted(&self) -> Shell;
}

impl Quote for Shell {
    fn quoted(&self) -> Shell {
        self.clone()
    }
}

impl<T: Quote + ?Sized> Quote for &T {
    fn quoted(&self) -> Shell {
        T::quoted(self)
    }
}

impl Quote for String {
    fn quoted(&self) -> Shell {
        self.as_str().quoted()
    }
}

/// One word on one line, in the plainest form that neither Bash, a terminal nor shellcheck misreads.
impl Quote for str {
    fn quoted(&self) -> Shell {
        let is_bare = |c: char| c.is_ascii_alphanumeric() || "_-./:=@%+".contains(c);
        if !self.is_empty() && self.chars().all(is_bare) && !RESERVED.contains(&self) {
            return Shell(self.to_owned());
        }
        if self.chars().all(|c| is_legible(c) && !"'\\$`~".contains(c)) {
            return Shell(format!("'{self}'"));
        }
        let mut word = String::from("$'");
        for c in self.chars() {
            match c {
                '\'' | '\\' => word.extend(['\\', c]),
                '\n' => word.push_str("\\n"),
                // Bash would end the word here, and so name something else.
                '\0' => word.push(char::REPLACEMENT_CHARACTER),
                _ if is_legible(c) => word.push(c),
                _ => c
                    .encode_utf8(&mut [0; 4])
                    .bytes()
                    .for_each(|byte| _ = write!(word, "\\x{byte:02x}")),
            }
        }
        Shell(word + "'")
    }
}

/// Words that shellcheck takes for syntax even as arguments.
const RESERVED: &[&str] = &["do", "done", "elif", "else", "esac", "fi", "then"];

fn is_legible(c: char) -> bool {
    c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric()
}

/// Prose on one line, without the characters that steer a terminal or reorder text.
pub(crate) fn inert(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| {
            if steers(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use wavegraph_testkit::Repo;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn bash_reads_back_every_word(words in prop::collection::vec("([^\0]|[ -~\n\t\r]){0,12}", 1..50)) {
            let command = sh!("printf '%s\\0' {}", Shell::words(&words)).to_string();
            prop_assert!(!command.contains('\n'));
            let output = Repo::empty().run("bash", &["-c", &command]).success();
            prop_assert_eq!(output.stdout.split_terminator('\0').collect::<Vec<_>>(), words);
        }
    }

    #[test]
    fn a_path_is_never_an_option() {
        assert_eq!(Shell::path("-rf").to_string(), "./-rf");
        assert_eq!(Shell::path("").to_string(), ".");
    }
}
