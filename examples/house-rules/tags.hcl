locals {
  stages = ["dev", "staging", "prod"]

  # The provider's `default_tags` count, and the resource's own tags win over them.
  tags = merge(merge(block.provider.default_tags[*].tags...), self.tags)
}

rule "acme_tags" {
  description = "Every AWS resource that takes tags names its owner and a known stage."
  match       = ["resource.aws_*"]
  when        = accepts("tags") && block.type != "aws_autoscaling_group"

  assert {
    condition     = contains(keys(local.tags), "Owner")
    error_message = "set the Owner tag, here or in the provider's default_tags"
  }

  assert {
    condition     = contains(local.stages, lookup(local.tags, "Stage", ""))
    error_message = "the Stage tag must be one of ${join(", ", local.stages)}"
  }

  bad = [
    "resource \"aws_sqs_queue\" \"jobs\" {}",
    "resource \"aws_sqs_queue\" \"jobs\" { tags = { Owner = \"core\", Stage = \"qa\" } }",
  ]
  good = [
    "resource \"aws_sqs_queue_policy\" \"takes_no_tags\" {}",
    <<-EOT
      provider "aws" {
        default_tags {
          tags = { Owner = "core" }
        }
      }

      resource "aws_sqs_queue" "jobs" {
        tags = { Stage = "dev" }
      }
    EOT
  ]
}
