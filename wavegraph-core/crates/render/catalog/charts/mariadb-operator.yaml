# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: mariadb-operator
    source: https://github.com/mariadb-operator/mariadb-operator (deploy/charts/mariadb-operator)
    checked: [26.6.0]
    crds:
      sibling: mariadb-operator-crds
    rules:
      - unless: [certController.enabled=false, currentNamespaceOnly, webhook.cert.certManager.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-cert-controller"
            labels: {app.kubernetes.io/name: mariadb-operator-cert-controller, app.kubernetes.io/instance: "${@release}"}
            image: ghcr.io/mariadb-operator/mariadb-operator
            volumes: ["${certController.extraVolumes}"]
            needs: ["PriorityClass/${certController.priorityClassName}"]
          - {kind: v1/ServiceAccount, name: "${certController.serviceAccount.name:-${@fullname}-cert-controller}-cert-controller"}
      - unless: [certController.enabled=false, rbac.enabled=false, currentNamespaceOnly, webhook.cert.certManager.enabled]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-cert-controller"}]
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            labels: {app.kubernetes.io/name: mariadb-operator, app.kubernetes.io/instance: "${@release}"}
            image: ghcr.io/mariadb-operator/mariadb-operator
            env: ["${extraEnv}"]
            envFrom: ["${extraEnvFrom}"]
            volumes: ["${extraVolumes}"]
            needs: ["PriorityClass/${priorityClassName}"]
      - {unless: [serviceAccount.enabled=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - unless: [webhook.enabled=false, currentNamespaceOnly]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-webhook"
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: "${@fullname}-webhook", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [k8s.mariadb.com]
                    resources:
                      - backups
                      - physicalbackups
                      - pointintimerecoveries
                      - connections
                      - databases
                      - grants
                      - mariadbs
                      - maxscales
                      - restores
                      - sqljobs
                      - users
          - kind: apps/v1/Deployment
            name: "${@fullname}-webhook"
            labels: {app.kubernetes.io/name: mariadb-operator-webhook, app.kubernetes.io/instance: "${@release}"}
            image: ghcr.io/mariadb-operator/mariadb-operator
            volumes: ["${webhook.extraVolumes}"]
            needs: ["PriorityClass/${webhook.priorityClassName}"]
          - kind: v1/Service
            name: "${@fullname}-webhook"
            spec: {selector: {app.kubernetes.io/name: mariadb-operator-webhook, app.kubernetes.io/instance: "${@release}"}}
          - {kind: v1/ServiceAccount, name: "${webhook.serviceAccount.name:-${@fullname}-webhook}"}
      - when: [crds.enabled]
        objects:
          - {crd: k8s.mariadb.com/Backup, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/Connection, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/Database, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/ExternalMariaDB, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/Grant, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/MariaDB, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/MaxScale, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/PhysicalBackup, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/PointInTimeRecovery, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/Restore, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/SqlJob, served: [v1alpha1]}
          - {crd: k8s.mariadb.com/User, served: [v1alpha1]}
      - when: [metrics.enabled]
        unless:
          - certController.enabled=false
          - certController.serviceMonitor.enabled=false
          - currentNamespaceOnly
          - webhook.cert.certManager.enabled
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}-cert-controller"}]
      - when: [metrics.enabled]
        unless: [metrics.serviceMonitor.enabled=false]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}"}]
      - when: [metrics.enabled]
        unless: [webhook.enabled=false, webhook.serviceMonitor.enabled=false, currentNamespaceOnly]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}-webhook"}]
      - when: [webhook.cert.certManager.enabled]
        unless: [webhook.enabled=false, currentNamespaceOnly]
        objects:
          - {kind: cert-manager.io/v1/Issuer, name: "${@fullname}-selfsigned-issuer"}
          - {kind: cert-manager.io/v1/Certificate, name: "${@fullname}-webhook-cert", spec: {secretName: "${@fullname}-webhook-cert"}}
