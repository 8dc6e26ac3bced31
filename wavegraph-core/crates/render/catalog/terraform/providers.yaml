# Providers, by the last part of their source. One that is not listed is a family of its own.
version: 1

# Providers that talk to the same service.
families:
  kubernetes: [kubernetes, helm, kubectl, kustomization, flux, k8s, kubernetes-alpha]
  aws: [aws, awscc, awsutils]
  google: [google, google-beta]
  azure: [azurerm, azapi, azuread]

# Providers that talk to no service of their own, so they follow their users.
helpers: [archive, assert, cloudinit, ct, external, htpasswd, http, ignition, jsonnet, local, "null", random,
  secret, sops, template, terraform, time, tls, utils]

# Resources that let someone log in to the server which they refer to, so a split keeps them with it. From
# hashicorp/terraform-provider-aws: website/docs/r/eks_access_entry.html.markdown at 28b9049, and
# website/docs/r/eks_access_policy_association.html.markdown at 0c96a69.
logins: [aws_eks_access_entry, aws_eks_access_policy_association]

# Real runs show what these do with unknown settings.
tested: [kubernetes, helm]

# Settings that say where a service is, most telling first. Helm and Flux nest them in `kubernetes`.
addresses: [host, endpoint, address, url, server_addr, server_url, base_url, config_path, config_paths,
  kubeconfig_path, kubeconfig_raw]

# Settings that play no part in reaching a service.
inert: [alias, version, default_tags, default_labels, ignore_tags, features, experiments]

# Settings that name an account, so that the same name may mean different things.
accounts: [profile, assume_role, project, subscription_id, allowed_account_ids, region]
