locals {
  allowed = ["./", "../", "app.terraform.io/acme/", "terraform-aws-modules/"]
}

rule "acme_module_sources" {
  description = "Modules come from this repository, our registry, or a publisher that we trust."
  severity    = "error"
  match       = ["module"]

  assert {
    condition     = anytrue([for start in local.allowed : startswith(self.source, start)])
    error_message = "${self.source} is not an allowed source"
  }

  bad = ["module \"vpc\" { source = \"github.com/someone/vpc\" }"]
  good = [
    "module \"vpc\" { source = \"app.terraform.io/acme/vpc/aws\" }",
    "module \"vpc\" { source = \"../modules/vpc\" }",
  ]
}
