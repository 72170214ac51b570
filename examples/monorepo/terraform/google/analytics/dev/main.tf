provider "google" {
  region = "asia-northeast1"
}

locals {
  # Mistake: there is no such machine type.
  machine_type = "e2-standrad-2"
}

module "etl" {
  source       = "../../modules/runner"
  name         = "etl-dev"
  machine_type = local.machine_type
}
