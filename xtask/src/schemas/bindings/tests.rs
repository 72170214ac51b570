use rlint_sdk::schema::TypeKind;
use schema::store::record::{Body, Content, Types, ValueType};
use schema::{Repeat, Syntax};

use super::{build, scan};

/// An interface with these properties, each of which is a true name, a comment and a declaration.
fn interface(name: &str, properties: &[(&str, &str, &str)]) -> String {
    let properties = properties.iter().map(|(name, comment, declaration)| {
        let link = format!("Docs at Terraform Registry: {{@link jar#{name} Jar#{name}}}");
        format!("    /**\n    * {comment}\n    * {link}\n    */\n    readonly {declaration};\n")
    });
    format!("export interface {name} {{\n{}}}\n", properties.collect::<String>())
}

fn declaration(class: &str, base: &str, name: &str, code: &str) -> String {
    format!(
        "export declare class {class} extends cdktf.{base} {{\n\
         static readonly tfResourceType = \"{name}\";\n\
         constructor(scope: Construct, id: string, config?: {class}Config);\n}}\n\
         class {class} extends cdktf.{base} {{\n{code}\n}}\n"
    )
}

fn element(interface: &str, arguments: &str) -> String {
    format!(
        "class {interface}OutputReference extends cdktf.ComplexObject {{\n\
         super(terraformResource, terraformAttribute, {arguments});\n}}\n"
    )
}

fn types() -> Types {
    let arguments = [
        ("count", "", "countAttribute: number"),
        ("ipv6_2fa", "", "ipv62Fa?: boolean | cdktf.IResolvable"),
        ("labels", "", "labels?: {\n        [key: string]: string;\n    }"),
        ("lid", "lid block", "lid: JarLid"),
        ("seal", "seal block", "seal: JarSeal"),
        ("recipe", "recipe block", "recipe?: any"),
        ("rules", "", "rules: JarRules[] | cdktf.IResolvable"),
        ("layers", "", "layers?: JarRules[] | cdktf.IResolvable"),
    ];
    let getters = "return this.getStringAttribute('arn');\n\
                   return cdktf.Token.asNumberList(cdktf.Fn.tolist(this.getNumberListAttribute('ports')));";
    let size = ("size", "", "size: string");
    let text = [
        interface("PantryProviderConfig", &[("alias", "", "alias?: string")]),
        declaration("PantryProvider", "TerraformProvider", "pantry", ""),
        interface("JarConfig", &arguments),
        declaration("Jar", "TerraformResource", "pantry_jar", getters),
        interface("JarLid", &[size, ("lid", "lid block", "lid: JarLid")]),
        element("JarLid", "false, 0"),
        interface("JarSeal", &[size]),
        element("JarSeal", "false"),
        interface("JarRules", &[size]),
    ];
    build::types(&scan::scan(text.concat().as_bytes()).unwrap(), "pantry").unwrap()
}

fn jar() -> Body {
    types().bodies.remove(&(TypeKind::Resource, "pantry_jar".into())).unwrap()
}

#[test]
fn members_have_their_true_names_and_types() {
    let fields = jar().fields;
    let described = |name: &str| {
        let field = &fields[name];
        (field.least, field.read_only, field.content.clone())
    };
    let value = Content::Value;
    assert_eq!(described("count"), (1, false, value(ValueType::Number)));
    assert_eq!(described("ipv6_2fa"), (0, false, value(ValueType::Bool)));
    assert_eq!(described("labels"), (0, false, value(ValueType::Map(ValueType::String.into()))));
    assert_eq!(described("arn"), (0, true, value(ValueType::String)));
    assert_eq!(described("ports"), (0, true, value(ValueType::Set(ValueType::Number.into()))));
}

#[test]
fn a_single_block_is_not_required_just_because_its_content_is() {
    let fields = jar().fields;
    assert!(matches!(fields["lid"].content, Content::Objects(Repeat::Sequence, _)));
    assert_eq!((fields["lid"].least, fields["lid"].most), (1, Some(1)));
    assert!(matches!(fields["seal"].content, Content::Objects(Repeat::Once, _)));
    assert_eq!((fields["seal"].least, fields["seal"].syntax), (0, Syntax::Block));
}

#[test]
fn skipped_and_repeated_blocks_are_open() {
    let fields = jar().fields;
    assert!(fields["recipe"].body().unwrap().open);
    let lid = fields["lid"].body().unwrap();
    assert!(!lid.open && lid.fields["lid"].body().unwrap().open);
    assert_eq!(lid.fields["lid"].least, 0);
}

#[test]
fn objects_may_be_blocks_unless_their_flags_reveal_a_nested_attribute() {
    let fields = jar().fields;
    let described =
        |name: &str| (fields[name].syntax, fields[name].body().unwrap().fields["size"].least);
    assert_eq!(described("rules"), (Syntax::Either, 0));
    assert_eq!(described("layers"), (Syntax::Argument, 1));
}

#[test]
fn what_the_generator_adds_or_leaves_out_does_not_count() {
    let types = types();
    assert!(types.bodies[&(TypeKind::Provider, "pantry".into())].fields.is_empty());
    assert!(!types.lists_ephemeral);
}

#[test]
fn an_unknown_layout_is_an_error() {
    let no_link = "export interface JarConfig {\n    readonly size: string;\n}\n";
    for (text, expected) in
        [(no_link, "size has no link"), ("class Jar {\n", "a file is cut short")]
    {
        assert_eq!(scan::scan(text.as_bytes()).err().unwrap().to_string(), expected);
    }
}
