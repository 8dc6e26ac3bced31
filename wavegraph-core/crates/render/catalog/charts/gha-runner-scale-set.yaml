# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: gha-runner-scale-set
    source: https://github.com/actions/actions-runner-controller (charts/gha-runner-scale-set)
    checked: [0.14.2]
    rules:
      - objects:
          - kind: actions.github.com/v1alpha1/AutoscalingRunnerSet
            name: "${@release}"
            annotations: ["${annotations}", "${resourceMeta.autoscalingRunnerSet.annotations}"]
            namespace: "${namespaceOverride}"
          - {kind: v1/Secret, name: "${@release}-gha-rs-github-secret", namespace: "${namespaceOverride}"}
          - {kind: v1/ServiceAccount, name: "${@release}-gha-rs-no-permission", namespace: "${namespaceOverride}"}
