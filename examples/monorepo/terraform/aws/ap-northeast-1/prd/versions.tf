terraform {
  required_version = ">= 1.6"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 6.0"
    }
    # Mistake: nothing uses this provider.
    tls = {
      source  = "hashicorp/tls"
      version = ">= 4.0"
    }
  }
}
