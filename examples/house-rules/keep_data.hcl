rule "acme_keep_databases" {
  description = "A database cannot be deleted by a slip."
  match = [
    "resource.aws_db_instance",
    "resource.aws_dynamodb_table",
    "resource.aws_rds_cluster",
  ]

  assert {
    condition = (
      self.deletion_protection == true
      || self.deletion_protection_enabled == true
      || anytrue(self.lifecycle[*].prevent_destroy)
    )
    error_message = "turn on deletion protection, or set prevent_destroy"
  }

  bad = ["resource \"aws_db_instance\" \"orders\" { deletion_protection = false }"]
  good = [
    "resource \"aws_db_instance\" \"orders\" { deletion_protection = true }",
    <<-EOT
      resource "aws_dynamodb_table" "orders" {
        lifecycle {
          prevent_destroy = true
        }
      }
    EOT
  ]
}
