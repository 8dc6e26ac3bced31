//! Runs a health script as `ExecuteHealthLua` in `util/lua/lua.go` does, within limits.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::chunk::ChunkMode;
use mlua::{Function, HookTriggers, Lua, LuaOptions, MultiValue, StdLib, Table, VmState};
use wavegraph_graph::holds_ciphertext;
use wavegraph_source::{Node, Value};

/// The most instructions of one run. Real scripts take a few hundred.
const STEP_LIMIT: u32 = 1_000_000;
const STEPS_BETWEEN_CHECKS: u32 = 100;
const MEMORY_LIMIT: usize = 64 << 20;
/// The time that all heavy runs of one analysis may take together. The clock has no say in the others,
/// so a slow machine changes no verdict.
const TIME_LIMIT: Duration = Duration::from_secs(3);
/// A run is heavy past either of these.
const HEAVY_STEPS: u32 = 5_000;
const HEAVY_MEMORY: usize = 1 << 20;

const OUT_OF_TIME: &str = "scripts pass the limit of 3 seconds in all";
const OUT_OF_MEMORY: &str = "it passes the limit of 64 MB";

/// Parts of syntax errors for text that gopher-lua may accept, or that passes a limit of this Lua alone.
const DOUBTFUL_ERRORS: [&str; 7] = [
    "escape",
    "hexadecimal digit",
    "malformed number",
    "too many",
    "too complex",
    "overflow",
    "limit",
];

/// The most characters of a script's error that a report shows.
const SHOWN_OF_ERROR: usize = 200;

/// Why wavegraph cannot tell what a script does. It completes "…, since".
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Undecided(pub(super) String);

impl From<mlua::Error> for Undecided {
    fn from(error: mlua::Error) -> Undecided {
        match error {
            mlua::Error::MemoryError(_) => Undecided(OUT_OF_MEMORY.into()),
            other => Undecided(format!("Lua failed: {}", first_line(&other.to_string()))),
        }
    }
}

pub(super) enum Program {
    Compiled {
        function: Function,
        has_open_libraries: bool,
    },
    /// Argo CD cannot parse it either.
    Invalid(String),
}

/// What a script makes of one object in one state.
pub(super) struct Answer {
    /// Unless it says Healthy, what it does instead, as the rest of a sentence.
    pub(super) objection: Option<String>,
    pub(super) reads: Reads,
}

/// What a script has looked at.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reads {
    /// Anything but the status.
    pub(super) object: bool,
    pub(super) status: bool,
    /// A part of the status that may be different in a real cluster.
    pub(super) guess: bool,
}

/// What the current run has used.
struct Meter {
    steps: u32,
    started: Instant,
    memory_before: usize,
    is_heavy: bool,
    time_left: Duration,
    stopped_by: Option<String>,
}

impl Meter {
    fn restart(&mut self, lua: &Lua) -> Result<(), Undecided> {
        if self.time_left.is_zero() {
            return Err(Undecided(OUT_OF_TIME.into()));
        }
        self.steps = 0;
        self.started = Instant::now();
        self.memory_before = lua.used_memory();
        self.is_heavy = false;
        self.stopped_by = None;
        Ok(())
    }

    fn weigh(&mut self, lua: &Lua) {
        self.is_heavy |=
            self.steps > HEAVY_STEPS || lua.used_memory() > self.memory_before + HEAVY_MEMORY;
    }

    fn check(&mut self, lua: &Lua) -> mlua::Result<VmState> {
        self.steps += STEPS_BETWEEN_CHECKS;
        self.weigh(lua);
        if self.steps > STEP_LIMIT {
            Err(self.stop("it passes the limit of a million steps".into()))
        } else if self.is_heavy && self.started.elapsed() > self.time_left {
            Err(self.stop(OUT_OF_TIME.into()))
        } else {
            Ok(VmState::Continue)
        }
    }

    fn stop(&mut self, reason: String) -> mlua::Error {
        mlua::Error::runtime(self.stopped_by.get_or_insert(reason))
    }

    fn finish(&mut self, lua: &Lua) -> Result<(), Undecided> {
        self.weigh(lua);
        if self.is_heavy {
            self.time_left = self.time_left.saturating_sub(self.started.elapsed());
            // Garbage from this run would hide how much the next one takes.
            lua.gc_collect()?;
        }
        self.stopped_by
            .take()
            .map_or(Ok(()), |reason| Err(Undecided(reason)))
    }
}

pub(super) struct Sandbox {
    lua: Lua,
    /// What `sandbox.lua` returns.
    prepare: Function,
    meter: Rc<RefCell<Meter>>,
}

impl Sandbox {
    pub(super) fn new() -> Result<Sandbox, Undecided> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::MATH;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let meter = Rc::new(RefCell::new(Meter {
            steps: 0,
            started: Instant::now(),
            memory_before: 0,
            is_heavy: false,
            time_left: TIME_LIMIT,
            stopped_by: None,
        }));

