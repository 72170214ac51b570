rule "acme_log_retention" {
  description = "Logs are kept for at least 30 days, and not for ever."
  match       = ["resource.aws_cloudwatch_log_group"]

  assert {
    condition     = coalesce(self.retention_in_days, 0) >= 30
    error_message = "retention_in_days is ${self.retention_in_days}; set it to 30 or more"
  }

  bad = [
    "resource \"aws_cloudwatch_log_group\" \"app\" {}",
    "resource \"aws_cloudwatch_log_group\" \"app\" { retention_in_days = 7 }",
  ]
  good = ["resource \"aws_cloudwatch_log_group\" \"app\" { retention_in_days = 90 }"]
}
