//! Random expressions from `grammar.txt`.

use std::collections::BTreeMap;

use fastrand::Rng;

const GRAMMAR: &str = include_str!("grammar.txt");
const MAX_DEPTH: usize = 3;
/// One operand in this many is of any type, whatever its place needs.
const ILL_TYPED_OPERANDS: usize = 16;
/// One expression in this many calls any function with any arguments.
const BLIND_CALLS: usize = 8;

/// An expression, and the smaller ones in it, which stand on their own.
pub(super) struct Sample {
    pub text: String,
    pub parts: Vec<String>,
}

pub(super) struct Generator {
    rng: Rng,
    rules: BTreeMap<&'static str, Vec<&'static str>>,
    /// The calls and compound forms of all capitalised rules, so that each is outermost equally often.
    roots: Vec<&'static str>,
    parts: Vec<String>,
}

impl Generator {
    pub(super) fn new(seed: u64) -> Self {
        let rules: BTreeMap<_, Vec<_>> = (GRAMMAR.split("\n=== ").skip(1))
            .filter_map(|rule| rule.split_once('\n'))
            .map(|(name, lines)| {
                (
                    name,
                    lines
                        .lines()
                        .filter(|line| !line.is_empty())
                        .flat_map(|line| line.split(" ¦ "))
                        .collect(),
                )
            })
            .collect();
        let roots = (rules.iter().filter(|(name, _)| is_expression(name)))
            .flat_map(|(_, alternatives)| alternatives.iter().copied())
            .filter(|alternative| !is_leaf(alternative) || alternative.ends_with(')'))
            .collect();
        Self { rng: Rng::with_seed(seed), rules, roots, parts: Vec::new() }
    }

    pub(super) fn sample(&mut self) -> Sample {
        let template = if self.rng.usize(..BLIND_CALLS) == 0 {
            self.blind_call()
        } else {
            self.roots[self.rng.usize(..self.roots.len())].to_owned()
        };
        let depth = self.rng.usize(..MAX_DEPTH);
        Sample { text: self.expand(&template, depth), parts: std::mem::take(&mut self.parts) }
    }

    /// A call of any function, mostly with a fitting number of arguments.
    fn blind_call(&mut self) -> String {
        // The cost of `bcrypt` doubles with each step of its second argument.
        let functions: Vec<_> =
            terraform::functions::all().filter(|function| function.name() != "bcrypt").collect();
        let function = functions[self.rng.usize(..functions.len())];
        let (fewest, most) = function.arity().into_inner();
        let count = if self.rng.usize(..10) == 0 {
            self.rng.usize(..4)
        } else {
            self.rng.usize(fewest..=most.min(3))
        };
        format!("{}({})", function.name(), vec!["«Any»"; count].join(", "))
    }

    fn expand(&mut self, template: &str, depth: usize) -> String {
        let mut pieces = template.split(['«', '»']);
        let mut out = String::new();
        while let Some(text) = pieces.next() {
            out += &text.replace('¶', "\n").replace('∅', "");
            if let Some(rule) = pieces.next() {
                out += &self.expand_rule(rule, depth);
            }
        }
        out
    }

    fn expand_rule(&mut self, rule: &str, depth: usize) -> String {
        let is_operand = is_expression(rule);
        let rule =
            if is_operand && self.rng.usize(..ILL_TYPED_OPERANDS) == 0 { "Any" } else { rule };
        let wants_leaf = is_operand && (depth == 0 || self.rng.usize(..3) == 0);
        // An alternative that only names another rule adds no depth, so a leaf may be one too.
        let is_alias =
            |alternative: &str| alternative.starts_with('«') && alternative.ends_with('»');
        let alternatives: Vec<&str> = (self.rules[rule].iter().copied())
            .filter(|alternative| !wants_leaf || is_leaf(alternative) || is_alias(alternative))
            .collect();
        let alternative = alternatives[self.rng.usize(..alternatives.len())];
        let text =
            self.expand(alternative, depth.saturating_sub(usize::from(!is_alias(alternative))));
        if is_operand {
            self.parts.push(text.clone());
        }
        text
    }
}

fn is_expression(rule: &str) -> bool {
    rule.starts_with(char::is_uppercase)
}

fn is_leaf(alternative: &str) -> bool {
    !alternative.split('«').skip(1).any(is_expression)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_always_gives_the_same_well_formed_expressions() {
        let (mut first, mut second) = (Generator::new(7), Generator::new(7));
        for _ in 0..2000 {
            let text = first.sample().text;
            assert_eq!(text, second.sample().text);
            assert!(hcl::File::parse_expression("sample", &text).errors().is_empty(), "{text}");
        }
    }

    #[test]
    fn the_grammar_calls_every_function_of_terraform() {
        let absent: Vec<_> = terraform::functions::all()
            .map(terraform::functions::Function::name)
            .filter(|name| !GRAMMAR.contains(&format!("\n{name}(")))
            .collect();
        assert_eq!(
            absent,
            ["base64gunzip", "cidrcontains", "urldecode"],
            "only OpenTofu's own may be absent"
        );
    }
}
