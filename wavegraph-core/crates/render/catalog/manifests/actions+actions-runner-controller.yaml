# From https://github.com/actions/actions-runner-controller, at the tags of the checked versions.
version: 1
manifests:
  - repository: actions/actions-runner-controller
    paths: [config/crd/bases]
    crdFiles: [config/crd/bases]
    checked: [0.14.2]
    rules:
      - objects:
          - {crd: actions.github.com/AutoscalingListener, served: [v1alpha1], large: true}
          - {crd: actions.github.com/AutoscalingRunnerSet, served: [v1alpha1], large: true}
          - {crd: actions.github.com/EphemeralRunner, served: [v1alpha1], large: true}
          - {crd: actions.github.com/EphemeralRunnerSet, served: [v1alpha1], large: true}
          - {crd: actions.summerwind.dev/HorizontalRunnerAutoscaler, served: [v1alpha1]}
          - {crd: actions.summerwind.dev/RunnerDeployment, served: [v1alpha1], large: true}
          - {crd: actions.summerwind.dev/RunnerReplicaSet, served: [v1alpha1], large: true}
          - {crd: actions.summerwind.dev/Runner, served: [v1alpha1], large: true}
          - {crd: actions.summerwind.dev/RunnerSet, served: [v1alpha1], large: true}
