locals {
  # The file of values or the Terragrunt unit if there is one, and else the module's own path.
  place = coalesce(block.environment, block.file)
}

rule "acme_small_machines" {
  description = "Machines outside production stay small."
  match       = ["resource.aws_instance", "resource.aws_launch_template"]
  when        = !can(regex("(^|[/_.-])(prod|production)([/_.-]|$)", local.place))

  assert {
    condition     = length(regexall("^t[234][a-z]?\\.", self.instance_type)) > 0
    error_message = "${self.instance_type} is too large outside production"
  }

  bad  = ["resource \"aws_instance\" \"web\" { instance_type = \"m5.large\" }"]
  good = ["resource \"aws_instance\" \"web\" { instance_type = \"t4g.small\" }"]
}
