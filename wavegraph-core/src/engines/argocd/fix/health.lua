local status = obj.status or {}
local sync = status.sync or {}
local health = status.health or {}
local operation = status.operationState or {}
-- Degraded fails the parent's sync, so that it can take the commit that mends this Application.
for _, condition in ipairs(status.conditions or {}) do
  local kind = condition.type
  if kind == "ComparisonError" or kind == "InvalidSpecError" or kind == "SyncError" or kind == "UnknownError" then
    return {status = "Degraded", message = condition.message or kind}
  end
end
local failed = operation.phase == "Failed" or operation.phase == "Error"
local keepsFailing = operation.phase == "Running" and (operation.retryCount or 0) >= 10
if sync.status ~= "Synced" and (failed or keepsFailing) then
  return {status = "Degraded", message = operation.message or "The sync failed"}
end
-- Drift after a successful sync holds nothing up, once the health has been assessed again.
local applied = operation.phase == "Succeeded" and (status.reconciledAt or "") > (operation.finishedAt or "~")
if health.status == nil or not (sync.status == "Synced" or applied) then
  return {status = "Progressing", message = "Waiting for the Application to sync"}
end
-- Waiting would not end what was paused on purpose.
if health.status == "Suspended" then
  return {status = "Healthy", message = "Suspended"}
end
return {status = health.status, message = health.message or ""}
