provider "aws" {
  region = "ap-northeast-1"
}

# Mistake: nothing uses this variable.
variable "replicas" {
  type    = number
  default = 1
}

module "api" {
  source        = "../../modules/service"
  name          = "api-dev"
  instance_type = "t3.small"
}
