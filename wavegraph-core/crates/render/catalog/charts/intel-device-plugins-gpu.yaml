# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: intel-device-plugins-gpu
    source: https://github.com/intel/helm-charts (charts/gpu-device-plugin)
    checked: [0.36.0]
    rules:
      - objects:
          - {kind: deviceplugin.intel.com/v1/GpuDevicePlugin, name: "${name:-gpudeviceplugin-sample}", annotations: ["${annotations}"]}
      - unless: [nodeFeatureRule=false]
        objects:
          - {kind: nfd.k8s-sigs.io/v1alpha1/NodeFeatureRule, name: intel-dp-gpu-device}
          - {kind: nfd.k8s-sigs.io/v1alpha1/NodeFeatureRule, name: intel-gpu-platform-labeling}
