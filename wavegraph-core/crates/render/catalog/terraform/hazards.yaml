# What the blocks of one state need of each other, although no reference says so.
version: 1

# What providers connect to, besides clusters: resource types, and the sources of modules that are not at hand.
servers: [aws_db_instance, aws_docdb_cluster, aws_elasticsearch_domain, aws_mq_broker, aws_msk_cluster,
  aws_opensearch_domain, aws_rds_cluster, aws_redshift_cluster, "azurerm_*sql_*server", azurerm_mariadb_server,
  google_alloydb_cluster, google_sql_database_instance, "*/rds/*", "*/rds-*", "*-aws-rds*", "*/sql-db/*"]

# What a data source leaves null if its object is missing, as plans with hashicorp/kubernetes 3.1.0 show.
missing: [binary_data, data, image_pull_secret, secret, spec, status]

# Settings in which two resources must not differ, if one is to mean the other.
scopes: [project, region, resource_group_name]

# Arguments that name another resource, and fail at once if it does not exist yet.
#
# Each aws pair was applied with hashicorp/aws 6.46.0 against a server that finds nothing. Left out are
# those that then keep trying: aws_ecs_service, aws_lambda_permission, and a bucket's policy, versioning
# and public access block. The other arguments are from the schemas of hashicorp/azurerm 4.74.0 and
# hashicorp/google 7.33.0, and have not been applied.
#   name:     the argument that holds the name, unless resources.yaml has it
#   named_by: types, each with its argument that holds such a name or a list of them
types:
  aws_cloudwatch_event_rule:
    name: name
    named_by: {aws_cloudwatch_event_target: rule}
  aws_cloudwatch_log_group:
    named_by:
      aws_cloudwatch_log_metric_filter: log_group_name
      aws_cloudwatch_log_stream: log_group_name
      aws_cloudwatch_log_subscription_filter: log_group_name
  aws_db_subnet_group:
    name: name
    named_by: {aws_db_instance: db_subnet_group_name, aws_rds_cluster: db_subnet_group_name}
  aws_dynamodb_table:
    named_by: {aws_dynamodb_table_item: table_name}
  aws_ecr_repository:
    named_by: {aws_ecr_lifecycle_policy: repository, aws_ecr_repository_policy: repository}
  aws_eks_cluster:
    named_by:
      aws_eks_access_entry: cluster_name
      aws_eks_access_policy_association: cluster_name
      aws_eks_addon: cluster_name
      aws_eks_fargate_profile: cluster_name
      aws_eks_node_group: cluster_name
      aws_eks_pod_identity_association: cluster_name
  aws_elasticache_subnet_group:
    name: name
    named_by: {aws_elasticache_cluster: subnet_group_name, aws_elasticache_replication_group: subnet_group_name}
  aws_iam_group:
    named_by:
      aws_iam_group_membership: group
      aws_iam_group_policy: group
      aws_iam_group_policy_attachment: group
      aws_iam_policy_attachment: groups
      aws_iam_user_group_membership: groups
  aws_iam_role:
    named_by: {aws_iam_policy_attachment: roles, aws_iam_role_policy: role, aws_iam_role_policy_attachment: role}
  aws_iam_user:
    named_by:
      aws_iam_access_key: user
      aws_iam_group_membership: users
      aws_iam_policy_attachment: users
      aws_iam_user_group_membership: user
      aws_iam_user_login_profile: user
      aws_iam_user_policy: user
      aws_iam_user_policy_attachment: user
      aws_iam_user_ssh_key: username
  aws_lambda_function:
    named_by: {aws_lambda_alias: function_name, aws_lambda_function_url: function_name}
  aws_rds_cluster:
    named_by: {aws_rds_cluster_instance: cluster_identifier}
  aws_s3_bucket:
    named_by: {aws_s3_bucket_ownership_controls: bucket, aws_s3_object: bucket}
  aws_secretsmanager_secret:
    named_by: {aws_secretsmanager_secret_version: secret_id}
  azurerm_dns_zone:
    named_by: {azurerm_dns_*_record: zone_name}
  azurerm_network_security_group:
    name: name
    named_by: {azurerm_network_security_rule: network_security_group_name}
  azurerm_private_dns_zone:
    name: name
    named_by:
      azurerm_private_dns_*_record: zone_name
      azurerm_private_dns_zone_virtual_network_link: private_dns_zone_name
  azurerm_resource_group:
    named_by: {azurerm_*: resource_group_name}
  azurerm_route_table:
    name: name
    named_by: {azurerm_route: route_table_name}
  azurerm_storage_account:
    named_by: {azurerm_storage_*: storage_account_name}
  azurerm_virtual_network:
    named_by: {azurerm_subnet: virtual_network_name, azurerm_virtual_network_peering: virtual_network_name}
  google_bigquery_dataset:
    name: dataset_id
    named_by: {google_bigquery_dataset_*: dataset_id, google_bigquery_routine: dataset_id, google_bigquery_table: dataset_id}
  google_compute_network:
    named_by: {google_compute_*: network, google_container_cluster: network}
  google_compute_router:
    name: name
    named_by: {google_compute_router_*: router}
  google_compute_subnetwork:
    named_by: {google_container_cluster: subnetwork}
  google_container_cluster:
    named_by: {google_container_node_pool: cluster}
  google_dns_managed_zone:
    named_by: {google_dns_record_set: managed_zone}
  google_pubsub_topic:
    name: name
    named_by: {google_pubsub_subscription: topic, google_pubsub_topic_iam_*: topic}
  google_secret_manager_secret:
    named_by: {google_secret_manager_secret_iam_*: secret_id}
  google_sql_database_instance:
    name: name
    named_by: {google_sql_database: instance, google_sql_user: instance}
  google_storage_bucket:
    named_by: {google_storage_bucket_*: bucket}
