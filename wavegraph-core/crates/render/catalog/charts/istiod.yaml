# Derived with `wavegraph catalog learn` from the source of each checked release. The defaults that
# zzz_profile.yaml applies were taken as plain values, so profiles are not followed.
version: 1
charts:
  - name: istiod
    source: https://github.com/istio/istio (manifests/charts/istio-control/istio-discovery)
    checked: [1.22.2, 1.30.3]
    onlyFrom: [istio]
    rules:
      - until: 1.22.2
        objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "istiod-clusterrole-${@namespace}"}
          - kind: apps/v1/Deployment
            name: istiod
            labels: {app: istiod, istio.io/rev: default, sidecar.istio.io/inject: "false", istio: pilot}
            image: gcr.io/istio-testing/pilot
            needs: ["PriorityClass/${global.priorityClassName}"]
            volumes: ["${pilot.volumes}"]
          - {kind: v1/Service, name: istiod, spec: {selector: {app: istiod, istio: pilot}}}
          - {kind: v1/ServiceAccount, name: istiod, namespace: "${global.istioNamespace:-istio-system}"}
      - until: 1.22.2
        unless: [global.operatorManageWebhooks]
        objects:
          - kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
            name: "istio-sidecar-injector-${@namespace}"
            webhooks:
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio.io/rev, operator: In, values: [default]}, {key: istio-injection, operator: DoesNotExist}]
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio.io/rev, operator: DoesNotExist}, {key: istio-injection, operator: DoesNotExist}]
                objectSelector:
                  matchExpressions:
                    - {key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}
                    - {key: istio.io/rev, operator: In, values: [default]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector: {matchExpressions: [{key: istio-injection, operator: In, values: [enabled]}]}
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio-injection, operator: DoesNotExist}, {key: istio.io/rev, operator: DoesNotExist}]
                objectSelector:
                  matchExpressions:
                    - {key: sidecar.istio.io/inject, operator: In, values: ["true"]}
                    - {key: istio.io/rev, operator: DoesNotExist}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
      - since: 1.30.3
        unless: [istiodRemote.enabled]
        objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "istiod-clusterrole-${@namespace}"}
          - kind: apps/v1/Deployment
            name: istiod
            labels: {app: istiod, istio.io/rev: default, sidecar.istio.io/inject: "false", istio: pilot}
            image: registry.istio.io/testing/pilot
            volumes: ["${volumes}"]
            needs: ["PriorityClass/${global.priorityClassName}"]
          - {kind: v1/Service, name: istiod, spec: {selector: {app: istiod, istio: pilot}}}
          - {kind: v1/ServiceAccount, name: istiod, namespace: "${global.istioNamespace:-istio-system}"}
      - since: 1.30.3
        unless: [global.operatorManageWebhooks]
        objects:
          - kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
            name: "istio-sidecar-injector-${@namespace}"
            webhooks:
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio.io/rev, operator: In, values: [default]}, {key: istio-injection, operator: DoesNotExist}]
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio.io/rev, operator: DoesNotExist}, {key: istio-injection, operator: DoesNotExist}]
                objectSelector:
                  matchExpressions:
                    - {key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}
                    - {key: istio.io/rev, operator: In, values: [default]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector: {matchExpressions: [{key: istio-injection, operator: In, values: [enabled]}]}
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio-injection, operator: DoesNotExist}, {key: istio.io/rev, operator: DoesNotExist}]
                objectSelector:
                  matchExpressions:
                    - {key: sidecar.istio.io/inject, operator: In, values: ["true"]}
                    - {key: istio.io/rev, operator: DoesNotExist}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
            annotations: ["${sidecarInjectorWebhookAnnotations}"]
      - until: 1.22.2
        when: [sidecarInjectorWebhook.enableNamespacesByDefault]
        unless: [global.operatorManageWebhooks]
        objects:
          - kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
            name: "istio-sidecar-injector-${@namespace}"
            webhooks:
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio.io/rev, operator: In, values: [default]}, {key: istio-injection, operator: DoesNotExist}]
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio.io/rev, operator: DoesNotExist}, {key: istio-injection, operator: DoesNotExist}]
                objectSelector:
                  matchExpressions:
                    - {key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}
                    - {key: istio.io/rev, operator: In, values: [default]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector: {matchExpressions: [{key: istio-injection, operator: In, values: [enabled]}]}
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio-injection, operator: DoesNotExist}, {key: istio.io/rev, operator: DoesNotExist}]
                objectSelector:
                  matchExpressions:
                    - {key: sidecar.istio.io/inject, operator: In, values: ["true"]}
                    - {key: istio.io/rev, operator: DoesNotExist}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions:
                    - {key: istio-injection, operator: DoesNotExist}
                    - {key: istio.io/rev, operator: DoesNotExist}
                    - key: kubernetes.io/metadata.name
                      operator: NotIn
                      values: [kube-system, kube-public, kube-node-lease, local-path-storage]
                objectSelector:
                  matchExpressions: [{key: sidecar.istio.io/inject, operator: DoesNotExist}, {key: istio.io/rev, operator: DoesNotExist}]
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
      - since: 1.30.3
        when: [sidecarInjectorWebhook.enableNamespacesByDefault]
        unless: [global.operatorManageWebhooks]
        objects:
          - kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
            name: "istio-sidecar-injector-${@namespace}"
            webhooks:
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio.io/rev, operator: In, values: [default]}, {key: istio-injection, operator: DoesNotExist}]
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio.io/rev, operator: DoesNotExist}, {key: istio-injection, operator: DoesNotExist}]
                objectSelector:
                  matchExpressions:
                    - {key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}
                    - {key: istio.io/rev, operator: In, values: [default]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector: {matchExpressions: [{key: istio-injection, operator: In, values: [enabled]}]}
                objectSelector: {matchExpressions: [{key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}]}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions: [{key: istio-injection, operator: DoesNotExist}, {key: istio.io/rev, operator: DoesNotExist}]
                objectSelector:
                  matchExpressions:
                    - {key: sidecar.istio.io/inject, operator: In, values: ["true"]}
                    - {key: istio.io/rev, operator: DoesNotExist}
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
              - failurePolicy: Fail
                namespaceSelector:
                  matchExpressions:
                    - {key: istio-injection, operator: DoesNotExist}
                    - {key: istio.io/rev, operator: DoesNotExist}
                    - key: kubernetes.io/metadata.name
                      operator: NotIn
                      values: [kube-system, kube-public, kube-node-lease, local-path-storage]
                objectSelector:
                  matchExpressions: [{key: sidecar.istio.io/inject, operator: DoesNotExist}, {key: istio.io/rev, operator: DoesNotExist}]
                clientConfig: {service: {name: istiod, namespace: "${@namespace}"}}
                rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
            annotations: ["${sidecarInjectorWebhookAnnotations}"]
      - since: 1.30.3
        when: [istiodRemote.enabled, istiodRemote.enabledLocalInjectorIstiod]
        objects:
          - kind: apps/v1/Deployment
            name: istiod
            labels: {app: istiod, istio.io/rev: default, sidecar.istio.io/inject: "false", istio: pilot}
            image: registry.istio.io/testing/pilot
            volumes: ["${volumes}"]
            needs: ["PriorityClass/${global.priorityClassName}"]
          - {kind: v1/Service, name: istiod, spec: {selector: {app: istiod, istio: pilot}}}
          - {kind: v1/ServiceAccount, name: istiod, namespace: "${global.istioNamespace:-istio-system}"}
