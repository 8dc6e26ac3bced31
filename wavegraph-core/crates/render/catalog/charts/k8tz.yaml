# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: k8tz
    source: https://github.com/k8tz/k8tz (charts/k8tz)
    checked: [0.19.0]
    rules:
      - {unless: [webhook.certManager.enabled], objects: [{kind: v1/Secret, name: "${@fullname}-tls", namespace: "${namespace:-k8tz}"}]}
      - objects:
          - kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
            name: "${@fullname}"
            webhooks:
              - failurePolicy: "${webhook.failurePolicy:-Fail}"
                namespaceSelector:
                  matchExpressions:
                    - {key: k8tz.io/controller-namespace, operator: NotIn, values: ["true"]}
                    - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["${namespace:-k8tz}", kube-system]}
                clientConfig: {service: {name: "${@release}", namespace: "${namespace:-k8tz}"}}
                rules:
                  - {operations: [CREATE], apiGroups: [""], resources: [pods]}
                  - {operations: [CREATE], apiGroups: [batch], resources: [cronjobs]}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-role"}
          - kind: v1/Service
            name: "${@release}"
            namespace: "${namespace:-k8tz}"
            spec: {selector: {app.kubernetes.io/name: k8tz, app.kubernetes.io/instance: "${@release}"}}
          - {kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespace:-k8tz}"}
      - unless: [kind=DaemonSet]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            namespace: "${namespace:-k8tz}"
            labels: {app.kubernetes.io/name: k8tz, app.kubernetes.io/instance: "${@release}"}
            image: quay.io/k8tz/k8tz
      - unless: [createNamespace=false]
        objects:
          - kind: v1/Namespace
            name: "${namespace:-k8tz}"
            labels: {k8tz.io/controller-namespace: "true", app.kubernetes.io/name: k8tz, app.kubernetes.io/instance: "${@release}"}
      - when: [kind=DaemonSet]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            namespace: "${namespace:-k8tz}"
            labels: {app.kubernetes.io/name: k8tz, app.kubernetes.io/instance: "${@release}"}
            image: quay.io/k8tz/k8tz
      - when: [webhook.certManager.enabled]
        objects:
          - kind: cert-manager.io/v1/Certificate
            name: "${@fullname}-tls"
            namespace: "${namespace:-k8tz}"
            spec: {secretName: "${@fullname}-tls"}
