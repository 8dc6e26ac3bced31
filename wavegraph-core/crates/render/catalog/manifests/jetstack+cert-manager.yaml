# From https://github.com/cert-manager/cert-manager, at the tags of the checked versions. This is
# its former name. The release files were rendered from the chart, as its release does.
version: 1
manifests:
  - repository: jetstack/cert-manager
    paths: [cert-manager.yaml]
    checked: [1.12.2, 1.21.1]
    rules:
      - objects:
          - {kind: v1/ServiceAccount, name: cert-manager-cainjector, namespace: cert-manager}
          - {kind: v1/ServiceAccount, name: cert-manager, namespace: cert-manager}
          - {kind: v1/ServiceAccount, name: cert-manager-webhook, namespace: cert-manager}
          - {crd: cert-manager.io/CertificateRequest, served: [v1]}
          - {crd: cert-manager.io/Certificate, served: [v1]}
          - {crd: acme.cert-manager.io/Challenge, served: [v1]}
          - {crd: cert-manager.io/ClusterIssuer, served: [v1], scope: Cluster}
          - {crd: cert-manager.io/Issuer, served: [v1]}
          - {crd: acme.cert-manager.io/Order, served: [v1]}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: cert-manager-cainjector}
          - kind: v1/Service
            name: cert-manager-webhook
            namespace: cert-manager
            spec: {selector: {app.kubernetes.io/name: webhook, app.kubernetes.io/instance: cert-manager, app.kubernetes.io/component: webhook}}
          - kind: apps/v1/Deployment
            name: cert-manager-cainjector
            namespace: cert-manager
            labels: {app.kubernetes.io/name: cainjector, app.kubernetes.io/instance: cert-manager, app.kubernetes.io/component: cainjector}
            image: quay.io/jetstack/cert-manager-cainjector
          - kind: apps/v1/Deployment
            name: cert-manager
            namespace: cert-manager
            labels: {app.kubernetes.io/name: cert-manager, app.kubernetes.io/instance: cert-manager, app.kubernetes.io/component: controller}
            image: quay.io/jetstack/cert-manager-controller
          - kind: apps/v1/Deployment
            name: cert-manager-webhook
            namespace: cert-manager
            labels: {app.kubernetes.io/name: webhook, app.kubernetes.io/instance: cert-manager, app.kubernetes.io/component: webhook}
            image: quay.io/jetstack/cert-manager-webhook
          - {kind: v1/Namespace, name: cert-manager}
      - until: 1.12.2
        objects:
          - kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
            name: cert-manager-webhook
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: cert-manager-webhook, namespace: cert-manager}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [cert-manager.io, acme.cert-manager.io], resources: ["*/*"]}]
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: cert-manager-webhook
            webhooks:
              - failurePolicy: Fail
                namespaceSelector: {matchExpressions: [{key: cert-manager.io/disable-validation, operator: NotIn, values: ["true"]}, {key: name, operator: NotIn, values: [cert-manager]}]}
                clientConfig: {service: {name: cert-manager-webhook, namespace: cert-manager}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [cert-manager.io, acme.cert-manager.io], resources: ["*/*"]}]
      - since: 1.21.1
        objects:
          - kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
            name: cert-manager-webhook
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: cert-manager-webhook, namespace: cert-manager}}
                rules: [{operations: [CREATE], apiGroups: [cert-manager.io], resources: [certificaterequests]}]
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: cert-manager-webhook
            webhooks:
              - failurePolicy: Fail
                namespaceSelector: {matchExpressions: [{key: cert-manager.io/disable-validation, operator: NotIn, values: ["true"]}]}
                clientConfig: {service: {name: cert-manager-webhook, namespace: cert-manager}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [cert-manager.io, acme.cert-manager.io], resources: ["*/*"]}]
  - repository: jetstack/cert-manager
    paths: [cert-manager.crds.yaml]
    checked: [1.12.2, 1.21.1]
    rules:
      - objects:
          - {crd: cert-manager.io/CertificateRequest, served: [v1]}
          - {crd: cert-manager.io/Certificate, served: [v1]}
          - {crd: acme.cert-manager.io/Challenge, served: [v1]}
          - {crd: cert-manager.io/ClusterIssuer, served: [v1], scope: Cluster}
          - {crd: cert-manager.io/Issuer, served: [v1]}
          - {crd: acme.cert-manager.io/Order, served: [v1]}
