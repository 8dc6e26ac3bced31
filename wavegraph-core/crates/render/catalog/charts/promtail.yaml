# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: promtail
    source: https://github.com/grafana/helm-charts (charts/promtail)
    checked: [6.17.1]
    notFrom: [bitnami, truecharts]
    rules:
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]}
      - unless: [daemonset.enabled=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: docker.io/grafana/promtail
            namespace: "${namespace}"
            volumes: ["${defaultVolumes}", "${extraVolumes}"]
            env: ["${extraEnv}"]
            envFrom: ["${extraEnvFrom}"]
            needs: ["PriorityClass/${priorityClassName}"]
      - {objectsFrom: extraObjects}
      - {unless: [configmap.enabled], objects: [{kind: v1/Secret, name: "${@fullname}", namespace: "${namespace}"}]}
      - unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespace}"}]
      - when: [daemonset.autoscaling.enabled]
        unless: [daemonset.enabled=false]
        omittedWithout: autoscaling.k8s.io/VerticalPodAutoscaler
        objects: [{kind: autoscaling.k8s.io/v1/VerticalPodAutoscaler, name: "${@fullname}", namespace: "${namespace}"}]
      - when: [deployment.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: docker.io/grafana/promtail
            namespace: "${namespace}"
            volumes: ["${defaultVolumes}", "${extraVolumes}"]
            env: ["${extraEnv}"]
            envFrom: ["${extraEnvFrom}"]
            needs: ["PriorityClass/${priorityClassName}"]
      - when: [serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            annotations: ["${serviceMonitor.annotations}"]
            namespace: "${serviceMonitor.namespace}"
      - when: [sidecar.configReloader.enabled]
        unless: [daemonset.enabled=false]
        objects:
          - {kind: apps/v1/DaemonSet, name: "${@fullname}", namespace: "${namespace}", envFrom: ["${sidecar.configReloader.extraEnvFrom}"]}
      - when: [deployment.enabled, sidecar.configReloader.enabled]
        objects:
          - {kind: apps/v1/Deployment, name: "${@fullname}", namespace: "${namespace}", envFrom: ["${sidecar.configReloader.extraEnvFrom}"]}
      - when: [serviceMonitor.enabled, serviceMonitor.prometheusRule.enabled]
        objects:
          - {kind: monitoring.coreos.com/v1/PrometheusRule, name: "${@fullname}", namespace: "${serviceMonitor.prometheusRule.namespace}"}
