use super::check_main;

#[test]
fn references_are_followed_through_keys_splats_and_blocks() {
    check_main(
        r#"
variable "key" {}
data "aws_eks_cluster" "many" {
  count = 2
  name  = "a"
}
data "aws_eks_cluster" "named" {
  for_each = toset(["id", "other"])
  name     = each.key
}
locals {
  a = data.aws_eks_cluster.many[length(var.key) - 1].url
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute] `aws_eks_cluster` has no attribute `url`
  b = data.aws_eks_cluster.many.*.url
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute] `aws_eks_cluster` has no attribute
  c = data.aws_eks_cluster.many[*].identity[*].oidc[0].url
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute] `oidc` has no attribute `url`
  d = data.aws_eks_cluster.named.other.url
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute] has no attribute
  e = data.aws_eks_cluster.many[0].vpc_config.vpc_id
#     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute] `vpc_config` is a collection; pick an element before `.vpc_id`
  f = data.aws_eks_cluster.many[*].identity[*].oidc[0].issuer
  g = data.aws_eks_cluster.named[var.key].tags.url
  h = var.key[data.aws_eks_cluster.many].url
  i = can(data.aws_eks_cluster.many[0].url)
  j = data.aws_eks_cluster.many.url
}
"#,
    );
}

#[test]
fn self_and_lifecycle_name_the_enclosing_resource() {
    check_main(
        r#"
resource "aws_vpc" "a" {}
resource "aws_instance" "b" {
  launch_template { name = "web" }
  provisioner "local-exec" {
    command = self.public_address
#             ^^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute] `aws_instance` has no attribute `public_address`
  }
  lifecycle {
    replace_triggered_by = [aws_vpc.a.identifier]
#                           ^^^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute] `aws_vpc` has no attribute
    ignore_changes = [
      root_block_device[0].volume_size,
      root_block_device[0].size,
#     ^^^^^^^^^^^^^^^^^^^^^^^^^ [aws_unknown_attribute] `root_block_device` has no attribute
      tags["size"],
    ]
  }
}
"#,
    );
}

#[test]
fn an_iterator_hides_a_resource_type() {
    check_main(
        r#"
variable "ports" {}
resource "aws_vpc" "value" {}
resource "aws_security_group" "a" {
  dynamic "ingress" {
    for_each = var.ports
    iterator = aws_vpc
    content {
      from_port = aws_vpc.value.port
      to_port   = aws_vpc.value.tags
    }
  }
}
"#,
    );
}
