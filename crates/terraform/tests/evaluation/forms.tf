variable "any" {}
variable "text" { type = string }
variable "names" { type = list(string) }
variable "node" { type = object({ size = number }) }
variable "secret" {
  default   = { key = "plum" }
  sensitive = true
}
