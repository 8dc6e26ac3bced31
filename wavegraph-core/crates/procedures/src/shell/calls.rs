//! Finds what a command's name stands for, and follows functions and other scripts.

use std::rc::Rc;
use std::sync::Arc;

use wavegraph_source::{SourceFile, path};

use super::script::Script;
use super::state::{Flow, Shell, Status};
use crate::reader::Reader;
use crate::stream::{Piece, Stream};
use crate::{commands, holes, paths};

/// Why `curl … | sh` is not followed.
pub(crate) const DOWNLOADED_SCRIPT: &str = "it runs a script that it downloads";

const SHELLS: [&str; 6] = ["sh", "bash", "zsh", "dash", "ash", "ksh"];
const INTERPRETERS: [&str; 7] = ["python", "python3", "node", "ruby", "perl", "pwsh", "deno"];
/// Programs whose output, for `eval`, only sets variables.
const ENVIRONMENT_PRINTERS: [&str; 9] = [
    "ssh-agent",
    "mise",
    "direnv",
    "brew",
    "pyenv",
    "minikube",
    "op",
    "aws",
    "getopt",
];

/// Whether a file is for a shell, by its first line or else by its name.
pub(crate) fn is_shell_script(name: &str, text: &str) -> bool {
    match text.lines().next().and_then(|line| line.strip_prefix("#!")) {
        Some(line) => line.split([' ', '/']).any(|word| SHELLS.contains(&word)),
        None => matches!(path::extension(name), "sh" | "bash" | "zsh"),
    }
}

