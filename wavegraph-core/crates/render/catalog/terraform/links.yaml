# How one state names what another makes, beyond the types in resources.yaml. These links order the
# plan, and never make a finding.
version: 1

# A data source finds the resource of its own type, or of its type without a last `s`. These find another.
finds:
  aws_eks_cluster_auth: aws_eks_cluster
  azurerm_key_vault_certificate_data: azurerm_key_vault_certificate

# The arguments that hold a name in a data source and in its resource alike, the most telling first.
names: [name, metadata.name, display_name, slug, path, identifier, cluster_identifier, function_name,
  domain_name, email_identity, replication_group_id, key_name]

# The arguments by which a data source finds something whose id only an apply gives.
ids: [id, arn, "*_id", "*_arn"]

# The settings of a provider or backend that name the identity which it acts as.
#   type:  the resource that makes the identity; resources.yaml says which argument is its name
#   name:  a regular expression whose group is the name
#   given: names that the cloud itself supplies
logins:
  - settings: [assume_role.role_arn, assume_role_with_web_identity.role_arn, role_arn]
    type: aws_iam_role
    name: ":role/(?:.*/)?([^/]+)$"
    given: [OrganizationAccountAccessRole, AWS*]
  - settings: [impersonate_service_account]
    type: google_service_account
    name: "^([^@]+)@"

# What makes a workspace of HCP Terraform.
#   type:    the resource
#   modules: the sources of modules that are taken to make one when they are not at hand
#   names, tags, directories: the arguments, of either, that say which state it holds
workspaces:
  type: tfe_workspace
  modules: ["*tfe*workspace*", "*tfc*workspace*", "*workspace*/tfe"]
  names: [name, workspace_name]
  tags: [tag_names, workspace_tags, tags]
  directories: [working_directory]
