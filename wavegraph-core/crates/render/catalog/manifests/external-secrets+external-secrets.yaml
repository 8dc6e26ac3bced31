# From https://github.com/external-secrets/external-secrets, at the tags of the checked versions.
version: 1
manifests:
  - repository: external-secrets/external-secrets
    paths: [deploy/crds/bundle.yaml, deploy/crds, config/crds/bases]
    crdFiles: [config/crds/bases]
    checked: [0.9.0, 0.16.2, 0.17.0, 2.9.0]
    rules:
      - objects:
          - {crd: external-secrets.io/PushSecret, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/ACRAccessToken, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/ECRAuthorizationToken, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/Fake, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/GCRAccessToken, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/Password, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/VaultDynamicSecret, served: [v1alpha1]}
      - until: 0.9.0
        objects:
          - {crd: external-secrets.io/ClusterExternalSecret, served: [v1beta1], scope: Cluster}
          - {crd: external-secrets.io/ClusterSecretStore, served: [v1alpha1, v1beta1], scope: Cluster}
          - {crd: external-secrets.io/ExternalSecret, served: [v1alpha1, v1beta1]}
          - {crd: external-secrets.io/SecretStore, served: [v1alpha1, v1beta1]}
      - since: 0.16.2
        objects:
          - {crd: external-secrets.io/ClusterPushSecret, served: [v1alpha1], scope: Cluster}
          - {crd: generators.external-secrets.io/ClusterGenerator, served: [v1alpha1], scope: Cluster}
          - {crd: generators.external-secrets.io/GeneratorState, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/GithubAccessToken, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/Grafana, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/QuayAccessToken, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/STSSessionToken, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/UUID, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/Webhook, served: [v1alpha1]}
      - since: 0.16.2
        until: 0.16.2
        objects:
          - {crd: external-secrets.io/ClusterExternalSecret, served: [v1, v1beta1], scope: Cluster}
          - {crd: external-secrets.io/ClusterSecretStore, served: [v1, v1beta1], scope: Cluster}
          - {crd: external-secrets.io/ExternalSecret, served: [v1, v1beta1]}
          - {crd: external-secrets.io/SecretStore, served: [v1, v1beta1]}
      - since: 0.17.0
        objects:
          - {crd: external-secrets.io/ClusterExternalSecret, served: [v1], scope: Cluster}
          - {crd: external-secrets.io/ClusterSecretStore, served: [v1], scope: Cluster}
          - {crd: external-secrets.io/ExternalSecret, served: [v1]}
          - {crd: external-secrets.io/SecretStore, served: [v1]}
      - since: 2.9.0
        objects:
          - {crd: external-secrets.io/ClusterSecretStore, large: true}
          - {crd: external-secrets.io/SecretStore, large: true}
      - since: 2.9.0
        objects:
          - {crd: generators.external-secrets.io/BeyondtrustWorkloadCredentialsDynamicSecret, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/CloudsmithAccessToken, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/GitlabDeployToken, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/MFA, served: [v1alpha1]}
          - {crd: generators.external-secrets.io/SSHKey, served: [v1alpha1]}
