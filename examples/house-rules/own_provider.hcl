# A company's own provider needs no schema: a rule sees the arguments as they are written.
rule "acme_service_on_call" {
  description = "A tier 1 service has two replicas and someone on call."
  severity    = "error"
  match       = ["resource.acme_service"]
  when        = self.tier == 1

  assert {
    condition     = coalesce(self.replicas, 1) >= 2
    error_message = "${block.name} is tier 1, so it needs at least two replicas"
  }

  assert {
    condition     = anytrue([for alert in self.alert[*] : alert.pager != null])
    error_message = "${block.name} is tier 1, so it needs an alert with a pager"
  }

  bad = ["resource \"acme_service\" \"shop\" { tier = 1 }"]
  good = [
    "resource \"acme_service\" \"wiki\" { tier = 3 }",
    <<-EOT
      resource "acme_service" "shop" {
        tier     = 1
        replicas = 3

        alert {
          pager = "shop-team"
        }
      }
    EOT
  ]
}
