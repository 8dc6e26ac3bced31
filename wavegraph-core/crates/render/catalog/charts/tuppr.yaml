# Derived with `wavegraph catalog learn` from the source of each checked release. The CRDs were
# taken from config/crd/bases, as packaging does.
version: 1
charts:
  - name: tuppr
    source: https://github.com/home-operations/tuppr (charts/tuppr)
    checked: [0.5.0]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            labels: {app.kubernetes.io/name: tuppr, app.kubernetes.io/instance: "${@release}"}
            image: ghcr.io/home-operations/tuppr
            env: ["${env}"]
            volumes: ["${volumes}"]
          - {kind: v1/Secret, name: "${@fullname}-webhook-server-cert"}
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-manager-role"}]}
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - unless: [serviceAccount.create=false, talosServiceAccount.create=false]
        objects:
          - kind: talos.dev/v1alpha1/ServiceAccount
            name: "${serviceAccount.name:-${@fullname}}-talosconfig"
            annotations: ["${serviceAccount.annotations}"]
      - unless: [webhook.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-validating-webhook"
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: "${@fullname}-webhook-service", namespace: "${@namespace}"}}
                rules:
                  - {operations: [CREATE, UPDATE], apiGroups: [tuppr.home-operations.com], resources: [kubernetesupgrades, talosupgrades]}
          - kind: v1/Service
            name: "${@fullname}-webhook-service"
            spec: {selector: {app.kubernetes.io/name: tuppr, app.kubernetes.io/instance: "${@release}"}}
      - delivery: crd-directory
        objects:
          - {crd: tuppr.home-operations.com/KubernetesUpgrade, served: [v1alpha1], scope: Cluster}
          - {crd: tuppr.home-operations.com/TalosUpgrade, served: [v1alpha1], scope: Cluster}
      - when: [monitoring.prometheusRule.enabled]
        objects:
          - {kind: monitoring.coreos.com/v1/PrometheusRule, name: "${@fullname}", annotations: ["${monitoring.prometheusRule.annotations}"]}
      - when: [monitoring.serviceMonitor.enabled]
        objects:
          - {kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", annotations: ["${monitoring.serviceMonitor.annotations}"]}
      - when: [notification.enabled]
        objects: [{kind: apps/v1/Deployment, name: "${@fullname}", needs: ["Secret/./${notification.secretName}"]}]
      - when: [serviceAccount.create=false]
        unless: [talosServiceAccount.create=false]
        objects:
          - kind: talos.dev/v1alpha1/ServiceAccount
            name: "${serviceAccount.name:-default}-talosconfig"
            annotations: ["${serviceAccount.annotations}"]
