# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: spegel
    source: https://github.com/spegel-org/spegel (charts/spegel)
    checked: [0.0.23, 0.7.4]
    rules:
      - {objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]}
      - until: 0.0.23
        objects: [{kind: apps/v1/DaemonSet, name: "${@fullname}", image: ghcr.io/spegel-org/spegel, namespace: "${namespaceOverride}"}]
      - since: 0.7.4
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: ghcr.io/spegel-org/spegel
            namespace: "${namespaceOverride}"
            needs: ["Secret/./${basicAuthSecretName}"]
            volumes: ["${extraVolumes}"]
      - when: [serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", namespace: "${namespaceOverride}"}]
      - since: 0.7.4
        when: [verticalPodAutoscaler.enabled]
        omittedWithout: autoscaling.k8s.io/VerticalPodAutoscaler
        objects: [{kind: autoscaling.k8s.io/v1/VerticalPodAutoscaler, name: "${@fullname}", namespace: "${namespaceOverride}"}]
