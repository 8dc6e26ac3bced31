# From https://github.com/rancher/system-upgrade-controller, at the tags of the checked versions.
version: 1
manifests:
  - repository: rancher/system-upgrade-controller
    paths: [crd.yaml]
    checked: [0.20.1]
    rules:
      - objects:
          - {crd: upgrade.cattle.io/Plan, served: [v1]}
