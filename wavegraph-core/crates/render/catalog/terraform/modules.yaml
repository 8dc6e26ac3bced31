# Popular modules, for when their source is not at hand. Each is still a blind spot.
version: 1

#   sources:  registry addresses and repository names; a submodule adds `//its/path`
#   makes:    a resource type, with the inputs that can hold its name
#   echoes:   outputs that repeat that name, so the first plan knows them
#   computed: outputs that only an apply gives; a list of such values ends in `[]`
#   uses:     providers besides its own, each with the inputs that bring it in (none: always)
modules:
  # From outputs.tf in v18.31.2 and v19.21.0. `cluster_id` is the name up to version 18, and computed in all.
  - sources: [terraform-aws-modules/eks/aws, terraform-aws-eks]
    makes: {aws_eks_cluster: [cluster_name, name]}
    echoes: [cluster_name]
    computed: [cluster_arn, cluster_certificate_authority_data, cluster_endpoint, cluster_id,
      cluster_oidc_issuer_url, cluster_platform_version, cluster_primary_security_group_id, cluster_status,
      node_security_group_id, oidc_provider, oidc_provider_arn]
    uses: {kubernetes: [manage_aws_auth, manage_aws_auth_configmap, create_aws_auth_configmap]}
  - sources: [terraform-aws-modules/eks/aws//modules/aws-auth, terraform-aws-eks//modules/aws-auth]
    uses: {kubernetes: []}
  - sources: [cloudposse/eks-cluster/aws, terraform-aws-eks-cluster]
    makes: {aws_eks_cluster: []}
    computed: [eks_cluster_arn, eks_cluster_certificate_authority_data, eks_cluster_endpoint, eks_cluster_id]
  - sources: [aws-ia/eks-blueprints-addons/aws, terraform-aws-eks-blueprints-addons]
    uses: {helm: ["enable_*", helm_releases]}
  - sources: [aws-ia/eks-blueprints-addon/aws, terraform-aws-eks-blueprints-addon]
    uses: {helm: [chart]}
  - sources: [aws-ia/eks-blueprints-teams/aws, terraform-aws-eks-blueprints-teams]
    uses: {kubernetes: [namespaces]}
  - sources: [gitops-bridge-dev/gitops-bridge/helm, terraform-helm-gitops-bridge]
    uses: {helm: [], kubernetes: []}
  # From outputs.tf and main.tf at bb176b213, where `name` is cut from the cluster's id.
  - sources:
      - terraform-google-modules/kubernetes-engine/google
      - terraform-google-modules/kubernetes-engine/google//modules/*cluster*
      - terraform-google-kubernetes-engine
      - terraform-google-kubernetes-engine//modules/*cluster*
    makes: {google_container_cluster: [name]}
    computed: [ca_certificate, cluster_id, endpoint, endpoint_dns, master_version, name]
  # From outputs.tf at 024c9e6a64.
  - sources: [azure/aks/azurerm, terraform-azurerm-aks]
    makes: {azurerm_kubernetes_cluster: [cluster_name]}
    computed: [admin_client_certificate, admin_client_key, admin_cluster_ca_certificate, admin_host, aks_id,
      client_certificate, client_key, cluster_ca_certificate, cluster_fqdn, cluster_private_fqdn, host,
      kube_admin_config_raw, kube_config_raw, node_resource_group_id, oidc_issuer_url]
  - sources: [azure/avm-res-containerservice-managedcluster/azurerm]
    makes: {azurerm_kubernetes_cluster: [name]}
    computed: [cluster_ca_certificate, host, resource_id]
  - sources: [terraform-aws-modules/vpc/aws, terraform-aws-vpc]
    makes: {aws_vpc: [name]}
    computed: [vpc_id, vpc_arn, "private_subnets[]", "public_subnets[]", "intra_subnets[]", "database_subnets[]"]
  - sources: [terraform-aws-modules/s3-bucket/aws, terraform-aws-s3-bucket]
    makes: {aws_s3_bucket: [bucket]}
    computed: [s3_bucket_arn, s3_bucket_id]
  - sources: [terraform-aws-modules/dynamodb-table/aws, terraform-aws-dynamodb-table]
    makes: {aws_dynamodb_table: [name]}
  - sources: [cloudposse/tfstate-backend/aws, terraform-aws-tfstate-backend]
    makes: {aws_s3_bucket: [s3_bucket_name], aws_dynamodb_table: [dynamodb_table_name]}
  - sources: [terraform-google-modules/cloud-storage/google//modules/simple_bucket]
    makes: {google_storage_bucket: [name]}
  # Any other module that is named after a bucket and is given its name.
  - sources: ["*s3-bucket"]
    makes: {aws_s3_bucket: [bucket_name, bucket]}
