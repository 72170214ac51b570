locals {
  regions = ["eu-central-1", "eu-west-1", "eu-west-2"]
}

rule "acme_regions" {
  description = "AWS resources stay in the regions that our contracts allow."
  match       = ["provider.aws"]

  assert {
    condition     = contains(local.regions, self.region)
    error_message = "${self.region} is not one of ${join(", ", local.regions)}"
  }

  bad  = ["provider \"aws\" { region = \"us-east-1\" }"]
  good = ["provider \"aws\" { region = \"eu-west-1\" }", "provider \"aws\" {}"]
}
