# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: kubernetes-event-exporter
    source: https://github.com/bitnami/charts (bitnami/kubernetes-event-exporter)
    checked: [3.6.3]
    onlyFrom: [bitnami]
    rules:
      - unless: [rbac.create=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-${namespaceOverride:-${@namespace}}"}]
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: docker.io/bitnami/kubernetes-event-exporter
            env: ["${extraEnvVars}"]
            needs: ["Secret/./${extraEnvVarsSecret}", "PriorityClass/${priorityClassName}"]
            volumes: ["${extraVolumes}"]
      - {objectsFrom: extraDeploy}
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - when: [autoscaling.vpa.enabled]
        omittedWithout: autoscaling.k8s.io/VerticalPodAutoscaler
        objects:
          - kind: autoscaling.k8s.io/v1/VerticalPodAutoscaler
            name: "${@fullname}"
            annotations: ["${commonAnnotations}", "${autoscaling.vpa.annotations}"]
      - when: [metrics.enabled, metrics.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            annotations: ["${commonAnnotations}"]
            namespace: "${metrics.serviceMonitor.namespace:-${namespaceOverride}}"
