provider "aws" {
  region = "ap-northeast-1"
}

module "api" {
  source = "../../modules/service"
  name   = "api-prd"

  # Mistake: this reaches aws_instance inside the module, and there is no such type.
  instance_type = "m7i.xlarg"
}
