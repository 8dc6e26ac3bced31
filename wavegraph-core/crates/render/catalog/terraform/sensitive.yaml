# Attributes that providers mark as sensitive. Only `split` reads this file.
version: 1

# Attributes whose names do not give them away, by type without `_v1`. From the schemas of
# HashiCorp's random, aws, azurerm, kubernetes, local and vault providers.
types:
  aws_ssm_parameter: [value]
  azurerm_key_vault_secret: [value]
  kubernetes_secret: [data, binary_data]
  local_sensitive_file: [content, content_base64]
  random_bytes: [base64, hex]
  random_password: [result, bcrypt_hash]
  vault_generic_secret: [data, data_json]

# Names that are taken to be sensitive in any type.
names: ["*password", "*secret", "*token", "*secret_string", "*secret_data", "*client_key", "*access_key",
  "*connection_string", "*kube_config", "*kube_config_raw", "*kube_admin_config", "*kubeconfig", "private_key*"]
