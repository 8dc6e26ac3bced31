# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: victoria-logs-collector
    source: https://github.com/VictoriaMetrics/helm-charts (charts/victoria-logs-collector)
    checked: [0.3.7]
    rules:
      - {objectsFrom: extraObjects}
      - objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: victoriametrics/vlagent
            volumes: ["${defaultVolumes}", "${extraVolumes}"]
            env: ["${env}"]
            needs: ["PriorityClass/${priorityClassName}", "RuntimeClass/${runtimeClassName}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}"}
      - when: [podMonitor.enabled]
        unless: [podMonitor.vm]
        objects: [{kind: monitoring.coreos.com/v1/PodMonitor, name: "${@fullname}", annotations: ["${podMonitor.annotations}"]}]
      - when: [podMonitor.enabled, podMonitor.vm]
        objects:
          - {kind: operator.victoriametrics.com/v1beta1/VMPodScrape, name: "${@fullname}", annotations: ["${podMonitor.annotations}"]}
