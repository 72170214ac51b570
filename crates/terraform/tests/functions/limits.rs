//! Small calls that ask for much work.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rlint_terraform::eval::Work;
use rlint_terraform::value::Value;

use crate::{InFolder, check, evaluate};

#[test]
fn huge_results_are_refused_before_they_are_built() {
    check(
        r#"
        format("%999999999d", 1)                                    => limit
        format("%.99999999999999999999f", 1)                        => limit
        indent(1e12, "a\nb")                                        => limit
        setproduct(range(1000), range(1000), range(1000))           => limit
        join(format("%999999s", ""), range(1000))                   => limit
        replace(format("%99999s", ""), " ", format("%99999s", ""))  => limit
        replace(format("%99999s", ""), "/ +/", replace(format("%9999s", ""), " ", "$0")) => limit
        formatlist("%999999s", range(1000))                         => limit
        parseint(format("%0999999d", 1), 10)                        => limit
        [for i in range(1000) : regexall("${i}\\pL{99}", "")]       => limit
    "#,
    );
}

#[test]
fn compiling_a_pattern_is_charged() {
    check(
        r#"
        regex(replace(format("%2000s", ""), " ", "(?i)[\\x{0}-\\x{10FFFF}]?"), "a")  => unknown
        [for i in range(1000) : regexall("${i}(?i)[\\x{0}-\\x{10FFFF}]", "")]        => limit
        regexall("((a{999}){999}){999}", "")                                        => unknown
        regexall("[${replace(format("%999s", ""), " ", "\\pL")}]", "")               => unknown
    "#,
    );
}

#[test]
fn searching_is_charged() {
    check(
        r#"
        regex(replace(format("%3000s", ""), " ", "( ?)"), format("%3000s", ""))     => limit
        regexall(" *b| ", format("%200000s", ""))                                   => limit
        replace(format("%200000s", ""), "/ *b| /", "")                              => limit
    "#,
    );
}

#[test]
fn work_that_outgrows_the_arguments_is_charged() {
    check(
        r#"
        contains([for _ in split("", format("%3000s", "")) : uuid()], split("", format("%3000s", ""))) => limit
        textencodebase64(replace(format("%99999s", ""), " ", "語"), "GBK")           => limit
        [for i in range(11) : fileset(".", "none${replace(format("%99s", ""), " ", "/*")}")] => limit
    "#,
    );
}

#[test]
fn common_patterns_cost_little_on_long_texts() {
    check(
        r#"
        length(replace(replace(format("%50000s", ""), " ", "word  "), "/\\s+/", " "))    => 250000
        length(regexall("(?m)^(\\w+)=(.*)$", replace(format("%9000s", ""), " ", "key=value\n"))) => 9000
        regex("^[\\p{L}\\p{Z}\\p{N}_.:/=+@-]{0,256}$", "Größe 1")                       => "Größe 1"
    "#,
    );
}

#[test]
fn an_alias_bomb_is_refused() {
    let levels = (1..40).map(|level| format!("- &a{level} [*a{0}, *a{0}]\\n", level - 1));
    check(&format!("yamldecode(\"- &a0 x\\n{}\") => limit", levels.collect::<String>()));
}

#[test]
fn deep_documents_are_unknown() {
    let nested = format!("{}{}", "[".repeat(50_000), "]".repeat(50_000));
    check(&format!("jsondecode(\"{nested}\") => unknown\nyamldecode(\"{nested}\") => unknown"));
}

#[test]

fn a_document_may_nest_64_levels() {
    for function in ["jsondecode", "yamldecode"] {
        for (depth, inner, expected) in [(64, "1", "1"), (65, "", "unknown")] {
            let nested = format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
            check(&format!("length({function}(\"{nested}\")) => {expected}"));
        }
    }
}

#[test]
fn a_call_costs_the_same_whatever_its_thread_did_before() {
    let document = format!("yamldecode(\"{}\")", "- item\\n".repeat(1000));
    for text in
        [r#"regexall("[a-c]\\pL{9}", "abc")"#, r#"replace("abc", "/(?i)[\\W_b]+/", "")"#, &document]
    {
        let file = hcl::File::parse_expression("test", text);
        let [first, second] = [(); 2].map(|()| {
            let work = Work::default();
            let value = work
                .evaluate(
                    file.expression().unwrap(),
                    &InFolder(files::FileSystem::current().unwrap()),
                )
                .unwrap();
            (value, work.budget().remaining())
        });
        assert!(first.0.is_known());
        assert_eq!(first, second);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_makes_a_reader_panic(text in r#"([-a1é:,?!&*|>'"\\#%\[\]{}()+. \t\r\n\u{85}\u{feff}]|: |- |---|!!|\\x|\\p){0,12}"#) {
        let literal = Value::string(&text).to_json().unwrap().replace("%{", "%%{");
        for call in ["yamldecode(@)", "yamlencode({ (@) = @ })", "csvdecode(@)", "format(@, 1)", "regexall(@, @)", "cidrhost(@, 1)"] {
            if let Err(error) = evaluate(&call.replace('@', &literal)) {
                prop_assert!(error.message.starts_with('`'), "{error}");
            }
        }
    }
}
