# From github.com/fluxcd-community/helm-charts (flux2 2.18.3).
version: 1
kinds:
  # Their CRDs give them a status that starts unready. The Flux reader knows what they need.
  - {group: kustomize.toolkit.fluxcd.io, kinds: [Kustomization], awaitedBy: [argocd, kstatus]}
  - {group: helm.toolkit.fluxcd.io, kinds: [HelmRelease], awaitedBy: [argocd, kstatus]}
  - group: source.toolkit.fluxcd.io
    kinds: [Bucket, GitRepository, HelmChart, HelmRepository, OCIRepository]
    awaitedBy: [argocd, kstatus]
  - {group: helm.toolkit.fluxcd.io, scope: Namespaced, kinds: [HelmRelease]}
  - group: image.toolkit.fluxcd.io
    scope: Namespaced
    kinds: [ImagePolicy, ImageRepository, ImageUpdateAutomation]
  - {group: kustomize.toolkit.fluxcd.io, scope: Namespaced, kinds: [Kustomization]}
  - {group: notification.toolkit.fluxcd.io, scope: Namespaced, kinds: [Alert, Provider, Receiver]}
  - group: source.toolkit.fluxcd.io
    scope: Namespaced
    kinds: [Bucket, ExternalArtifact, GitRepository, HelmChart, HelmRepository, OCIRepository]

# From the releases of github.com/fluxcd/flux2.
removedApis:
  - sinceFlux: 2.7.0
    apiVersions: [source.toolkit.fluxcd.io/v1beta1, kustomize.toolkit.fluxcd.io/v1beta1, helm.toolkit.fluxcd.io/v2beta1,
      image.toolkit.fluxcd.io/v1beta1, notification.toolkit.fluxcd.io/v1beta1]
  - sinceFlux: 2.8.0
    apiVersions: [source.toolkit.fluxcd.io/v1beta2, kustomize.toolkit.fluxcd.io/v1beta2, helm.toolkit.fluxcd.io/v2beta2]
  - sinceFlux: 2.9.0
    apiVersions: [image.toolkit.fluxcd.io/v1beta2, notification.toolkit.fluxcd.io/v1beta2]
