# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: intel-device-plugins-operator
    source: https://github.com/intel/helm-charts (charts/device-plugin-operator)
    checked: [0.36.0]
    rules:
      - objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: inteldeviceplugins-gpu-manager-role}
          - {kind: v1/Service, name: inteldeviceplugins-webhook-service, spec: {selector: {control-plane: controller-manager}}}
          - kind: apps/v1/Deployment
            name: inteldeviceplugins-controller-manager
            labels: {control-plane: controller-manager}
            image: intel/intel-deviceplugin-operator
          - {kind: cert-manager.io/v1/Certificate, name: inteldeviceplugins-serving-cert, spec: {secretName: webhook-server-cert}}
          - {kind: cert-manager.io/v1/Issuer, name: inteldeviceplugins-selfsigned-issuer}
          - kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
            name: inteldeviceplugins-mutating-webhook-configuration
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: inteldeviceplugins-webhook-service, namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [deviceplugin.intel.com]
                    resources:
                      - dlbdeviceplugins
                      - dsadeviceplugins
                      - fpgadeviceplugins
                      - gpudeviceplugins
                      - iaadeviceplugins
                      - npudeviceplugins
                      - qatdeviceplugins
                      - sgxdeviceplugins
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: inteldeviceplugins-validating-webhook-configuration
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: inteldeviceplugins-webhook-service, namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [deviceplugin.intel.com]
                    resources:
                      - dlbdeviceplugins
                      - dsadeviceplugins
                      - fpgadeviceplugins
                      - gpudeviceplugins
                      - iaadeviceplugins
                      - npudeviceplugins
                      - qatdeviceplugins
                      - sgxdeviceplugins
      - delivery: crd-directory
        objects:
          - {crd: deviceplugin.intel.com/DlbDevicePlugin, served: [v1], scope: Cluster}
          - {crd: deviceplugin.intel.com/DsaDevicePlugin, served: [v1], scope: Cluster}
          - {crd: deviceplugin.intel.com/FpgaDevicePlugin, served: [v1], scope: Cluster}
          - {crd: deviceplugin.intel.com/GpuDevicePlugin, served: [v1], scope: Cluster}
          - {crd: deviceplugin.intel.com/IaaDevicePlugin, served: [v1], scope: Cluster}
          - {crd: deviceplugin.intel.com/NpuDevicePlugin, served: [v1], scope: Cluster}
          - {crd: deviceplugin.intel.com/QatDevicePlugin, served: [v1], scope: Cluster}
          - {crd: deviceplugin.intel.com/SgxDevicePlugin, served: [v1], scope: Cluster}
          - {crd: fpga.intel.com/AcceleratorFunction, served: [v2]}
          - {crd: fpga.intel.com/FpgaRegion, served: [v2]}
