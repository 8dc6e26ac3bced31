apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata:
  name: vault
spec:
  provider:
    vault:
      server: https://vault.example
      auth:
        kubernetes: {mountPath: kubernetes, role: platform}
