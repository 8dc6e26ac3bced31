# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: silence-operator
    source: https://github.com/giantswarm/silence-operator (helm/silence-operator)
    checked: [0.21.0]
    rules:
      - unless: [crds.install=false]
        objects:
          - {crd: monitoring.giantswarm.io/Silence, served: [v1alpha1], scope: Cluster}
          - {crd: observability.giantswarm.io/Silence, served: [v1alpha2]}
      - objects:
          - kind: apps/v1/Deployment
            name: silence-operator
            image: gsoci.azurecr.io/giantswarm/silence-operator
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
          - {kind: v1/ServiceAccount, name: silence-operator, namespace: "${namespaceOverride}"}
      - unless: [podMonitor.enabled=false]
        objects: [{kind: monitoring.coreos.com/v1/PodMonitor, name: silence-operator, namespace: "${namespaceOverride}"}]
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: silence-operator}]}
      - when: [networkPolicy.flavor=cilium]
        unless: [networkPolicy.enabled=false]
        objects: [{kind: cilium.io/v2/CiliumNetworkPolicy, name: silence-operator, namespace: "${namespaceOverride}"}]
