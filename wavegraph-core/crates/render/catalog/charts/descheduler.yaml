# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: descheduler
    source: https://github.com/kubernetes-sigs/descheduler (charts/descheduler)
    checked: [0.29.0, 0.36.0]
    rules:
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]}
      - {until: 0.29.0, objects: [{kind: batch/v1/CronJob, name: "${@fullname}"}]}
      - until: 0.29.0
        unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]
      - since: 0.36.0
        objects:
          - {kind: batch/v1/CronJob, name: "${@fullname}", namespace: "${namespaceOverride}", volumes: ["${extraServiceAccountVolumes}"]}
      - since: 0.36.0
        unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - until: 0.29.0
        when: [kind=Deployment]
        objects: [{kind: apps/v1/Deployment, name: "${@fullname}", image: registry.k8s.io/descheduler/descheduler}]
      - since: 0.36.0
        when: [kind=Deployment]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: registry.k8s.io/descheduler/descheduler
            namespace: "${namespaceOverride}"
            volumes: ["${extraServiceAccountVolumes}"]
      - when: [kind=Deployment, serviceMonitor.enabled]
        objects:
          - {kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}-servicemonitor", namespace: "${serviceMonitor.namespace}"}
