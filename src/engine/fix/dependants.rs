//! What the rest of a repository needs a module to go on declaring.

use std::path::Path;

use hcl::ExprKind;
use rustc_hash::FxHashSet;
use terraform::semantic::{AddressOf, Uses};
use terraform::{Address, Block, Dialect, ProviderRef, Surroundings};

use crate::engine::prepare::Workspace;

#[derive(Default)]
pub(super) struct Needed {
    addresses: FxHashSet<AddressOf<Box<str>>>,
    /// Whether a file that does not parse may need anything.
    is_open: bool,
}

impl Needed {
    /// The variables that calls set and the providers that they pass, in either dialect.
    pub(super) fn by_callers(workspace: &Workspace, module: &Path) -> Self {
        let mut needed = Self::default();
        for dialect in [Dialect::Terraform, Dialect::OpenTofu] {
            let search = workspace.search(dialect);
            let callers = search.possible_callers(module);
            for caller in callers.iter().filter_map(|folder| search.sources.module(folder).ok()) {
                needed.is_open |= caller.is_broken();
                let given = search.calls(&caller, module).into_iter().flat_map(given_by);
                needed.addresses.extend(given.map(Address::into_owned));
            }
        }
        needed
    }

    /// What is read by the tests that may run the module.
    pub(super) fn by_tests(workspace: &Workspace, module: &Path) -> Self {
        let tests = workspace.search(Dialect::default()).tests_of(module);
        let uses = Uses::of(tests.iter().map(|test| &**test));
        Self {
            addresses: uses.iter().map(Address::into_owned).collect(),
            is_open: tests.iter().any(|test| !test.errors().is_empty()),
        }
    }

    pub(super) fn includes(&self, address: &AddressOf<Box<str>>) -> bool {
        self.is_open || self.addresses.contains(address)
    }
}

fn given_by<'a>(call: &Block<'a>) -> Vec<Address<'a>> {
    let mut given: Vec<_> = call.inputs().into_keys().map(Address::Variable).collect();
    if let Some(providers) = call.attribute("providers")
        && let ExprKind::Object(items) = providers.value().kind()
    {
        let passed = items.iter().filter_map(|item| ProviderRef::parse(item.key));
        given.extend(passed.map(Address::from));
    }
    given
}
