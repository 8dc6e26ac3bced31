-- What a health script sees: the globals of `runLua` in Argo CD's `util/lua/lua.go`, without all that
-- could reach outside or run past the limits. Using one of those ends the run without a verdict.
local give_up, has_given_up, statuses = ...

-- Lua's own functions take no steps, so these bound the work of one call.
local LONGEST_LOOP = 1e6
local MOST_PATTERN_TRIES = 1e8

local string_metatable = getmetatable("")

local function unsupported(name)
  return function() give_up("it uses `" .. name .. "`, which wavegraph does not run") end
end

local function copy(from, names)
  local to = {}
  for _, name in ipairs(names) do to[name] = from[name] end
  return to
end

local function bounded(call, length_of)
  return function(...)
    if length_of(...) > LONGEST_LOOP then give_up("it passes the limit of a million items in one call") end
    return call(...)
  end
end

local function items(list) return type(list) == "table" and #list or 0 end
local function repeats(_, count) return tonumber(count) or 0 end

-- Each repetition in a pattern can multiply the tries by the length of the text.
local function bounded_search(search)
  return function(text, pattern, ...)
    local is_plain = search == string.find and select(2, ...)
    local unescaped = string.gsub(string.gsub(tostring(pattern), "%%.", "x"), "%[[^%[%]]*%]", "x")
    local _, repetitions = string.gsub(is_plain and "" or unescaped, "[*+?-]", "")
    if (#tostring(text) + 2) ^ (repetitions + 1) * #tostring(pattern) > MOST_PATTERN_TRIES then
      give_up("one of its patterns could pass the limit of 100 million tries")
    end
    return search(text, pattern, ...)
  end
end

-- A script must not catch the error that stops it.
local function unless_stopped(succeeded, first, ...)
  if not succeeded and first == "not enough memory" then give_up(nil) end
  if has_given_up() then error("stopped") end
  return succeeded, first, ...
end

local closed = copy(_G, {
  "assert", "error", "ipairs", "next", "pairs", "rawequal", "rawset", "select", "tonumber", "tostring", "type",
})
closed._VERSION = "Lua 5.1"
closed.actionParams = {}
closed.print = function() end
closed.unpack = table.unpack
closed.pcall = function(...) return unless_stopped(pcall(...)) end
closed.table = {
  concat = table.concat,
  getn = function(list) return #list end,
  insert = bounded(table.insert, items),
  maxn = unsupported("table.maxn"),
  remove = bounded(table.remove, items),
  sort = bounded(table.sort, items),
}

local open = setmetatable({}, {__index = closed})
open.math = copy(math, {"abs", "ceil", "exp", "floor", "fmod", "huge", "log", "max", "min", "modf", "pi", "pow", "sqrt"})
open.string = copy(string, {"byte", "char", "format", "len", "lower", "reverse", "sub", "upper"})
open.string.rep = bounded(string.rep, repeats)
for _, name in ipairs({"find", "gmatch", "gsub", "match"}) do
  open.string[name] = bounded_search(string[name])
end
open.string.gfind = open.string.gmatch
setmetatable(open.math, {__index = function(_, name) return unsupported("math." .. tostring(name)) end})

-- The clock differs from run to run, so nothing follows from one reading.
local clock = setmetatable({}, {__index = function(_, name) return unsupported("os." .. tostring(name)) end})
open.os = clock
closed.require = function(name) return name == "os" and clock or unsupported("require")() end

local function set_of(names)
  local set = {}
  for _, name in ipairs(names) do set[name] = true end
  return set
end

local left_out = set_of({
  "_G", "collectgarbage", "dofile", "getfenv", "getmetatable", "load", "loadfile", "loadstring", "module",
  "newproxy", "package", "rawget", "setfenv", "setmetatable", "xpcall",
})
local left_out_of_open = set_of({"channel", "coroutine", "debug", "io"})

-- The globals for one run, and a table that will say what the script has read.
return function(has_open_libraries, probe, object)
  local reads = {}
  local libraries = has_open_libraries and open or closed
  string_metatable.__index = libraries.string

  -- `sure` holds what is known. Any other field comes from `guessed`, and reading it is noted.
  local function partly_known(sure, guessed)
    return setmetatable(sure, {__index = function(_, key)
      reads.guess = true
      return guessed[key]
    end})
  end

  local status, operation = statuses[probe](partly_known)
  local obj = setmetatable({}, {__index = function(_, key)
    if key == "status" then
      reads.status = true
      return status
    elseif key == "operation" then
      return operation
    end
    reads.object = true
    return object[key]
  end})
  local globals = setmetatable({obj = obj}, {__index = function(_, name)
    if left_out[name] or (has_open_libraries and left_out_of_open[name]) then unsupported(name)() end
    return libraries[name]
  end})
  return globals, reads
end
