//! Each rule with its severity, its check, and the IDs that Trivy, tfsec and Checkov have for it.

use common::security_rule;
use rlint_sdk::Rule;

use super::{admin_policy, anonymous, buckets, by_table, ingress, listeners, oidc, volumes};

const ON: &[&str] = &["resource.aws_*", "data.aws_iam_*"];

pub(crate) const RULES: &[Rule] = &[
    security_rule!(
        "security_aws_open_admin_port",
        Error,
        ingress::admin_ports,
        "AWS-0107 AVD-AWS-0107 aws-ec2-no-public-ingress-sgr no-public-ingress-sgr \
         aws-vpc-no-public-ingress-sgr AWS006 AWS008 CKV_AWS_24 CKV_AWS_25 CKV_AWS_277 \
         CKV_AWS_100"
    ),
    security_rule!(
        "security_aws_open_database_port",
        Error,
        ingress::database_ports,
        "AWS-0107 AVD-AWS-0107 aws-ec2-no-public-ingress-sgr no-public-ingress-sgr \
         aws-vpc-no-public-ingress-sgr AWS006 AWS008"
    ),
    security_rule!(
        "security_aws_eks_open_api",
        Warning,
        by_table,
        "AWS-0040 AVD-AWS-0040 aws-eks-no-public-cluster-access no-public-cluster-access AWS-0041 \
         AVD-AWS-0041 aws-eks-no-public-cluster-access-to-cidr no-public-cluster-access-to-cidr \
         AWS068 AWS069 CKV_AWS_38 CKV_AWS_39"
    ),
    security_rule!(
        "security_aws_public_database",
        Warning,
        by_table,
        "AWS-0180 AVD-AWS-0180 aws-rds-enable-public-access enable-public-access \
         aws-rds-no-public-db-access AVD-AWS-0082 AWS011 CKV_AWS_17 CKV_AWS_87 CKV_AWS_102"
    ),
    security_rule!(
        "security_aws_public_broker",
        Warning,
        by_table,
        "AWS-0072 AVD-AWS-0072 aws-mq-no-public-access no-public-access CKV_AWS_69"
    ),
    security_rule!(
        "security_aws_public_bucket_acl",
        Error,
        buckets::acls,
        "AWS-0092 AVD-AWS-0092 aws-s3-no-public-access-with-acl no-public-access-with-acl AWS001 \
         CKV_AWS_20 CKV_AWS_57 CKV_AWS_375 CKV2_AWS_43"
    ),
    security_rule!(
        "security_aws_public_bucket_policy",
        Error,
        buckets::policies,
        "CKV_AWS_70 CKV_AWS_283"
    ),
    security_rule!("security_aws_public_snapshot", Error, by_table, "CKV_AWS_302 CKV_AWS_205"),
    security_rule!(
        "security_aws_public_queue",
        Error,
        anonymous::queues,
        "AWS-0097 AVD-AWS-0097 aws-sqs-no-wildcards-in-policy-documents \
         no-wildcards-in-policy-documents AWS047 CKV_AWS_168 CKV_AWS_169 CKV_AWS_387 CKV_AWS_72 \
         CKV_AWS_283"
    ),
    security_rule!("security_aws_public_key", Error, anonymous::keys, "CKV_AWS_33 CKV_AWS_283"),
    security_rule!(
        "security_aws_public_resource",
        Error,
        anonymous::other_resources,
        "AWS-0032 AVD-AWS-0032 aws-ecr-no-public-access no-public-access CKV_AWS_32 CKV_AWS_167 \
         CKV_AWS_283"
    ),
    security_rule!(
        "security_aws_public_search_domain",
        Error,
        anonymous::search_domains,
        "CKV_AWS_283"
    ),
    security_rule!("security_aws_public_function", Error, by_table, "CKV_AWS_301"),
    security_rule!(
        "security_aws_function_any_source",
        Warning,
        by_table,
        "AWS-0067 AVD-AWS-0067 aws-lambda-restrict-source-arn restrict-source-arn AWS058 \
         CKV_AWS_364"
    ),
    security_rule!(
        "security_aws_admin_policy",
        Warning,
        admin_policy::check,
        "AWS-0057 AVD-AWS-0057 aws-iam-no-policy-wildcards no-policy-wildcards AWS099 CKV_AWS_1 \
         CKV_AWS_49 CKV_AWS_62 CKV_AWS_63"
    ),
    security_rule!("security_aws_open_trust", Error, anonymous::roles, "CKV_AWS_60 CKV_AWS_283"),
    security_rule!("security_aws_oidc_any_subject", Error, oidc::check, "CKV_AWS_358 CKV_AWS_393"),
    security_rule!(
        "security_aws_listener_plain_http",
        Warning,
        listeners::check,
        "AWS-0054 AVD-AWS-0054 aws-elb-http-not-used http-not-used AWS004 CKV_AWS_2 CKV2_AWS_20 \
         CKV_AWS_127 CKV_AWS_376"
    ),
    security_rule!(
        "security_aws_cloudfront_plain_http",
        Warning,
        by_table,
        "AWS-0012 AVD-AWS-0012 aws-cloudfront-enforce-https enforce-https AWS020 CKV_AWS_34"
    ),
    security_rule!(
        "security_aws_listener_old_tls",
        Warning,
        by_table,
        "AWS-0047 AVD-AWS-0047 aws-elb-use-secure-tls-policy use-secure-tls-policy AWS010 \
         CKV_AWS_103 CKV2_AWS_74"
    ),
    security_rule!(
        "security_aws_endpoint_old_tls",
        Warning,
        by_table,
        "AWS-0005 AVD-AWS-0005 aws-apigateway-use-secure-tls-policy use-secure-tls-policy \
         AWS-0013 AVD-AWS-0013 aws-cloudfront-use-secure-tls-policy AWS-0126 AVD-AWS-0126 \
         aws-elasticsearch-use-secure-tls-policy aws-api-gateway-use-secure-tls-policy \
         aws-elastic-search-use-secure-tls-policy AWS021 AWS025 AWS034 CKV_AWS_174 CKV_AWS_206 \
         CKV_AWS_228"
    ),
    security_rule!(
        "security_aws_plaintext_allowed",
        Warning,
        by_table,
        "AWS-0073 AVD-AWS-0073 aws-msk-enable-in-transit-encryption enable-in-transit-encryption \
         AWS-0046 AVD-AWS-0046 aws-elasticsearch-enforce-https enforce-https \
         aws-elastic-search-enforce-https AWS022 AWS033 CKV_AWS_81 CKV_AWS_83"
    ),
    security_rule!(
        "security_aws_unencrypted_database",
        Warning,
        by_table,
        "AWS-0080 AVD-AWS-0080 aws-rds-encrypt-instance-storage-data \
         encrypt-instance-storage-data AWS-0079 AVD-AWS-0079 aws-rds-encrypt-cluster-storage-data \
         encrypt-cluster-storage-data AWS-0021 AVD-AWS-0021 \
         aws-documentdb-enable-storage-encryption enable-storage-encryption AWS-0076 AVD-AWS-0076 \
         aws-neptune-enable-storage-encryption AWS051 AWS052 CKV_AWS_16 CKV_AWS_96 CKV_AWS_74 \
         CKV_AWS_44"
    ),
    security_rule!(
        "security_aws_unencrypted_volume",
        Warning,
        volumes::check,
        "AWS-0026 AVD-AWS-0026 aws-ec2-enable-volume-encryption enable-volume-encryption \
         aws-ebs-enable-volume-encryption AWS-0131 AVD-AWS-0131 aws-ec2-enable-at-rest-encryption \
         enable-at-rest-encryption AWS-0008 AVD-AWS-0008 \
         aws-ec2-enable-launch-config-at-rest-encryption enable-launch-config-at-rest-encryption \
         aws-autoscaling-enable-at-rest-encryption AWS014 CKV_AWS_3 CKV_AWS_8 CKV2_AWS_2"
    ),
    security_rule!(
        "security_aws_unencrypted_store",
        Warning,
        by_table,
        "AWS-0048 AVD-AWS-0048 aws-elasticsearch-enable-domain-encryption \
         enable-domain-encryption AWS-0023 AVD-AWS-0023 aws-dynamodb-enable-at-rest-encryption \
         enable-at-rest-encryption AWS-0045 AVD-AWS-0045 \
         aws-elasticache-enable-at-rest-encryption aws-elastic-search-enable-domain-encryption \
         AWS031 AWS035 AWS081 CKV_AWS_5 CKV_AWS_47 CKV_AWS_29"
    ),
    security_rule!(
        "security_aws_imdsv1",
        Warning,
        by_table,
        "AWS-0028 AVD-AWS-0028 aws-ec2-enforce-http-token-imds enforce-http-token-imds AWS-0130 \
         AVD-AWS-0130 aws-ec2-enforce-launch-config-http-token-imds \
         enforce-launch-config-http-token-imds aws-autoscaling-enforce-http-token-imds AWS079 \
         CKV_AWS_79"
    ),
];
