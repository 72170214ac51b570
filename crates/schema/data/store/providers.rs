// Written by `cargo xtask schemas`.
providers! {
    "azure/azapi" in "azapi.bin" {
        2: "2.13.0", later: None, runnable: None;
    }
    "cloudflare/cloudflare" in "cloudflare.bin" {
        4: "4.52.0", later: Some("4.52.8"), runnable: None;
        5: "5.28.0", later: None, runnable: None;
    }
    "datadog/datadog" in "datadog.bin" {
        3: "3.91.0", later: None, runnable: None;
        4: "4.25.0", later: None, runnable: None;
    }
    "digitalocean/digitalocean" in "digitalocean.bin" {
        1: "1.20.0", later: Some("1.23.0"), runnable: Some("1.20.0");
        2: "2.71.0", later: Some("2.99.1"), runnable: None;
    }
    "hashicorp/archive" in "archive.bin" {
        1: "1.3.0", later: None, runnable: Some("1.3.0");
        2: "2.8.1", later: None, runnable: Some("2.8.0");
    }
    "hashicorp/aws" in "aws.bin" {
        3: "3.76.1", later: None, runnable: Some("3.74.1");
        4: "4.67.0", later: None, runnable: Some("4.67.0");
        5: "5.100.0", later: None, runnable: Some("5.100.0");
        6: "6.69.1", later: None, runnable: Some("6.46.0");
    }
    "hashicorp/azuread" in "azuread.bin" {
        2: "2.53.1", later: None, runnable: Some("2.53.1");
        3: "3.10.0", later: None, runnable: Some("3.8.0");
    }
    "hashicorp/azurerm" in "azurerm.bin" {
        2: "2.99.0", later: None, runnable: Some("2.99.0");
        3: "3.117.1", later: None, runnable: Some("3.62.1");
        4: "4.81.0", later: None, runnable: Some("4.74.0");
        5: "5.10.0", later: None, runnable: None;
    }
    "hashicorp/cloudinit" in "cloudinit.bin" {
        2: "2.4.1", later: None, runnable: Some("2.4.0");
    }
    "hashicorp/external" in "external.bin" {
        1: "1.2.0", later: None, runnable: Some("1.2.0");
        2: "2.4.2", later: None, runnable: Some("2.4.0");
    }
    "hashicorp/google" in "google.bin" {
        4: "4.85.0", later: None, runnable: Some("4.84.0");
        5: "5.45.2", later: None, runnable: Some("5.42.0");
        6: "6.50.0", later: None, runnable: Some("6.49.2");
        7: "7.46.1", later: None, runnable: Some("7.33.0");
        8: "8.7.0", later: None, runnable: None;
    }
    "hashicorp/google-beta" in "google-beta.bin" {
        4: "4.85.0", later: None, runnable: None;
        5: "5.45.2", later: None, runnable: None;
        6: "6.50.0", later: None, runnable: None;
        7: "7.46.1", later: None, runnable: None;
        8: "8.7.0", later: None, runnable: None;
    }
    "hashicorp/helm" in "helm.bin" {
        2: "2.17.0", later: None, runnable: Some("2.17.0");
        3: "3.3.0", later: None, runnable: Some("3.1.2");
    }
    "hashicorp/http" in "http.bin" {
        2: "2.2.0", later: None, runnable: Some("2.1.0");
        3: "3.6.2", later: None, runnable: Some("3.6.0");
    }
    "hashicorp/kubernetes" in "kubernetes.bin" {
        2: "2.38.0", later: None, runnable: Some("2.38.0");
        3: "3.4.0", later: None, runnable: Some("3.1.0");
    }
    "hashicorp/local" in "local.bin" {
        1: "1.4.0", later: None, runnable: Some("1.4.0");
        2: "2.9.1", later: None, runnable: Some("2.9.0");
    }
    "hashicorp/null" in "null.bin" {
        2: "2.1.2", later: None, runnable: Some("2.1.2");
        3: "3.3.2", later: None, runnable: Some("3.3.0");
    }
    "hashicorp/random" in "random.bin" {
        2: "2.3.0", later: None, runnable: Some("2.3.0");
        3: "3.9.1", later: None, runnable: Some("3.9.0");
    }
    "hashicorp/tfe" in "tfe.bin" {
        0: "0.71.0", later: Some("0.80.0"), runnable: None;
    }
    "hashicorp/time" in "time.bin" {
        0: "0.14.2", later: None, runnable: Some("0.14.0");
    }
    "hashicorp/tls" in "tls.bin" {
        3: "3.4.0", later: None, runnable: Some("3.1.0");
        4: "4.4.1", later: None, runnable: Some("4.3.0");
    }
    "hashicorp/vault" in "vault.bin" {
        4: "4.8.0", later: None, runnable: None;
        5: "5.13.0", later: None, runnable: Some("5.9.0");
    }
    "integrations/github" in "github.bin" {
        5: "5.45.0", later: None, runnable: Some("5.45.0");
        6: "6.13.0", later: None, runnable: None;
    }
    "pagerduty/pagerduty" in "pagerduty.bin" {
        2: "2.16.2", later: None, runnable: None;
        3: "3.36.0", later: None, runnable: None;
    }
    "terraform.io/builtin/terraform" in "terraform.bin" {
        1: "1.15.5", later: None, runnable: Some("1.15.5");
    }
}