impl Reader<'_> {
    /// Runs a command whose words are expanded already.
    pub(crate) fn run_words(&mut self, shell: &mut Shell, words: &[String]) -> Status {
        let Some((name, arguments)) = words.split_first() else {
            return Status::Success;
        };
        match shell.functions.get(name.as_str()).cloned() {
            Some((script, body)) => self.unless_running(&words.join(" "), |reader| {
                let outer = Frame::enter(shell, arguments);
                let status = reader.run_block_of(shell, script, &body);
                outer.leave(shell, status)
            }),
            None => self.run_program(shell, words),
        }
    }

    /// A function or a script that calls itself as it was called only tries again, asks again, or
    /// becomes root.
    fn unless_running(&mut self, call: &str, work: impl FnOnce(&mut Self) -> Status) -> Status {
        let call = holes::plain(call);
        if self.running.contains(&call) {
            return Status::Presumed;
        }
        self.running.push(call);
        let status = work(self);
        self.running.pop();
        status
    }

    /// As `run_words`, without looking for a function.
    pub(crate) fn run_program(&mut self, shell: &mut Shell, words: &[String]) -> Status {
        let Some((name, arguments)) = words.split_first() else {
            return Status::Success;
        };
        let status = self.nested(|reader| {
            let builtin = reader.run_builtin(shell, name, arguments);
            builtin.unwrap_or_else(|| reader.run_named(shell, name, arguments))
        });
        status.unwrap_or(Status::Unknown)
    }

    fn run_named(&mut self, shell: &mut Shell, name: &str, arguments: &[String]) -> Status {
        let program = commands::program_name(name);
        let program = program.as_str();
        let is_path = name.contains('/');
        if is_path && !commands::is_tool(program) && self.is_own_program(shell, name) {
            return self.call_script(shell, name, arguments);
        }
        match program {
            "source" | "." => return self.source(shell, arguments),
            "eval" => return self.evaluate(shell, &arguments.join(" ")),
            _ if SHELLS.contains(&program) => return self.call_shell(shell, arguments),
            _ if INTERPRETERS.contains(&program) => self.call_interpreter(shell, arguments),
            _ => {}
        }
        if let Some(status) = self.run_wrapper(shell, program, arguments) {
            return status;
        }
        let mark = self.mark();
        if let Some(status) = self.run_tool(shell, program, arguments) {
            if shell.ignores_failures {
                self.unchecked_since(mark);
            }
            return status;
        }
        let status = (self.run_runner(shell, program, arguments))
            .or_else(|| self.run_listing(shell, program, arguments))
            .or_else(|| self.run_filter(shell, program, arguments))
            .or_else(|| self.run_text_tool(shell, program, arguments));
        status.unwrap_or_else(|| self.run_unknown(shell, name, arguments))
    }

    fn is_own_program(&self, shell: &Shell, name: &str) -> bool {
        matches!(path::extension(name), "sh" | "bash")
            || self.resolve_file(&shell.directory, name).is_some()
            || self.written_to(&shell.directory, name).is_some()
    }

    fn run_unknown(&mut self, shell: &mut Shell, name: &str, arguments: &[String]) -> Status {
        let next = arguments
            .first()
            .map(|next| commands::program_name(next))
            .unwrap_or_default();
        // An unset `$SUDO` is nothing, and `retry kubectl …` runs what follows.
        let is_prefix = holes::is_unset(name) && !arguments.is_empty() && !next.starts_with('-');
        if is_prefix && (commands::is_tool(&next) || arguments[0].contains('/'))
            || name.contains("retry")
        {
            let start = arguments
                .iter()
                .position(|word| word.parse::<u32>().is_err() && !word.starts_with('-'));
            let mark = self.mark();
            let status = self.run_words(shell, &arguments[start.unwrap_or(0)..]);
            if !is_prefix {
                self.may_fail_since(mark);
            }
            return status;
        }
        let has_flag =
            |flags: [&str; 2]| arguments.iter().any(|word| flags.contains(&word.as_str()));
        if holes::has_hole(name) && has_flag(["apply", "install"]) {
            self.unread(format!("the program `{}` is not known", holes::plain(name)));
        }
        self.write(vec![Piece::output_of(path::file_name(name))]);
        Status::Presumed
    }

    fn call_shell(&mut self, shell: &mut Shell, arguments: &[String]) -> Status {
        let mut rest = arguments;
        let mut letters = String::new();
        while let [flag, more @ ..] = rest
            && flag.starts_with('-')
        {
            letters.push_str(if flag.starts_with("--") { "" } else { flag });
            rest = if flag.ends_with('o') {
                more.get(1..).unwrap_or_default()
            } else {
                more
            };
        }
        let mut child = shell.child();
        match rest {
            _ if letters.contains('n') => Status::Success,
            [text, more @ ..] if letters.contains('c') => {
                child.arguments = Rc::new(more.iter().skip(1).cloned().collect());
                child.name = more.first().map_or("sh", String::as_str).into();
                self.evaluate(&mut child, text)
            }
            [file, more @ ..] if !letters.contains('s') => self.call_script(shell, file, more),
            _ => {
                child.arguments = Rc::new(rest.to_vec());
                let input = self.take_input();
                self.run_stream(&mut child, input)
            }
        }
    }

    fn evaluate(&mut self, shell: &mut Shell, text: &str) -> Status {
        if let Some(stream) = self.packed(text.trim()).cloned() {
            return self.run_stream(shell, stream);
        }
        if holes::is_hole(text.trim()) {
            self.unread("it runs text that is not known");
            return Status::Presumed;
        }
        // Parsing costs far more than copying.
        if !self.spend(text.len() / 16) {
            return Status::Unknown;
        }
        self.include(shell, Script::computed(self.cache, text, self.span()))
    }

    fn run_stream(&mut self, shell: &mut Shell, stream: Stream) -> Status {
        let prints_environment = |reason: &str| {
            ENVIRONMENT_PRINTERS
                .iter()
                .any(|name| reason.ends_with(&format!("`{name}`")))
        };
        match stream.as_slice() {
            [Piece::File(file)] => return self.call_script(shell, &paths::absolute(file), &[]),
            [Piece::Unknown(reason)] if prints_environment(reason) => {}
            [Piece::Manifests(crate::Content::Url(_), _)] => self.unread(DOWNLOADED_SCRIPT),
            pieces if pieces.iter().all(|piece| matches!(piece, Piece::Text(_))) => {
                let text = self.text_of(stream);
                return self
                    .nested(|reader| reader.evaluate(shell, &text))
                    .unwrap_or(Status::Unknown);
            }
            _ => self.unread("it runs text that is not known"),
        }
        Status::Presumed
    }

    fn script_file(&mut self, shell: &Shell, name: &str) -> Result<Arc<SourceFile>, String> {
        let path = self.locate(&shell.directory, name)?;
        if holes::has_hole(&path) {
            return Err(format!("the path of the script `{path}` is not known"));
        }
        if !self.sources.is_file(&path) {
            return Err(format!("the script `{path}` is not in the repository"));
        }
        self.sources
            .file(&path)
            .map_err(|error| format!("{path} {error}"))
    }

    pub(crate) fn call_script(
        &mut self,
        shell: &Shell,
        name: &str,
        arguments: &[String],
    ) -> Status {
        let mut child = shell.child();
        child.arguments = Rc::new(arguments.to_vec());
        if let Some(stream) = self.written_to(&shell.directory, name).cloned() {
            return self
                .nested(|reader| reader.run_stream(&mut child, stream))
                .unwrap_or(Status::Unknown);
        }
        match self.script_file(shell, name) {
            Ok(file) if is_shell_script(&file.path, &file.text) || is_plain_text(&file) => {
                self.note_call(file.path.clone());
                return self.run_file(&mut child, &file);
            }
            Ok(file) => self.call_foreign(&file),
            Err(reason) => self.unread(reason),
        }
        self.write(vec![Piece::output_of(path::file_name(name))]);
        Status::Presumed
    }

    /// Runs a script in a shell that was made for it.
    pub(crate) fn run_file(&mut self, shell: &mut Shell, file: &Arc<SourceFile>) -> Status {
        shell.name = paths::absolute(&file.path).into();
        shell.set("BASH_SOURCE", paths::absolute(&file.path));
        let interpreter = file
            .text
            .lines()
            .next()
            .filter(|line| line.starts_with("#!"));
        let mut flags = interpreter.unwrap_or_default().split(" -").skip(1);
        shell.ignores_failures =
            !flags.any(|letters| letters.trim().starts_with('e') || letters.trim().ends_with('e'));
        let call = format!(
            "{} {} in {}",
            shell.name,
            shell.arguments.join(" "),
            shell.directory
        );
        self.unless_running(&call, |reader| {
            reader.run_script(shell, Script::of_file(reader.cache, file))
        })
    }

    fn call_interpreter(&mut self, shell: &Shell, arguments: &[String]) {
        let name = arguments.iter().find(|word| !word.starts_with('-'));
        if let Some(Ok(file)) = name.map(|name| self.script_file(shell, name)) {
            self.call_foreign(&file);
        }
    }

    /// A program in another language matters only if it looks as if it changed a cluster.
    fn call_foreign(&mut self, file: &SourceFile) {
        let mentions = |words: &[&str]| words.iter().any(|word| file.text.contains(word));
        self.spend(file.text.len() / 4096);
        if mentions(&["kubectl", "helm", "kubernetes"]) && mentions(&["apply", "install", "create"])
        {
            self.unread(format!("`{}` is not a shell script", file.path));
        }
    }

    fn source(&mut self, shell: &mut Shell, arguments: &[String]) -> Status {
        let Some((name, arguments)) = arguments.split_first() else {
            return Status::Failure;
        };
        if let Some(stream) = self.written_to(&shell.directory, name).cloned() {
            let text = self.text_of(stream);
            return if holes::is_hole(text.trim()) {
                Status::Presumed
            } else {
                self.evaluate(shell, &text)
            };
        }
        let file = match self.script_file(shell, name) {
            Ok(file) => file,
            Err(reason) => {
                // Files of settings are often kept out of Git, and only set variables.
                if matches!(path::extension(name), "sh" | "bash")
                    && !path::file_name(name).contains("env")
                {
                    self.unread(reason);
                }
                return Status::Presumed;
            }
        };
        self.note_call(file.path.clone());
        let (variable, outer_source) = shell.saved("BASH_SOURCE");
        shell.set(&variable, paths::absolute(&file.path));
        let outer_arguments = (!arguments.is_empty())
            .then(|| std::mem::replace(&mut shell.arguments, Rc::new(arguments.to_vec())));
        let status = self.include(shell, Script::of_file(self.cache, &file));
        if shell.flow == Flow::Return {
            shell.flow = Flow::Next;
        }
        shell.arguments = outer_arguments.unwrap_or_else(|| shell.arguments.clone());
        shell.restore(variable, outer_source);
        status
    }
}

