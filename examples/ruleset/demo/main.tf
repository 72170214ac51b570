terraform {
  required_version = ">= 1.5"

  required_providers {
    acme = {
      source  = "example.com/acme/acme"
      version = "~> 1.0"
    }
  }
}

resource "acme_queue" "jobs" {
  name = "jobs"
  tier = "premum"
  fifo = true
}
