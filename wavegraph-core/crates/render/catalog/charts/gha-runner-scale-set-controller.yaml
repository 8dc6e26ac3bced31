# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: gha-runner-scale-set-controller
    source: https://github.com/actions/actions-runner-controller (charts/gha-runner-scale-set-controller)
    checked: [0.14.2]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@release}-gha-rs-controller"
            image: ghcr.io/actions/gha-runner-scale-set-controller
            namespace: "${namespaceOverride}"
            env: ["${env}"]
            needs: ["PriorityClass/${priorityClassName}"]
            volumes: ["${volumes}"]
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@release}-gha-rs-controller"}
      - unless: [serviceAccount.create=false]
        objects:
          - {kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@release}-gha-rs-controller}", namespace: "${namespaceOverride}"}
      - delivery: crd-directory
        objects:
          - {crd: actions.github.com/AutoscalingListener, served: [v1alpha1], large: true}
          - {crd: actions.github.com/AutoscalingRunnerSet, served: [v1alpha1], large: true}
          - {crd: actions.github.com/EphemeralRunner, served: [v1alpha1], large: true}
          - {crd: actions.github.com/EphemeralRunnerSet, served: [v1alpha1], large: true}
