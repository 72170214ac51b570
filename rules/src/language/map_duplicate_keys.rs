use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::prelude::*;

rule! {
    /// Finds keys that an object literal sets twice.
    ///
    /// Terraform silently keeps the last value. The rule evaluates the keys, so `80` is the same as
    /// `"80"`, and `(var.key)` may be the same as another key. Unknown and sensitive keys are
    /// skipped.
    ///
    /// ```hcl,bad
    /// locals { tags = { team = "core", team = "data" } }
    /// ```
    ///
    /// ```hcl,good
    /// locals { tags = { team = "core", partner = "data" } }
    /// ```
    name: "terraform_map_duplicate_keys",
    severity: Warning,
    preset: Recommended,
    needs: { inputs: Inputs::OneValue },
}

fn check(ctx: &mut Context) {
    for expr in ctx.native_expressions() {
        let ExprKind::Object(items) = expr.kind() else {
            continue;
        };
        if items.len() < 2 {
            continue;
        }
        let mut first_keys = FxHashMap::with_capacity_and_hasher(items.len(), FxBuildHasher);
        for key in items.iter().map(|item| item.key) {
            let Some(text) = ctx.text(key) else { continue };
            let first = *first_keys.entry(text.clone()).or_insert(key);
            if first != key {
                let line = first.location().start().line;
                ctx.report(
                    key.location(),
                    format!("the key {text:?} is already set on line {line}; keep one of the two"),
                );
            }
        }
    }
}

#[test]
fn each_later_key_of_one_object() {
    check_rule(
        &RULE,
        r#"
locals {
  a = { k = { k = 1 }, K = 2, "k" = 3, k : 4 }
#                             ^^^ the key "k" is already set on line 2; keep one of the two
#                                      ^ the key "k" is already set on line 2
}"#,
    );
}

#[test]
fn keys_are_evaluated() {
    check_rule(
        &RULE,
        r#"
variable "known" { default = 1.0 }
variable "unknown" {}
locals {
  a = { "1" = 1, (var.known) = 2 }
#                ^^^^^^^^^^^ the key "1" is already set on line 4
  b = { (var.unknown) = 1, (var.unknown) = 2, (sensitive("k")) = 3, k = 4 }
  c = [for k in ["x"] : { (k) = 1, x = 2, (1 / "x") = 3 }]
}"#,
    );
}
