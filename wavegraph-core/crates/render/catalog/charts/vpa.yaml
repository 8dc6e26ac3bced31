# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: vpa
    source: https://github.com/FairwindsOps/charts (stable/vpa)
    checked: [5.0.0]
    rules:
      - unless: [admissionController.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-admission-controller"
            labels: {app.kubernetes.io/name: vpa, app.kubernetes.io/instance: "${@release}"}
            image: registry.k8s.io/autoscaling/vpa-admission-controller
            needs: ["PriorityClass/${priorityClassName}"]
      - unless: [admissionController.enabled=false, rbac.create=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: vpa-admission-controller}]
      - unless: [admissionController.enabled=false, serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}-admission-controller"}]
      - unless: [recommender.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-recommender"
            labels: {app.kubernetes.io/name: vpa, app.kubernetes.io/instance: "${@release}"}
            image: registry.k8s.io/autoscaling/vpa-recommender
            needs: ["PriorityClass/${priorityClassName}", "Secret/./${recommender.envFromSecret}"]
      - unless: [recommender.enabled=false, serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}-recommender"}]
      - unless: [updater.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-updater"
            labels: {app.kubernetes.io/name: vpa, app.kubernetes.io/instance: "${@release}"}
            image: registry.k8s.io/autoscaling/vpa-updater
            needs: ["PriorityClass/${priorityClassName}"]
      - unless: [serviceAccount.create=false, updater.enabled=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}-updater"}]
      - unless: [admissionController.enabled=false, admissionController.generateCertificate=false]
        objects:
          - {kind: batch/v1/Job, name: "${@fullname}-admission-certgen", hook: pre-install, annotations: {helm.sh/hook-weight: "-110"}}
          - {kind: batch/v1/Job, name: "${@fullname}-admission-certgen-patch", hook: post-install}
      - delivery: crd-directory
        objects:
          - {crd: autoscaling.k8s.io/VerticalPodAutoscalerCheckpoint, served: [v1]}
          - {crd: autoscaling.k8s.io/VerticalPodAutoscaler, served: [v1]}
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
      - when: [recommender.podMonitor.enabled]
        unless: [recommender.enabled=false]
        objects:
          - kind: monitoring.coreos.com/v1/PodMonitor
            name: "${@fullname}-recommender"
            annotations: ["${recommender.podMonitor.annotations}"]
      - when: [updater.podMonitor.enabled]
        unless: [updater.enabled=false]
        objects:
          - {kind: monitoring.coreos.com/v1/PodMonitor, name: "${@fullname}-updater", annotations: ["${updater.podMonitor.annotations}"]}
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
      - when: [metrics-server.enabled, metrics-server.metrics.enabled, metrics-server.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@release}-metrics-server"}]
