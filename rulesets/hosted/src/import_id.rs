use rules::prelude::*;
use terraform::eval::Evaluator;
use terraform::value::Value;

rule! {
    /// Finds an `import` ID that does not fit the Azure resource that it is for.
    ///
    /// `terraform validate` does not look at IDs, so this otherwise fails at plan time.
    ///
    /// - A resource group, virtual network, subnet, AKS cluster or node pool needs an Azure resource ID of its own type.
    /// - A role assignment needs `SCOPE/providers/Microsoft.Authorization/roleAssignments/NAME`, which `|TENANT` may
    ///   follow. `SCOPE` must be the assignment's `scope` where that is known, also in a local module. If `scope` is
    ///   the `id` of anything but a resource group or a subscription, `SCOPE` must be a resource's ID.
    ///
    /// ```hcl,bad
    /// import {
    ///   to = azurerm_resource_group.main
    ///   id = "main"
    /// }
    /// ```
    /// ```hcl,good
    /// import {
    ///   to = azurerm_resource_group.main
    ///   id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/main"
    /// }
    /// ```
    /// Letter case is ignored. Other types, and IDs that depend on variables, are not checked.
    name: "azurerm_invalid_import_id",
    severity: Error,
    preset: Strict,
    needs: { view: View::Completed },
}

const ROLE_ASSIGNMENTS: &str = "/providers/Microsoft.Authorization/roleAssignments/";
const RESOURCE_GROUP: &str = "/subscriptions/*/resourceGroups/*";

/// What follows the resource group in each type's ID.
const PATHS: [(&str, &str); 5] = [
    ("azurerm_resource_group", ""),
    ("azurerm_virtual_network", "/providers/Microsoft.Network/virtualNetworks/*"),
    ("azurerm_subnet", "/providers/Microsoft.Network/virtualNetworks/*/subnets/*"),
    ("azurerm_kubernetes_cluster", "/providers/Microsoft.ContainerService/managedClusters/*"),
    (
        "azurerm_kubernetes_cluster_node_pool",
        "/providers/Microsoft.ContainerService/managedClusters/*/agentPools/*",
    ),
];

/// How many variables and locals a `scope` is followed through.
const MAX_HOPS: usize = 16;

fn check(ctx: &mut Context) {
    for import in ctx.module.blocks(Kind::Import) {
        let (Some(to), Some(id)) = (import.attribute("to"), import.attribute("id")) else {
            continue;
        };
        let Some(target) = Target::parse(to.value()) else {
            continue;
        };
        let mut instances = ctx.any_input().instances(import);
        instances.push(ctx.any_input().unexpanded(import));
        let found = instances.into_iter().find_map(|instance| {
            let value = instance.value(id.value());
            let message = complaint(&target, value.as_str()?, &instance)?;
            Some((message, value.is_secret()))
        });
        if let Some((message, is_secret)) = found {
            ctx.report(id.value().location(), message).is_secret = is_secret;
        }
    }
}

/// The address in `to`.
struct Target<'a> {
    /// The names of the module calls, outermost first.
    calls: Vec<&'a str>,
    type_name: &'a str,
    name: &'a str,
    key: Option<Expr<'a>>,
}

impl<'a> Target<'a> {
    fn parse(to: Expr<'a>) -> Option<Self> {
        let mut names = Vec::new();
        let mut rest = to;
        while let ExprKind::GetAttr { base, .. } | ExprKind::Index { base, .. } = rest.kind() {
            if let ExprKind::GetAttr { name, .. } = rest.kind() {
                names.push(name);
            }
            rest = base;
        }
        names.push(rest.as_variable()?);
        names.reverse();
        let (calls, &[type_name, name]) = names.split_last_chunk()?;
        Some(Self {
            calls: calls.iter().copied().skip(1).step_by(2).collect(),
            type_name,
            name,
            key: match to.kind() {
                ExprKind::Index { key, .. } => Some(key),
                _ => None,
            },
        })
    }

    /// The target's `scope`, and the place to evaluate it.
    fn scope(&self, import: &Evaluator<'a>) -> Option<(Expr<'a>, Evaluator<'a>)> {
        let mut calls = self.calls.iter();
        let module = calls.try_fold(import.top_level(), |caller, name| caller.any_called(name))?;
        let block = (module.module()).block(Kind::Resource, &[self.type_name, self.name])?;
        let instance = self.key.and_then(|key| {
            let key = Some(import.value(key));
            (module.instances(block).into_iter()).find(|instance| instance_key(instance) == key)
        });
        let evaluator = instance.unwrap_or_else(|| module.unexpanded(block));
        Some((block.attribute("scope")?.value(), evaluator))
    }
}

fn instance_key(instance: &Evaluator) -> Option<Value> {
    let mut keys = ["each.key", "count.index"].into_iter();
    keys.find_map(|text| instance.evaluate_text(text).ok())
}

fn complaint<'a>(target: &Target<'a>, id: &str, import: &Evaluator<'a>) -> Option<String> {
    let type_name = target.type_name;
    let expected = if type_name == "azurerm_role_assignment" {
        match assignment_scope(id) {
            Some(written) => {
                let (scope, evaluator) = target.scope(import)?;
                return scope_complaint(&written, scope, &evaluator);
            }
            None => format!("SCOPE{ROLE_ASSIGNMENTS}NAME"),
        }
    } else {
        let (_, path) = PATHS.iter().find(|(known, _)| *known == type_name)?;
        let pattern = format!("{RESOURCE_GROUP}{path}");
        if fits(id, &pattern) {
            return None;
        }
        pattern.replace('*', "…")
    };
    Some(format!("the ID of an `{type_name}` has the form `{expected}`"))
}

