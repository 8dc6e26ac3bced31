# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: reflector
    source: https://github.com/emberstack/kubernetes-reflector (src/helm/reflector)
    checked: [10.0.63]
    rules:
      - {unless: [rbac.enabled=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]}
      - unless: [cron.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: docker.io/emberstack/kubernetes-reflector
            namespace: "${namespaceOverride}"
            env: ["${extraEnv}"]
            needs: ["PriorityClass/${priorityClassName}"]
            volumes: ["${volumes}"]
      - unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - {when: [cron.enabled], objects: [{kind: batch/v1/CronJob, name: "${@fullname}", namespace: "${namespaceOverride}"}]}
