# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: argocd-image-updater
    source: https://github.com/argoproj/argo-helm (charts/argocd-image-updater)
    checked: [0.10.2, 1.2.4]
    rules:
      - {objectsFrom: extraObjects}
      - unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - until: 0.10.2
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: quay.io/argoprojlabs/argocd-image-updater
            namespace: "${namespaceOverride}"
            env: ["${extraEnv}"]
            envFrom: ["${extraEnvFrom}"]
            volumes: ["${volumes}"]
      - {since: 1.2.4, unless: [crds.install=false], objects: [{crd: argocd-image-updater.argoproj.io/ImageUpdater, served: [v1alpha1]}]}
      - since: 1.2.4
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-controller"
            image: quay.io/argoprojlabs/argocd-image-updater
            namespace: "${namespaceOverride}"
            env: ["${extraEnv}"]
            envFrom: ["${extraEnvFrom}"]
            needs: ["PriorityClass/${priorityClassName}"]
            volumes: ["${volumes}"]
      - since: 1.2.4
        unless: [createClusterRoles=false, rbac.enabled=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]
      - since: 1.2.4
        when: [certificateSecret.enabled]
        objects: [{kind: v1/Secret, name: "${@fullname}-tls", namespace: "${namespaceOverride}"}]
      - since: 1.2.4
        when: [ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}-ingress"
            namespace: "${namespaceOverride}"
            annotations: ["${ingress.annotations}"]
            spec: {ingressClassName: "${ingress.ingressClassName}"}
      - when: [metrics.enabled, metrics.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}-metrics"
            namespace: "${metrics.serviceMonitor.namespace:-${namespaceOverride}}"
