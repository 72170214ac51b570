locals {
  companions = referrers("resource.aws_s3_bucket_versioning", "bucket")
}

rule "acme_bucket_versioning" {
  description = "Every bucket keeps the earlier versions of its objects."
  match       = ["resource.aws_s3_bucket"]

  assert {
    condition = anytrue(concat(
      self.versioning[*].enabled,
      [for it in local.companions : it.versioning_configuration[0].status == "Enabled"],
    ))
    error_message = "add an aws_s3_bucket_versioning with the status Enabled for this bucket"
  }

  bad = ["resource \"aws_s3_bucket\" \"logs\" {}"]
  good = [
    <<-EOT
      resource "aws_s3_bucket" "logs" {}

      resource "aws_s3_bucket_versioning" "logs" {
        bucket = aws_s3_bucket.logs.id

        versioning_configuration {
          status = "Enabled"
        }
      }
    EOT
  ]
}
