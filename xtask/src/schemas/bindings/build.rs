//! Turns a package's declarations into the store's records.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use rlint_sdk::schema::TypeKind;
use schema::store::record::{Body, Content, Field, Types, ValueType};
use schema::{Repeat, Syntax};

use super::scan::{Class, Getter, Package, Property};

pub(super) fn types(package: &Package, provider: &str) -> Result<Types> {
    let mut classes = package.classes.values();
    let knows_single_blocks = classes.any(|class| class.is_only_element == Some(false));
    let mut builder = Builder { package, knows_single_blocks, enclosing: Vec::new() };
    let mut bodies = BTreeMap::new();
    for (class, declaration) in &package.declarations {
        let (kind, name) = match declaration.base.as_str() {
            "TerraformProvider" => (TypeKind::Provider, provider),
            "TerraformResource" => (TypeKind::Resource, &*declaration.type_name),
            "TerraformDataSource" => (TypeKind::Data, &*declaration.type_name),
            "TerraformEphemeralResource" => (TypeKind::Ephemeral, &*declaration.type_name),
            _ => continue,
        };
        let is_whole = !name.is_empty() && package.interfaces.contains_key(&declaration.config);
        ensure!(is_whole, "{class} is declared in an unknown way");
        let class = package.classes.get(class).with_context(|| format!("{class} has no code"))?;
        let mut body = builder.body(&declaration.config, Some(class));
        if kind == TypeKind::Provider {
            // The generator adds it.
            body.fields.remove("alias");
        }
        bodies.insert((kind, name.to_owned()), body);
    }
    ensure!(bodies.len() > 1, "it declares no types");
    // Older generators leave them out, and do not say so.
    let lists_ephemeral = bodies.keys().any(|(kind, _)| *kind == TypeKind::Ephemeral);
    Ok(Types { bodies, lists_ephemeral })
}

struct Builder<'a> {
    package: &'a Package,
    /// Older generators write a single block like a list of at most one.
    knows_single_blocks: bool,
    /// The interfaces that are being built.
    enclosing: Vec<&'a str>,
}

/// What a TypeScript type or a getter says of a value.
enum Described<'a> {
    Nothing,
    Value(ValueType),
    /// By the name of their interface.
    Objects(Repeat, &'a str),
}

impl<'a> Builder<'a> {
    fn body(&mut self, interface: &'a str, class: Option<&'a Class>) -> Body {
        self.enclosing.push(interface);
        let mut fields = BTreeMap::new();
        for (name, property) in self.package.interfaces.get(interface).into_iter().flatten() {
            let getter = class.and_then(|class| class.getters.get(name));
            fields.insert(name.clone(), self.argument(property, getter));
        }
        for (name, getter) in class.into_iter().flat_map(|class| &class.getters) {
            if !fields.contains_key(name) {
                fields.insert(name.clone(), self.attribute(getter));
            }
        }
        self.enclosing.pop();
        Body { fields, ..Body::default() }
    }

    fn argument(&mut self, property: &Property, getter: Option<&Getter>) -> Field {
        let least = usize::from(!property.is_optional);
        let content = match self.describe_type(&simplified(&property.ty)) {
            Described::Objects(repeat, name) => return self.objects(property, repeat, name),
            // The generator leaves out the largest blocks.
            _ if property.is_block => return blank(Syntax::Block),
            Described::Value(ValueType::List(element))
                if matches!(getter, Some(Getter::Plain(_, true))) =>
            {
                Content::Value(ValueType::Set(element))
            }
            Described::Value(ty) => Content::Value(ty),
            Described::Nothing => Content::Unknown,
        };
        Field { least, content, ..Field::default() }
    }

    fn objects(&mut self, property: &Property, mut repeat: Repeat, name: &'a str) -> Field {
        // A block that repeats one around it is replaced by that one, though they may differ.
        if self.enclosing.contains(&name) {
            return blank(if property.is_block { Syntax::Block } else { Syntax::Either });
        }
        let mut body = self.body(name, self.class_of(name));
        let mut field = Field { least: usize::from(!property.is_optional), ..Field::default() };
        let is_like_owner = |inner: &Field| !inner.read_only && inner.least == field.least;
        let is_uniform = body.fields.values().all(is_like_owner);
        if property.is_block {
            field.syntax = Syntax::Block;
            if repeat == Repeat::Once {
                field.most = Some(1);
                repeat = self.repeat_of_one(name);
            }
            // A single block counts as required if all that it holds is.
            if repeat == Repeat::Once && is_uniform {
                field.least = 0;
            }
        } else if is_uniform {
            // The fields of an object type copy their attribute's flags, and only a list of such
            // objects can be written as blocks. Other flags reveal a nested attribute.
            require_nothing(&mut body);
            if repeat == Repeat::Sequence {
                field.syntax = Syntax::Either;
            }
        }
        Field { content: Content::Objects(repeat, body), ..field }
    }