fn fits(id: &str, pattern: &str) -> bool {
    let [written, wanted] = [id, pattern].map(|path| path.trim_matches('/').split('/'));
    let matches = |(written, wanted): (&str, &str)| match wanted {
        "*" => !written.is_empty(),
        _ => written.eq_ignore_ascii_case(wanted),
    };
    written.clone().count() == wanted.clone().count() && written.zip(wanted).all(matches)
}

fn normal(path: &str) -> String {
    format!("/{}", path.trim_matches('/').to_lowercase())
}

/// The scope in a role assignment's ID, unless it is none.
fn assignment_scope(id: &str) -> Option<String> {
    let id = normal(id);
    let (scope, name) = id.rsplit_once(&ROLE_ASSIGNMENTS.to_lowercase())?;
    (!name.contains('/') && !name.starts_with('|')).then(|| normal(scope))
}

/// Why the scope that is `written` in an ID is not the target's `scope`.
fn scope_complaint<'a>(
    written: &str,
    scope: Expr<'a>,
    evaluator: &Evaluator<'a>,
) -> Option<String> {
    let value = evaluator.value(scope);
    let wanted = match value.as_str() {
        Some(scope) if normal(scope) == written => return None,
        Some(_) if value.is_secret() => String::new(),
        Some(scope) => format!(", {scope:?}"),
        None if written.contains("/providers/") => return None,
        None => format!(", the ID of the `{}`", scoped_type(scope, evaluator, MAX_HOPS)?),
    };
    Some(format!("this ID must start with the role assignment's `scope`{wanted}"))
}

/// The type whose `id` a scope is, if that lies beneath a resource provider.
fn scoped_type<'a>(scope: Expr<'a>, evaluator: &Evaluator<'a>, hops: usize) -> Option<&'a str> {
    if let Some((Address::Resource(_, type_name, _), "id")) = Address::of_attribute(scope) {
        let is_container = matches!(type_name, "azurerm_resource_group" | "azurerm_subscription");
        return (type_name.starts_with("azurerm_") && !is_container).then_some(type_name);
    }
    let hops = hops.checked_sub(1)?;
    match Address::named_by(scope)? {
        Address::Local(name) => {
            scoped_type(evaluator.module().local(name)?.value(), evaluator, hops)
        }
        Address::Variable(name) => {
            let (caller, call) = evaluator.caller()?;
            scoped_type(call.input(name)?.value(), caller, hops)
        }
        _ => None,
    }
}

#[test]
fn each_type_has_its_own_form() {
    check_rule(
        &RULE,
        r#"
locals {
  group   = "/subscriptions/1/resourcegroups/ops"
  network = "${local.group}/providers/Microsoft.Network/virtualNetworks/hub"
}
import {
  to = azurerm_subnet.a
  id = local.network
#      ^^^^^^^^^^^^^ the ID of an `azurerm_subnet` has the form `/subscriptions/…/resourceGroups/…/providers/Microsoft.Network/virtualNetworks/…/subnets/…`
}
import {
  to = module.remote["x"].azurerm_virtual_network.b
  id = local.network
}
import {
  for_each = { good = local.group, bad = "ops", worse = "" }
  to       = azurerm_resource_group.c[each.key]
  id       = each.value
#            ^^^^^^^^^^ the ID of an `azurerm_resource_group` has the form
}
import {
  to = azurerm_key_vault.d
  id = "vault"
}
import {
  to = azurerm_role_assignment.e
  id = "/providers/Microsoft.Authorization/roleAssignments/n|tenant"
}
"#,
    );
}

#[test]
fn an_assignment_is_held_to_the_scope_of_its_instance() {
    check_rule(
        &RULE,
        r#"
locals {
  first = "/subscriptions/1/providers/Microsoft.Authorization/roleAssignments/n"
}
resource "azurerm_role_assignment" "a" {
  for_each = { one = "/Subscriptions/1/", two = "/subscriptions/2" }
  scope    = each.value
}
import {
  to = azurerm_role_assignment.a["one"]
  id = local.first
}
import {
  to = azurerm_role_assignment.a["two"]
  id = local.first
#      ^^^^^^^^^^^ this ID must start with the role assignment's `scope`, "/subscriptions/2"
}
"#,
    );
}

#[test]
fn a_scope_is_followed_through_a_call() {
    check_rule(
        &RULE,
        r#"
locals {
  id = "/subscriptions/1/resourceGroups/ops/providers/Microsoft.Authorization/roleAssignments/n"
}
module "vault" {
  source = "./grant"
  scope  = azurerm_key_vault.main.id
}
module "group" {
  source = "./grant"
  scope  = data.azurerm_resource_group.main.id
}
import {
  to = module.vault.azurerm_role_assignment.this
  id = local.id
#      ^^^^^^^^ this ID must start with the role assignment's `scope`, the ID of the `azurerm_key_vault`
}
import {
  to = module.group.azurerm_role_assignment.this
  id = local.id
}
# file: grant/main.tf
variable "scope" {}
resource "azurerm_role_assignment" "this" {
  scope = var.scope
}
"#,
    );
}

#[test]
fn the_examples_hold() {
    rules::testing::check_examples(&RULE);
}
