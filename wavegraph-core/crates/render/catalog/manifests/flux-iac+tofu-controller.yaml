# From https://github.com/flux-iac/tofu-controller, at the tags of the checked versions.
version: 1
manifests:
  - repository: flux-iac/tofu-controller
    paths: [config/crd/bases, config/crd]
    crdFiles: [config/crd/bases]
    checked: [0.15.1, 0.16.5]
    rules:
      - objects:
          - {crd: infra.contrib.fluxcd.io/Terraform, served: [v1alpha1, v1alpha2], large: true}
      - until: 0.15.1
        objects:
          - {crd: source.toolkit.fluxcd.io/OCIRepository, served: [v1beta2]}
      - since: 0.16.5
        objects:
          - {crd: source.toolkit.fluxcd.io/OCIRepository, served: [v1, v1beta2]}