/// A shell runs a file that names no interpreter.
fn is_plain_text(file: &SourceFile) -> bool {
    path::extension(&file.path).is_empty()
        && !file.text.starts_with("#!")
        && !file.text.contains('\0')
}

/// What a function's caller had, while the function runs.
struct Frame(Shell);

impl Frame {
    fn enter(shell: &mut Shell, arguments: &[String]) -> Frame {
        Frame(Shell {
            arguments: std::mem::replace(&mut shell.arguments, Rc::new(arguments.to_vec())),
            shifted: std::mem::take(&mut shell.shifted),
            hidden: std::mem::take(&mut shell.hidden),
            may_have_left: std::mem::take(&mut shell.may_have_left),
            is_in_loop: std::mem::take(&mut shell.is_in_loop),
            ..Shell::default()
        })
    }

    fn leave(self, shell: &mut Shell, status: Status) -> Status {
        let Frame(outer) = self;
        for (name, variable) in std::mem::replace(&mut shell.hidden, outer.hidden) {
            shell.restore(name, variable);
        }
        shell.arguments = outer.arguments;
        shell.shifted = outer.shifted;
        shell.is_in_loop = outer.is_in_loop;
        if shell.flow == Flow::Return {
            shell.flow = Flow::Next;
        }
        match std::mem::replace(&mut shell.may_have_left, outer.may_have_left) {
            true => Status::Presumed,
            false => status,
        }
    }
}
