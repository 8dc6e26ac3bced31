# Resource types that other blocks can find by name.
version: 1

# A data source looks up the resource of the same type, unless `finds` names another.
#   name:   the resource's argument that holds the name
#   by:     the data source's argument, if it differs
#   also:   more data sources that fail without the resource, with their argument
#   cluster: it is a Kubernetes cluster
#   given:  names that the cloud itself supplies
#   kubeconfig: how the cloud's command line (aws, az, gcloud) fetches a cluster's kubeconfig:
#     command:            its first words
#     name_flag:          the flag for the cluster's name, unless the name stands alone
#     required, optional: more flags, each with the resource's or provider's argument that gives its value
types:
  aws_acm_certificate: {name: domain_name, by: domain}
  aws_cloudwatch_log_group: {name: name}
  aws_db_instance: {name: identifier, by: db_instance_identifier}
  aws_dynamodb_table: {name: name}
  aws_ecr_repository: {name: name}
  aws_ecs_cluster: {name: name, by: cluster_name}
  aws_eks_cluster:
    name: name
    cluster: true
    kubeconfig: {command: aws eks update-kubeconfig, name_flag: name, optional: {region: region, profile: profile}}
  aws_iam_group: {name: name, by: group_name}
  aws_iam_instance_profile: {name: name}
  aws_iam_openid_connect_provider: {name: url}
  aws_iam_policy: {name: name, given: [Amazon*, AWS*, AdministratorAccess, ReadOnlyAccess]}
  aws_iam_role: {name: name}
  aws_iam_user: {name: name, by: user_name}
  aws_kms_alias: {name: name, also: {aws_kms_key: key_id}, given: [alias/aws/*]}
  aws_lambda_function: {name: function_name}
  aws_lb: {name: name}
  aws_rds_cluster: {name: cluster_identifier}
  aws_route53_zone: {name: name}
  aws_s3_bucket: {name: bucket}
  aws_secretsmanager_secret: {name: name, also: {aws_secretsmanager_secret_version: secret_id}}
  aws_security_group: {name: name}
  aws_sns_topic: {name: name}
  aws_sqs_queue: {name: name}
  aws_ssm_parameter: {name: name, given: [/aws/*]}
  aws_vpc: {name: tags.Name}
  azurerm_container_registry: {name: name}
  azurerm_dns_zone: {name: name}
  azurerm_key_vault: {name: name}
  azurerm_key_vault_secret: {name: name}
  azurerm_kubernetes_cluster:
    name: name
    cluster: true
    kubeconfig: {command: az aks get-credentials, name_flag: name, required: {resource-group: resource_group_name}}
  azurerm_resource_group: {name: name}
  azurerm_storage_account: {name: name}
  azurerm_user_assigned_identity: {name: name}
  azurerm_virtual_network: {name: name}
  civo_kubernetes_cluster: {name: name, cluster: true}
  digitalocean_kubernetes_cluster: {name: name, cluster: true}
  digitalocean_spaces_bucket: {name: name}
  exoscale_sks_cluster: {name: name, cluster: true}
  google_compute_network: {name: name, given: [default]}
  google_compute_subnetwork: {name: name}
  google_container_cluster:
    name: name
    cluster: true
    kubeconfig: {command: gcloud container clusters get-credentials, optional: {location: location, project: project}}
  google_dns_managed_zone: {name: name}
  google_kms_key_ring: {name: name}
  google_secret_manager_secret: {name: secret_id, also: {google_secret_manager_secret_version: secret}}
  google_service_account: {name: account_id}
  google_storage_bucket: {name: name}
  kind_cluster: {name: name, cluster: true}
  linode_lke_cluster: {name: label, cluster: true}
  oci_containerengine_cluster: {name: name, cluster: true}
  ovh_cloud_project_kube: {name: name, cluster: true}
  scaleway_k8s_cluster: {name: name, cluster: true}
  vultr_kubernetes: {name: label, cluster: true}

# Backends, from OpenTofu's internal/backend.
#   stores:      settings that name something that must exist, with the types that make it
#   identity:    the settings that tell one state from another
#   keys:        the settings that tell apart the states in one store
#   default_key: the value of the first of those, where it may be left out
#   follow_key:  other settings that must change with the key
#   server:      one of these must be written, or the environment chooses where the state is
#   reach:       settings that may lead the same names to another account, service or workspace
#   required:    the settings that, with the key, say which state it is; by default the rest of `identity`
#   lock_table:  the one of `stores` that holds the locks, and a word of the error when it is missing
#   hosted:      a service runs the plans and holds the variables
#   no_saved_plans: `plan -out` is refused
#   no_workspaces:  `TF_WORKSPACE` does not choose among states under one configuration
backends:
  s3:
    stores: {bucket: [aws_s3_bucket, digitalocean_spaces_bucket], dynamodb_table: [aws_dynamodb_table]}
    lock_table: {setting: dynamodb_table, error: ResourceNotFoundException}
    identity: [bucket, key]
    keys: [key]
    reach: [endpoint, endpoints.s3, region, profile, role_arn, assume_role.role_arn, workspace_key_prefix]
  gcs:
    stores: {bucket: [google_storage_bucket]}
    identity: [bucket, prefix]
    keys: [prefix]
    default_key: ""
    reach: [storage_custom_endpoint]
  azurerm:
    stores: {storage_account_name: [azurerm_storage_account]}
    identity: [storage_account_name, container_name, key]
    keys: [key]
    reach: [environment, metadata_host, subscription_id]
  cloud:
    keys: [workspaces.name]
    server: [organization]
    reach: [hostname]
    required: [organization]
    hosted: true
    no_workspaces: true
  consul: {identity: [path], keys: [path], server: [address], reach: [datacenter]}
  cos: {identity: [bucket, prefix, key], keys: [key, prefix], default_key: terraform.tfstate, reach: [region]}
  http:
    identity: [address]
    keys: [address]
    follow_key: [lock_address, unlock_address]
    reach: [username]
    no_workspaces: true
  kubernetes:
    identity: [namespace, secret_suffix]
    keys: [secret_suffix]
    server: [host, config_context]
    reach: [config_path]
    # The environment can name the namespace, and does so for a reader too.
    required: []
  local: {keys: [path], default_key: terraform.tfstate, follow_key: [workspace_dir]}
  oss:
    identity: [bucket, prefix, key]
    keys: [key, prefix]
    default_key: terraform.tfstate
    reach: [endpoint, region, profile]
  pg:
    identity: [conn_str, schema_name]
    keys: [schema_name]
    default_key: terraform_remote_state
    reach: [table_name]
  remote:
    keys: [workspaces.name, workspaces.prefix]
    server: [organization]
    reach: [hostname]
    required: [organization]
    hosted: true
    no_saved_plans: true

# Computed attributes that will repeat an argument. No plan knows them, but names can be read from them.
repeats:
  aws_eks_cluster: {id: name}
  aws_s3_bucket: {id: bucket}
  helm_release: {id: name}
  kubernetes_manifest: {object: manifest}
  kubernetes_namespace: {id: metadata.name}
  kubernetes_namespace_v1: {id: metadata.name}
  kubernetes_storage_class: {id: metadata.name}
  kubernetes_storage_class_v1: {id: metadata.name}

# Resources that people put between two others, to give the first time to settle.
pauses: [null_resource, terraform_data, time_sleep]
