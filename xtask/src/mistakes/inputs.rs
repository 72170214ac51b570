//! Made-up values for the variables that a module requires.

use terraform::eval::Variable;
use terraform::value::Type;

use super::module::Module;

/// What a provider is likely to take for a string, by a word in its name.
const STRINGS: [(&str, &str); 7] = [
    ("cidr", "10.0.0.0/16"),
    ("arn", "arn:aws:iam::123456789012:role/example"),
    ("email", "someone@example.com"),
    ("location", "westeurope"),
    ("region", "europe-west1"),
    ("zone", "europe-west1-b"),
    ("policy", "{}"),
];

/// The arguments of a call of `module`.
pub(super) fn arguments(module: &Module) -> String {
    let variables = module.blocks().filter(|block| block.kind() == "variable");
    let required = variables.map(terraform::Block::from).filter(|it| !it.has("default"));
    let argument = |block: terraform::Block| {
        let ty = Variable(&block).ty().unwrap_or(Type::Any);
        format!("  {} = {}\n", block.name(), example(block.name(), &ty))
    };
    required.map(argument).collect()
}

fn example(name: &str, ty: &Type) -> String {
    match ty {
        Type::Bool => "true".into(),
        Type::Number => "1".into(),
        Type::Any | Type::String => {
            let row = STRINGS.iter().find(|(word, _)| name.contains(word));
            format!("{:?}", row.map_or("example", |row| row.1))
        }
        Type::List(element) | Type::Set(element) => format!("[{}]", example(name, element)),
        Type::Map(element) => format!("{{ example = {} }}", example(name, element)),
        Type::Tuple(elements) => {
            format!("[{}]", elements.iter().map(|it| example(name, it) + ", ").collect::<String>())
        }
        Type::Object(attributes) => {
            let required = attributes.iter().filter(|(_, it)| it.default.is_none());
            let entries =
                required.map(|(name, it)| format!("{name} = {}, ", example(name, &it.ty)));
            format!("{{ {}}}", entries.collect::<String>())
        }
    }
}
