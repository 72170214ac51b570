//! Which resources some expressions may be made of, where their values no longer tell.

use hcl::{Attribute, Expr};
use rustc_hash::FxHashSet;
use terraform::eval::Evaluator;
use terraform::semantic::{Referent, attribute_name, step_after};
use terraform::{Address, Block, Kind, Reference, references};

/// An address without its instance keys, which names all the instances of a block.
pub(crate) fn without_keys(address: &str) -> String {
    let (mut bare, mut characters) = (String::new(), address.chars());
    let (mut is_in_key, mut is_in_quotes) = (false, false);
    while let Some(character) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '"' => is_in_quotes = !is_in_quotes,
            '[' | ']' if !is_in_quotes => is_in_key = character == '[',
            _ if !is_in_key => bare.push(character),
            _ => {}
        }
    }
    bare
}

/// It follows each expression once, however many others lead there.
#[derive(Default)]
pub(super) struct Reach<'a> {
    /// Their addresses, [without keys](without_keys).
    pub blocks: FxHashSet<String>,
    seen: FxHashSet<(String, Expr<'a>)>,
    pending: Vec<(Evaluator<'a>, Expr<'a>)>,
}

impl<'a> Reach<'a> {
    pub(super) fn add(&mut self, module: &Evaluator<'a>, expr: Expr<'a>) {
        self.pending.push((module.clone(), expr));
        while let Some((module, expr)) = self.pending.pop() {
            if self.seen.insert((without_keys(module.address_prefix()), expr)) {
                references(expr.descendants()).for_each(|it| self.follow(&module, it));
            }
        }
    }

    fn queue(
        &mut self,
        module: &Evaluator<'a>,
        arguments: impl IntoIterator<Item = Attribute<'a>>,
    ) {
        self.pending.extend(arguments.into_iter().map(|it| (module.clone(), it.value())));
    }

    fn follow(&mut self, module: &Evaluator<'a>, reference: Reference<'a>) {
        let (address, named) = match reference.referent() {
            Referent::Declaration(Address::Local(name), _) => {
                return self.queue(module, module.module().local(name));
            }
            Referent::Declaration(Address::Variable(name), _) => {
                if let Some((caller, call)) = module.caller() {
                    self.queue(caller, call.input(name));
                }
                return;
            }
            Referent::Declaration(address, named) => (address, named),
            Referent::Instance if reference.root == "each" => {
                let around = Address::around(reference.root_expr().location());
                let block = around.and_then(|it| it.find_block(module.module()));
                return self.queue(module, block.and_then(|it| it.attribute("for_each")));
            }
            _ => return,
        };
        let Some(block) = address.find_block(module.module()) else {
            return;
        };
        let steps = std::iter::successors(step_after(named), |step| step_after(*step));
        let read = steps.take(2).find_map(attribute_name);
        if block.kind() == "module" {
            return self.follow_call(module, block, read);
        }
        self.blocks.insert(without_keys(&module.address(block)));
        self.queue(module, read.and_then(|name| block.attribute(name)));
    }

    /// `output` may instead be an instance key, and then any output may be meant.
    fn follow_call(&mut self, module: &Evaluator<'a>, call: &Block<'a>, output: Option<&str>) {
        let Some(callee) = module.any_called_by(call) else {
            return self.queue(module, call.inputs().into_values());
        };
        let named = output.and_then(|name| callee.module().block(Kind::Output, &[name]));
        let outputs = named.map_or(callee.module().blocks(Kind::Output), std::slice::from_ref);
        self.queue(&callee, outputs.iter().filter_map(|it| it.attribute("value")));
    }
}

#[test]
fn keys_may_hold_any_character() {
    assert_eq!(without_keys(r#"module.a["]\".[x"].b.c[0]"#), "module.a.b.c");
}
