variable "name" {
  type = string
}

variable "machine_type" {
  type = string
}

resource "google_compute_instance" "this" {
  name         = var.name
  zone         = "asia-northeast1-b"
  machine_type = var.machine_type

  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
    }
  }

  network_interface {
    network = "default"
  }
}
