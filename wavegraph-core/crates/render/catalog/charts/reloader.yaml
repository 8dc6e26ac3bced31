# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: reloader
    source: https://github.com/stakater/Reloader (deployments/kubernetes/chart/reloader)
    checked: [1.0.121, 2.2.16]
    rules:
      - unless: [reloader.watchGlobally=false, reloader.rbac.enabled=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-role"}]
      - unless: [reloader.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${reloader.serviceAccount.name:-${@fullname}}", namespace: "${namespace}"}]
      - until: 1.0.121
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/stakater/reloader
            namespace: "${namespace}"
            needs: ["PriorityClass/${reloader.deployment.priorityClassName}"]
            volumes: ["${reloader.deployment.volumes}"]
      - since: 2.2.16
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/stakater/reloader
            namespace: "${namespace}"
            needs: ["PriorityClass/${reloader.deployment.priorityClassName}", "RuntimeClass/${reloader.deployment.runtimeClassName}"]
            volumes: ["${reloader.deployment.volumes}"]
      - when: [reloader.podMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/PodMonitor
            name: "${@fullname}"
            namespace: "${reloader.podMonitor.namespace:-${namespace}}"
            annotations: ["${reloader.podMonitor.annotations}"]
      - when: [reloader.serviceMonitor.enabled]
        omittedWithout: monitoring.coreos.com/ServiceMonitor
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            namespace: "${reloader.serviceMonitor.namespace:-${namespace}}"
            annotations: ["${reloader.serviceMonitor.annotations}"]
      - when: [reloader.verticalPodAutoscaler.enabled]
        omittedWithout: autoscaling.k8s.io/VerticalPodAutoscaler
        objects: [{kind: autoscaling.k8s.io/v1/VerticalPodAutoscaler, name: "${@fullname}", namespace: "${namespace}"}]
