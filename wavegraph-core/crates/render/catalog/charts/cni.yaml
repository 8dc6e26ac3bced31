# Derived with `wavegraph catalog learn` from the source of each checked release. The defaults that
# zzz_profile.yaml applies were taken as plain values, so profiles are not followed.
version: 1
charts:
  - name: cni
    source: https://github.com/istio/istio (manifests/charts/istio-cni)
    checked: [1.30.3]
    onlyFrom: [istio]
    rules:
      - objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: istio-cni}
          - {kind: apps/v1/DaemonSet, name: istio-cni-node, image: registry.istio.io/testing/install-cni}
          - {kind: v1/ServiceAccount, name: istio-cni}
