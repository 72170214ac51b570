variable "name" {
  type = string
}

variable "instance_type" {
  type = string
}

resource "aws_instance" "this" {
  ami           = "resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
  instance_type = var.instance_type

  tags = {
    Name = var.name
  }
}