    /// A member that has a getter, but no property.
    fn attribute(&mut self, getter: &Getter) -> Field {
        let content = match self.describe_getter(getter) {
            Described::Nothing => Content::Unknown,
            Described::Value(ty) => Content::Value(ty),
            Described::Objects(_, name) if self.enclosing.contains(&name) => Content::Unknown,
            Described::Objects(repeat, name) => {
                Content::Objects(repeat, self.body(name, self.class_of(name)))
            }
        };
        let mut field = Field { read_only: true, content, ..Field::default() };
        if let Content::Objects(repeat, body) = &field.content {
            // Older generators give a single block no property if only some of it is required.
            field.read_only = body.fields.values().all(|inner| inner.read_only);
            if *repeat == Repeat::Sequence || !field.read_only {
                field.syntax = Syntax::Either;
            }
        }
        field
    }

    fn class_of(&self, interface: &str) -> Option<&'a Class> {
        self.package.classes.get(&format!("{interface}OutputReference"))
    }

    /// How a block is read that can be written once.
    fn repeat_of_one(&self, interface: &str) -> Repeat {
        let is_only_element = self.class_of(interface).and_then(|class| class.is_only_element);
        if self.knows_single_blocks && is_only_element == Some(true) {
            Repeat::Sequence
        } else {
            Repeat::Once
        }
    }

    fn objects_of(&self, repeat: Repeat, interface: &str) -> Described<'a> {
        match self.package.interfaces.get_key_value(interface) {
            Some((name, _)) => Described::Objects(repeat, name),
            None => Described::Nothing,
        }
    }

    fn describe_type(&self, ty: &str) -> Described<'a> {
        let map_element = || ty.strip_prefix("{[key:string]:")?.strip_suffix('}');
        let list_element = || {
            ty.strip_suffix("[]").or(ty.strip_prefix("Array<").and_then(|it| it.strip_suffix('>')))
        };
        let (repeat, element) = match ty {
            "string" => return Described::Value(ValueType::String),
            "number" => return Described::Value(ValueType::Number),
            "boolean" => return Described::Value(ValueType::Bool),
            // The generator writes `dynamic` like this.
            "{[key:string]:any}" => return Described::Value(ValueType::Any),
            _ if let Some(element) = list_element() => (Repeat::Sequence, element),
            _ if let Some(element) = map_element() => (Repeat::Map, element),
            _ => return self.objects_of(Repeat::Once, ty),
        };
        match (repeat, self.describe_type(element)) {
            (Repeat::Map, Described::Value(it)) => Described::Value(ValueType::Map(it.into())),
            (_, Described::Value(it)) => Described::Value(ValueType::List(it.into())),
            (_, Described::Objects(Repeat::Once, name)) => Described::Objects(repeat, name),
            _ => Described::Nothing,
        }
    }

    fn describe_getter(&self, getter: &Getter) -> Described<'a> {
        let (name, is_set) = match getter {
            Getter::Plain(name, is_set) => (name.as_str(), *is_set),
            // Those of the CDK's own library are called like its plain getters.
            Getter::Class(class) if let Some((_, name)) = class.split_once('.') => (name, false),
            Getter::Class(class) => return self.describe_class(class),
        };
        let sequence = if is_set { ValueType::Set } else { ValueType::List };
        Described::Value(match name {
            "String" => ValueType::String,
            "Number" => ValueType::Number,
            "Boolean" => ValueType::Bool,
            "List" => sequence(ValueType::String.into()),
            "NumberList" => sequence(ValueType::Number.into()),
            "StringMap" => ValueType::Map(ValueType::String.into()),
            "NumberMap" => ValueType::Map(ValueType::Number.into()),
            "BooleanMap" => ValueType::Map(ValueType::Bool.into()),
            "AnyMap" => ValueType::Any,
            _ => return Described::Nothing,
        })
    }

    fn describe_class(&self, class: &str) -> Described<'a> {
        match class {
            _ if let Some(name) = class.strip_suffix("OutputReference") => {
                self.objects_of(self.repeat_of_one(name), name)
            }
            _ if let Some(name) = class.strip_suffix("List") => {
                self.objects_of(Repeat::Sequence, name)
            }
            _ if let Some(name) = class.strip_suffix("Map") => self.objects_of(Repeat::Map, name),
            _ => Described::Nothing,
        }
    }
}

/// A member of whose content nothing is known.
fn blank(syntax: Syntax) -> Field {
    let body = Body { open: true, ..Body::default() };
    Field { syntax, content: Content::Objects(Repeat::Once, body), ..Field::default() }
}

fn require_nothing(body: &mut Body) {
    body.fields.values_mut().for_each(|field| field.least = 0);
}

/// A type without its punctuation, and without the tokens that the CDK takes for any value.
fn simplified(ty: &str) -> String {
    let mut ty = ty.replace([' ', ';', '(', ')'], "").replace("cdktn.", "cdktf.");
    // A list of tokens is left as it is: the generator has lost a level of nesting there.
    if !ty.contains("IResolvable[]") {
        ty = ty.replace("|cdktf.IResolvable", "").replace("cdktf.IResolvable|", "");
    }
    ty
}
