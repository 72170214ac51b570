provider "google" {
  region = "asia-northeast1"
}

module "etl" {
  source       = "../../modules/runner"
  name         = "etl-prd"
  machine_type = "n2-standard-8"
}
