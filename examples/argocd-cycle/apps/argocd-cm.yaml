# Without this health check, waves between Applications would order nothing.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
  labels:
    app.kubernetes.io/part-of: argocd
data:
  resource.customizations.health.argoproj.io_Application: |
    hs = {status = "Progressing"}
    if obj.status ~= nil and obj.status.health ~= nil and obj.status.sync.status == "Synced" then
      hs.status = obj.status.health.status
    end
    return hs