        let shared = Rc::clone(&meter);
        let give_up = lua.create_function(move |_, reason: Option<String>| {
            let reason = reason.unwrap_or_else(|| OUT_OF_MEMORY.into());
            Err::<(), _>(shared.borrow_mut().stop(reason))
        })?;
        let shared = Rc::clone(&meter);
        let has_given_up =
            lua.create_function(move |_, ()| Ok(shared.borrow().stopped_by.is_some()))?;
        let statuses: Table = lua
            .load(include_str!("statuses.lua"))
            .set_name("=statuses")
            .call(())?;
        let prepare = lua
            .load(include_str!("sandbox.lua"))
            .set_name("=library")
            .call((give_up, has_given_up, statuses))?;

        let shared = Rc::clone(&meter);
        let triggers = HookTriggers::new().every_nth_instruction(STEPS_BETWEEN_CHECKS);
        lua.set_hook(triggers, move |lua, _| shared.borrow_mut().check(lua))?;
        lua.set_memory_limit(MEMORY_LIMIT)?;
        Ok(Sandbox {
            lua,
            prepare,
            meter,
        })
    }

    pub(super) fn compile(
        &self,
        text: &str,
        has_open_libraries: bool,
    ) -> Result<Program, Undecided> {
        if text.contains("${") || holds_ciphertext(text) {
            return Err(Undecided("it holds a value that is filled in later".into()));
        }
        let chunk = self
            .lua
            .load(text)
            .set_name("=line")
            .set_mode(ChunkMode::Text);
        let message = match chunk.into_function() {
            Ok(function) => {
                return Ok(Program::Compiled {
                    function,
                    has_open_libraries,
                });
            }
            Err(mlua::Error::SyntaxError { message, .. }) => first_line(&message),
            Err(other) => return Err(other.into()),
        };
        // `{{` may start a table in a table, or a template that another tool fills in.
        if text.contains("{{") || DOUBTFUL_ERRORS.iter().any(|part| message.contains(part)) {
            return Err(Undecided(format!("wavegraph cannot parse it ({message})")));
        }
        Ok(Program::Invalid(message))
    }

    /// `decodeValue`.
    pub(super) fn value(&self, node: &Node) -> Result<mlua::Value, Undecided> {
        Ok(match &node.value {
            Value::Null => mlua::Value::Nil,
            Value::Bool(value) => mlua::Value::Boolean(*value),
            Value::Int(value) => mlua::Value::Number(*value as f64),
            Value::Float(value) => mlua::Value::Number(*value),
            Value::Str(text) => mlua::Value::String(self.lua.create_string(text.as_str())?),
            Value::Seq(items) => {
                let table = self.lua.create_table()?;
                for item in items.iter() {
                    table.raw_push(self.value(item)?)?;
                }
                mlua::Value::Table(table)
            }
            Value::Map(entries) => {
                let table = self.lua.create_table()?;
                for entry in entries.iter() {
                    table.raw_set(entry.key.as_str(), self.value(&entry.value)?)?;
                }
                mlua::Value::Table(table)
            }
        })
    }

    /// Runs `program` on `object`, with the status of that name in `statuses.lua`.
    pub(super) fn run(
        &self,
        program: &Program,
        object: &mlua::Value,
        status: &str,
    ) -> Result<Answer, Undecided> {
        let (function, has_open_libraries) = match program {
            Program::Compiled {
                function,
                has_open_libraries,
            } => (function, *has_open_libraries),
            Program::Invalid(message) => {
                return Ok(Answer {
                    objection: Some(format!("does not parse ({message})")),
                    reads: Reads::default(),
                });
            }
        };
        self.meter.borrow_mut().restart(&self.lua)?;
        let (globals, reads): (Table, Table) =
            self.prepare.call((has_open_libraries, status, object))?;
        function.set_environment(globals)?;
        let returned = function.call::<MultiValue>(());
        self.meter.borrow_mut().finish(&self.lua)?;
        let objection = match returned {
            Ok(values) => objection_in(values.back())?,
            Err(mlua::Error::RuntimeError(message)) => {
                Some(format!("fails ({})", first_line(&message)))
            }
            Err(other) => return Err(other.into()),
        };
        let reads = Reads {
            object: reads.raw_get("object")?,
            status: reads.raw_get("status")?,
            guess: reads.raw_get("guess")?,
        };
        Ok(Answer { objection, reads })
    }
}

/// Only Healthy lets a wave go on (`Sync` in `gitops-engine/pkg/sync/sync_context.go`).
fn objection_in(returned: Option<&mlua::Value>) -> mlua::Result<Option<String>> {
    let Some(mlua::Value::Table(table)) = returned else {
        return Ok(Some("returns no table".into()));
    };
    // Go reads the table as JSON, in which the case of a key does not matter.
    let status = match table.raw_get("status")? {
        mlua::Value::Nil => table.raw_get("Status")?,
        status => status,
    };
    let message: mlua::Value = table.raw_get("message")?;
    Ok(match status {
        _ if !message.is_nil() && !message.is_string() => {
            Some("returns a message that is no string".into())
        }
        mlua::Value::String(status) if status == "Healthy" => None,
        mlua::Value::String(status) => {
            Some(format!("says `{}`", first_line(&status.to_string_lossy())))
        }
        _ => Some("returns no status".into()),
    })
}

fn first_line(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    // The address of a table differs from run to run.
    let line = line.split_once(": 0x").map_or(line, |(start, _)| start);
    let shown: String = line.chars().take(SHOWN_OF_ERROR).collect();
    shown.replacen("line:", "line ", 1)
}
