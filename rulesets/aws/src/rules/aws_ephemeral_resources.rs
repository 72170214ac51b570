use rlint_sdk::{Context, Query, Rule, Severity};

pub(super) const RULE: Rule = Rule::new("aws_ephemeral_resources", Severity::Warning, check)
    .about(
        "Finds data sources that have an ephemeral twin. A data source writes its secret to \
         the state; an ephemeral resource does not.",
    )
    .on(&["data.aws_*"])
    .off_by_default();

const EPHEMERAL_TYPES: &str = include_str!("../../data/ephemeral.txt");

fn check(ctx: &mut Context) {
    let types = ctx.types("data").filter(|name| common::is_listed(EPHEMERAL_TYPES, name));
    for source in ctx.blocks(Query::new("data", types)) {
        let name = source.type_name();
        ctx.report(
            source.keyword_range,
            format!(
                "this data source keeps its result in the state; use `ephemeral \"{name}\"` instead"
            ),
        );
    }
}

#[test]
fn only_data_sources_with_a_twin() {
    crate::test(&RULE).check(
        r#"
data "aws_eks_cluster_auth" "a" {}
#^^^
data "aws_eks_cluster" "b" {}
resource "aws_ssm_parameter" "c" {}
"#,
    );
}
