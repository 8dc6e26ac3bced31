# From github.com/hashicorp/vault-secrets-operator 1.4.1.
version: 1
kinds:
  - group: secrets.hashicorp.com
    kinds: [HCPVaultSecretsApp, VaultDynamicSecret, VaultPKISecret, VaultStaticSecret]
    rules:
      - {when: [spec.destination.create], provides: ["Secret/./${spec.destination.name}"]}
