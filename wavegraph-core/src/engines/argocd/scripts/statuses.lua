-- The made-up statuses that health scripts are tried on. `Probe` in `probes.rs` says what each stands for.
local STARTED, FINISHED, RECONCILED = "2026-01-01T10:00:00Z", "2026-01-01T10:01:00Z", "2026-01-01T10:02:00Z"
local REVISION = "0123456789abcdef0123456789abcdef01234567"

-- Reading one of `keys` is no guess, since a real status would lack it too.
local function absent(status, keys)
  local fallback = getmetatable(status).__index
  return setmetatable(status, {__index = function(_, key)
    if not keys[key] then return fallback(status, key) end
  end})
end

-- It follows `ApplicationStatus` in Argo CD's `pkg/apis/application/v1alpha1/types.go`.
local function application(sync, health, phase)
  return function(partly_known)
    local has_ended = phase == "Succeeded"
    local status = {
      sync = partly_known({status = sync}, {revision = REVISION, revisions = {REVISION}, comparedTo = {}}),
      health = {status = health, lastTransitionTime = STARTED},
      reconciledAt = RECONCILED,
    }
    if phase then
      local operation = partly_known(
        {phase = phase, startedAt = STARTED, finishedAt = has_ended and FINISHED or nil},
        {message = phase, operation = {sync = {}}, syncResult = {revision = REVISION, resources = {}}}
      )
      status.operationState = absent(operation, {finishedAt = true, retryCount = true})
    end
    partly_known(status, {
      resources = {{kind = "Deployment", name = "any", status = sync, health = {status = health}}},
      history = has_ended and {{id = 0, revision = REVISION, deployedAt = FINISHED}} or nil,
      summary = {},
    })
    -- The second result is the field `operation`, which an Application has while it syncs.
    return absent(status, {conditions = true, operationState = true}), phase == "Running" and {sync = {}} or nil
  end
end

local function condition(type, status, reason)
  return {type = type, status = status, reason = reason, message = reason, lastTransitionTime = STARTED}
end

return {
  new = function() return nil end,
  compared = application("OutOfSync", "Missing"),
  starting = application("OutOfSync", "Progressing", "Running"),
  between_waves = application("OutOfSync", "Healthy", "Running"),
  applied = application("Synced", "Progressing", "Succeeded"),
  running_hooks = application("Synced", "Healthy", "Running"),
  done = application("Synced", "Healthy", "Succeeded"),
  drifted = application("OutOfSync", "Healthy", "Succeeded"),
  suspended = application("Synced", "Suspended", "Succeeded"),

  pending = function() return {phase = "Pending"} end,
  no_address = function() return {loadBalancer = {}} end,
  not_programmed = function()
    return {conditions = {condition("Accepted", "Unknown", "Pending"), condition("Programmed", "Unknown", "Pending")}}
  end,
  no_pod_ready = function()
    return {
      observedGeneration = 1, replicas = 1, updatedReplicas = 1, unavailableReplicas = 1, active = 1,
      desiredNumberScheduled = 1, numberReady = 0,
      conditions = {condition("Available", "False", "MinimumReplicasUnavailable")},
    }
  end,
  not_ready = function(partly_known)
    return partly_known({observedGeneration = 1, conditions = {condition("Ready", "False", "Failed")}}, {})
  end,
}
