# Derived with `wavegraph catalog learn` from the source of each checked release. The defaults that
# zzz_profile.yaml applies were taken as plain values, so profiles are not followed.
version: 1
charts:
  - name: ztunnel
    source: https://github.com/istio/istio (manifests/charts/ztunnel)
    checked: [1.30.3]
    onlyFrom: [istio]
    rules:
      - objects:
          - {kind: apps/v1/DaemonSet, name: ztunnel, image: registry.istio.io/testing/ztunnel, volumes: ["${volumes}"]}
          - {kind: v1/ServiceAccount, name: ztunnel}
