rule "acme_flow_logs" {
  description = "A root that creates a VPC also records its traffic."
  match       = ["resource.aws_vpc"]

  assert {
    condition     = length(instances("resource.aws_flow_log")) > 0
    error_message = "this root has a VPC, but no aws_flow_log"
  }

  bad = ["resource \"aws_vpc\" \"main\" {}"]
  good = [
    <<-EOT
      resource "aws_vpc" "main" {}
      resource "aws_flow_log" "main" { vpc_id = aws_vpc.main.id }
    EOT
  ]
}
