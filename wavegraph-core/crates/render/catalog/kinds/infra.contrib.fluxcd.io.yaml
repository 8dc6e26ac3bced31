# From github.com/flux-iac/tofu-controller (tofu-controller 0.16.5).
version: 1
kinds:
  - {group: infra.contrib.fluxcd.io, kinds: [Terraform], controller: tofu-controller, awaitedBy: [kstatus]}
  - {group: infra.contrib.fluxcd.io, scope: Namespaced, kinds: [Terraform]}
