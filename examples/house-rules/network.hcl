rule "acme_no_open_ssh" {
  description = "No security group opens SSH to the whole internet."
  severity    = "error"
  match       = ["resource.aws_security_group"]
  aliases     = ["CKV_AWS_24", "AWS-0107"]

  assert {
    condition = !anytrue([
      for rule in self.ingress[*] :
      rule.from_port <= 22 && rule.to_port >= 22 && contains(coalesce(rule.cidr_blocks, []), "0.0.0.0/0")
    ])
    error_message = "port 22 is open to the internet; use Session Manager"
  }

  bad = [
    <<-EOT
      resource "aws_security_group" "web" {
        dynamic "ingress" {
          for_each = [443, 22]
          content {
            from_port   = ingress.value
            to_port     = ingress.value
            cidr_blocks = ["0.0.0.0/0"]
          }
        }
      }
    EOT
  ]
  good = [
    <<-EOT
      resource "aws_security_group" "web" {
        ingress {
          from_port   = 22
          to_port     = 22
          cidr_blocks = ["10.0.0.0/8"]
        }
      }
    EOT
  ]
}

rule "acme_private_machines" {
  description = "Machines start in subnets that give them no public address."
  match       = ["resource.aws_instance"]

  assert {
    condition     = origin(self.subnet_id).map_public_ip_on_launch != true
    error_message = "${block_of(origin(self.subnet_id)).address} is a public subnet"
  }

  bad = [
    <<-EOT
      resource "aws_subnet" "public" { map_public_ip_on_launch = true }
      resource "aws_instance" "web" { subnet_id = aws_subnet.public.id }
    EOT
  ]
  good = [
    <<-EOT
      resource "aws_subnet" "private" {}
      resource "aws_instance" "web" { subnet_id = aws_subnet.private.id }
    EOT
  ]
}
