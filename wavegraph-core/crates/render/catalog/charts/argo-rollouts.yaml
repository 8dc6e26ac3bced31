# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: argo-rollouts
    source: https://github.com/argoproj/argo-helm (charts/argo-rollouts)
    checked: [2.35.3, 2.41.0]
    crds:
      keep: keepCRDs
      keptByDefault: true
      annotations: crdAnnotations
    rules:
      - unless: [clusterInstall=false, createClusterAggregateRoles=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-aggregate-to-view"}]
      - unless: [installCRDs=false]
        objects:
          - {crd: argoproj.io/AnalysisRun, served: [v1alpha1]}
          - {crd: argoproj.io/AnalysisTemplate, served: [v1alpha1]}
          - {crd: argoproj.io/ClusterAnalysisTemplate, served: [v1alpha1], scope: Cluster}
          - {crd: argoproj.io/Experiment, served: [v1alpha1]}
          - {crd: argoproj.io/Rollout, served: [v1alpha1]}
      - {objectsFrom: extraObjects}
      - until: 2.35.3
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: quay.io/argoproj/argo-rollouts
            env: ["${controller.extraEnv}"]
            needs: ["PriorityClass/${controller.priorityClassName}"]
            volumes: ["${controller.volumes}"]
      - until: 2.35.3
        unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]
      - since: 2.41.0
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: quay.io/argoproj/argo-rollouts
            namespace: "${namespaceOverride}"
            env: ["${controller.extraEnv}"]
            needs: ["PriorityClass/${controller.priorityClassName}"]
            volumes: ["${controller.volumes}"]
      - since: 2.41.0
        unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - until: 2.35.3
        when: [dashboard.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-dashboard"
            image: quay.io/argoproj/kubectl-argo-rollouts
            env: ["${dashboard.extraEnv}"]
            needs: ["PriorityClass/${dashboard.priorityClassName}"]
            volumes: ["${dashboard.volumes}"]
      - until: 2.35.3
        when: [dashboard.enabled]
        unless: [serviceAccount.create=false, dashboard.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}-dashboard"}]
      - since: 2.41.0
        when: [dashboard.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-dashboard"
            image: quay.io/argoproj/kubectl-argo-rollouts
            namespace: "${namespaceOverride}"
            env: ["${dashboard.extraEnv}"]
            needs: ["PriorityClass/${dashboard.priorityClassName}"]
            volumes: ["${dashboard.volumes}"]
      - since: 2.41.0
        when: [dashboard.enabled]
        unless: [serviceAccount.create=false, dashboard.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}-dashboard", namespace: "${namespaceOverride}"}]
      - {until: 2.35.3, when: [notifications.secret.create], objects: [{kind: v1/Secret, name: argo-rollouts-notification-secret}]}
      - since: 2.41.0
        when: [notifications.secret.create]
        objects: [{kind: v1/Secret, name: argo-rollouts-notification-secret, namespace: "${namespaceOverride}"}]
      - until: 2.35.3
        when: [controller.metrics.enabled, controller.metrics.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            annotations: ["${controller.metrics.serviceMonitor.additionalAnnotations}"]
            namespace: "${controller.metrics.serviceMonitor.namespace}"
      - since: 2.41.0
        when: [controller.metrics.enabled, controller.metrics.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            namespace: "${controller.metrics.serviceMonitor.namespace:-${namespaceOverride}}"
            annotations: ["${controller.metrics.serviceMonitor.additionalAnnotations}"]
      - since: 2.41.0
        when: [dashboard.enabled, dashboard.httproute.enabled]
        objects:
          - kind: gateway.networking.k8s.io/v1/HTTPRoute
            name: "${@fullname}-dashboard"
            namespace: "${namespaceOverride}"
            annotations: ["${dashboard.httproute.annotations}"]
      - until: 2.35.3
        when: [dashboard.enabled, dashboard.ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}-dashboard"
            annotations: ["${dashboard.ingress.annotations}"]
            spec: {ingressClassName: "${dashboard.ingress.ingressClassName}"}
      - since: 2.41.0
        when: [dashboard.enabled, dashboard.ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}-dashboard"
            namespace: "${namespaceOverride}"
            annotations: ["${dashboard.ingress.annotations}"]
            spec: {ingressClassName: "${dashboard.ingress.ingressClassName}"}
      - until: 2.35.3
        when: [serviceAccount.create=false, dashboard.enabled]
        unless: [dashboard.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-default}-dashboard"}]
      - since: 2.41.0
        when: [serviceAccount.create=false, dashboard.enabled]
        unless: [dashboard.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-default}-dashboard", namespace: "${namespaceOverride}"}]
