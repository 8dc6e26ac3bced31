# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: goldilocks
    source: https://github.com/FairwindsOps/charts (stable/goldilocks)
    checked: [11.0.0]
    rules:
      - unless: [controller.enabled=false, controller.rbac.create=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-controller"}]
      - unless: [controller.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-controller"
            labels: {app.kubernetes.io/name: goldilocks, app.kubernetes.io/instance: "${@release}"}
            image: us-docker.pkg.dev/fairwinds-ops/oss/goldilocks
            volumes: ["${controller.deployment.extraVolumes}"]
      - unless: [controller.enabled=false, controller.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${controller.serviceAccount.name:-${@fullname}-controller}"}]
      - unless: [dashboard.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-dashboard"
            labels: {app.kubernetes.io/name: goldilocks, app.kubernetes.io/instance: "${@release}"}
            image: us-docker.pkg.dev/fairwinds-ops/oss/goldilocks
            volumes: ["${dashboard.deployment.extraVolumes}"]
      - unless: [dashboard.enabled=false, dashboard.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${dashboard.serviceAccount.name:-${@fullname}-dashboard}"}]
      - when: [dashboard.httpRoute.enabled]
        unless: [dashboard.enabled=false]
        objects:
          - kind: gateway.networking.k8s.io/v1/HTTPRoute
            name: "${@fullname}-dashboard"
            annotations: ["${dashboard.httpRoute.annotations}"]
      - when: [dashboard.ingress.enabled]
        unless: [dashboard.enabled=false]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}-dashboard"
            annotations: ["${dashboard.ingress.annotations}"]
            spec: {ingressClassName: "${dashboard.ingress.ingressClassName}"}
      - when: [metrics-server.enabled]
        unless: [metrics-server.apiService.create=false]
        objects:
          - kind: apiregistration.k8s.io/v1/APIService
            name: v1beta1.metrics.k8s.io
            spec:
              group: metrics.k8s.io
              version: v1beta1
              service: {name: "${@release}-metrics-server", namespace: "${@namespace}", port: 443}
            annotations: ["${metrics-server.apiService.annotations}"]
      - when: [metrics-server.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-metrics-server"
            labels: {app.kubernetes.io/name: metrics-server, app.kubernetes.io/instance: "${@release}"}
            image: registry.k8s.io/metrics-server/metrics-server
            volumes: ["${metrics-server.extraVolumes}"]
          - kind: v1/Service
            name: "${@release}-metrics-server"
            spec: {selector: {app.kubernetes.io/name: metrics-server, app.kubernetes.io/instance: "${@release}"}}
      - when: [metrics-server.enabled]
        unless: [metrics-server.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${metrics-server.serviceAccount.name:-${@release}-metrics-server}"}]
      - when: [vpa.enabled]
        unless: [vpa.admissionController.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-vpa-admission-controller"
            labels: {app.kubernetes.io/name: vpa, app.kubernetes.io/instance: "${@release}"}
            image: registry.k8s.io/autoscaling/vpa-admission-controller
            needs: ["PriorityClass/${vpa.priorityClassName}"]
      - when: [vpa.enabled]
        unless: [vpa.admissionController.enabled=false, vpa.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${vpa.serviceAccount.name:-${@release}-vpa}-admission-controller"}]
      - when: [vpa.enabled]
        unless: [vpa.recommender.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-vpa-recommender"
            labels: {app.kubernetes.io/name: vpa, app.kubernetes.io/instance: "${@release}"}
            image: registry.k8s.io/autoscaling/vpa-recommender
            needs: ["PriorityClass/${vpa.priorityClassName}", "Secret/./${vpa.recommender.envFromSecret}"]
      - when: [vpa.enabled]
        unless: [vpa.recommender.enabled=false, vpa.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${vpa.serviceAccount.name:-${@release}-vpa}-recommender"}]
      - when: [vpa.enabled]
        unless: [vpa.admissionController.enabled=false, vpa.admissionController.generateCertificate=false]
        objects:
          - {kind: batch/v1/Job, name: "${@release}-vpa-admission-certgen", hook: pre-install, annotations: {helm.sh/hook-weight: "-110"}}
          - {kind: batch/v1/Job, name: "${@release}-vpa-admission-certgen-patch", hook: post-install}
      - when: [vpa.enabled]
        delivery: crd-directory
        objects:
          - {crd: autoscaling.k8s.io/VerticalPodAutoscalerCheckpoint, served: [v1]}
          - {crd: autoscaling.k8s.io/VerticalPodAutoscaler, served: [v1]}
      - when: [dashboard.healthCheckPolicy.enabled, dashboard.httpRoute.enabled]
        unless: [dashboard.enabled=false]
        objects: [{kind: networking.gke.io/v1/HealthCheckPolicy, name: "${@fullname}-dashboard"}]
      - when: [metrics-server.tls.type=cert-manager, metrics-server.enabled]
        unless: [metrics-server.tls.certManager.existingIssuer.enabled]
        objects:
          - kind: cert-manager.io/v1/Issuer
            name: "${@release}-metrics-server-issuer"
            annotations: ["${metrics-server.additionalAnnotations}"]
      - when: [metrics-server.tls.type=cert-manager, metrics-server.enabled]
        objects:
          - {kind: cert-manager.io/v1/Certificate, name: "${@release}-metrics-server", spec: {secretName: "${@release}-metrics-server"}}
      - {when: [metrics-server.tls.type=helm, metrics-server.enabled], objects: [{kind: v1/Secret, name: "${@release}-metrics-server"}]}
      - when: [vpa.enabled, vpa.recommender.podMonitor.enabled]
        unless: [vpa.recommender.enabled=false]
        objects:
          - kind: monitoring.coreos.com/v1/PodMonitor
            name: "${@release}-vpa-recommender"
            annotations: ["${vpa.recommender.podMonitor.annotations}"]
      - when: [vpa.enabled, vpa.updater.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@release}-vpa-updater"
            labels: {app.kubernetes.io/name: vpa, app.kubernetes.io/instance: "${@release}"}
            image: registry.k8s.io/autoscaling/vpa-updater
            needs: ["PriorityClass/${vpa.priorityClassName}"]
      - when: [vpa.enabled, vpa.updater.enabled]
        unless: [vpa.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${vpa.serviceAccount.name:-${@release}-vpa}-updater"}]
      - when: [metrics-server.enabled, metrics-server.metrics.enabled, metrics-server.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@release}-metrics-server"}]
      - when: [vpa.enabled, vpa.updater.enabled, vpa.updater.podMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/PodMonitor
            name: "${@release}-vpa-updater"
            annotations: ["${vpa.updater.podMonitor.annotations}"]
      - when: [vpa.metrics-server.tls.type=cert-manager, vpa.enabled, vpa.metrics-server.enabled]
        unless: [vpa.metrics-server.tls.certManager.existingIssuer.enabled]
        objects:
          - kind: cert-manager.io/v1/Issuer
            name: "${@release}-metrics-server-issuer"
            annotations: ["${vpa.metrics-server.additionalAnnotations}"]
      - when: [vpa.metrics-server.tls.type=cert-manager, vpa.enabled, vpa.metrics-server.enabled]
        objects:
          - {kind: cert-manager.io/v1/Certificate, name: "${@release}-metrics-server", spec: {secretName: "${@release}-metrics-server"}}
      - when: [vpa.enabled, vpa.metrics-server.enabled, vpa.metrics-server.metrics.enabled, vpa.metrics-server.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@release}-metrics-server"}]
