# The module in which the generated expressions are evaluated.

terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}

variable "unset" {}
variable "unset_flag" { type = bool }
variable "unset_list" { type = list(string) }
variable "unset_map" { type = map(string) }
variable "unset_number" { type = number }
variable "unset_object" { type = object({ a = string }) }
variable "unset_set" { type = set(string) }
variable "unset_text" { type = string }

variable "flag" { default = true }
variable "number" { default = 7 }
variable "text" { default = "eu-west-1" }
variable "tuple" { default = ["a", 1, [true]] }

variable "secret" {
  sensitive = true
  default   = "hush"
}

variable "fleeting" {
  ephemeral = true
  default   = "brief"
}

variable "null_list" {
  type    = list(string)
  default = null
}

variable "null_map" {
  type    = map(string)
  default = null
}

variable "null_object" {
  type    = object({ a = string })
  default = null
}

variable "null_text" {
  type    = string
  default = null
}

variable "empty_list" {
  type    = list(string)
  default = []
}

variable "list" {
  type    = list(string)
  default = ["b", "a", "c"]
}

variable "numbers" {
  type    = list(number)
  default = [4, "2", 0.5]
}

variable "set" {
  type    = set(string)
  default = ["b", "a", "B"]
}

variable "number_set" {
  type    = set(number)
  default = [10, 9, -1]
}

variable "map" {
  type    = map(string)
  default = { a = "x", c = 3 }
}

variable "lists" {
  type    = map(list(string))
  default = { a = ["x", "y"], b = [] }
}

variable "object" {
  type    = object({ a = string, b = optional(number, 5), c = optional(list(string)) })
  default = { a = "one" }
}

variable "objects" {
  type    = list(object({ a = number, b = optional(set(string), []) }))
  default = [{ a = 1, b = ["x"] }, { a = 2 }]
}

locals {
  name      = "${var.text}-${var.number}"
  templates = { for name in ["text", "lone", "loop", "call", "undefined", "broken"] : name => file("files/${name}.tftpl") }
}
