//! Buckets that anyone may use, by an ACL or a policy.

use std::rc::Rc;

use common::condition::{Condition, is_one_of};
use common::security::target::{Candidates, Target};
use rlint_sdk::plan::{Argument, Instance, Plan};

use super::anonymous;

const BUCKET: &str = "aws_s3_bucket";
const ACCESS_BLOCK: &str = "aws_s3_bucket_public_access_block";
const ACCOUNT_BLOCK: &str = "aws_s3_account_public_access_block";
const WEBSITE: &str = "aws_s3_bucket_website_configuration";
const EVERYONE: &str = "*/AllUsers|*/AuthenticatedUsers";

/// Every instance that is about a bucket.
struct Buckets {
    buckets: Vec<Instance>,
    settings: Vec<Instance>,
}

impl Buckets {
    fn of(plan: &mut Plan) -> Rc<Self> {
        plan.shared(|plan| {
            let types = [
                BUCKET,
                "aws_s3_bucket_acl",
                "aws_s3_bucket_policy",
                ACCESS_BLOCK,
                ACCOUNT_BLOCK,
                WEBSITE,
            ];
            let paths = [
                "bucket",
                "website",
                "ignore_public_acls",
                "restrict_public_buckets",
                "acl",
                "grant.uri",
                "grant.permissions",
                "access_control_policy.grant.grantee.uri",
                "access_control_policy.grant.permission",
            ];
            let all = common::resources(plan, &types, paths).into_iter();
            let (buckets, settings) = all.partition(|it| it.type_name == BUCKET);
            Self { buckets, settings }
        })
    }

    fn all(&self) -> impl Iterator<Item = &Instance> {
        self.buckets.iter().chain(&self.settings)
    }

    fn candidates(&self) -> Candidates<'_> {
        Candidates { instances: &self.buckets, name: "bucket" }
    }

    fn target<'b>(&'b self, instance: &'b Instance) -> Target<'b> {
        if instance.type_name == BUCKET {
            return self.candidates().itself(instance);
        }
        self.candidates().referred_to_by(instance.body.argument("bucket"))
    }

    /// Whether nothing can close a grant of `instance`, nor show that it is meant. `is_off` is the
    /// condition under which an access block lets it through.
    fn is_exposed(
        &self,
        plan: &mut Plan,
        instance: &Instance,
        is_off: &'static str,
        only_reads: bool,
    ) -> bool {
        let (bucket, is_off) = (self.target(instance), Condition::parse(is_off));
        let closes = |setting: &Instance| match &*setting.type_name {
            ACCOUNT_BLOCK => !is_off.holds(&setting.body),
            ACCESS_BLOCK => !is_off.holds(&setting.body) && self.target(setting).may_be(bucket),
            WEBSITE => only_reads && self.target(setting).may_be(bucket),
            _ => false,
        };
        let has_no_site = Condition::parse("!website");
        let is_site = || self.candidates().matching(bucket).any(|it| !has_no_site.holds(&it.body));
        !(self.settings.iter().any(closes)
            || (only_reads && is_site())
            || bucket.may_have_unseen_referrers(plan))
    }
}

pub(super) fn acls(plan: &mut Plan) {
    let buckets = Buckets::of(plan);
    for instance in buckets.all() {
        for (argument, only_reads) in public_grants(instance) {
            if buckets.is_exposed(plan, instance, "ignore_public_acls?=false", only_reads) {
                let message = "this ACL opens the bucket to everyone, or to every AWS account; keep it private";
                plan.report(argument.place, message);
            }
        }
    }
}

/// Each with whether it may allow reading alone.
fn public_grants(instance: &Instance) -> Vec<(&Argument, bool)> {
    let is = |argument: &Argument, patterns| is_one_of(&argument.value, patterns) == Some(true);
    let canned = instance
        .body
        .argument("acl")
        .filter(|it| is(it, "public-read|public-read-write|authenticated-read"));
    let mut grants = Vec::from_iter(canned.map(|acl| (acl, is(acl, "public-read"))));
    let writes = Condition::parse("permissions=WRITE*|READ_ACP|FULL_CONTROL");
    let writes_too = Condition::parse("permission!=READ");
    for grant in
        ["grant", "access_control_policy.grant"].map(|it| instance.body.blocks_at(it)).concat()
    {
        let uris = ["uri", "grantee.uri"].map(|it| grant.arguments_at(it)).concat();
        let only_reads = !writes.holds(grant) && !writes_too.holds(grant);
        grants
            .extend(uris.into_iter().filter(|uri| is(uri, EVERYONE)).map(|uri| (uri, only_reads)));
    }
    grants
}

pub(super) fn policies(plan: &mut Plan) {
    anonymous::check(plan, "use this bucket", |plan, used| {
        let (Some(policy), "bucket") = (used.policy(), used.kind) else { return false };
        let only_reads = anonymous::statements(policy).all(|statement| {
            let mut actions = statement.all("Action").iter();
            statement.get("NotAction").is_none()
                && actions.all(|it| is_one_of(it, "s3:GetObject") != Some(false))
        });
        let buckets = Buckets::of(plan);
        let instance = buckets.all().find(|it| it.address == used.instance.address);
        instance.is_some_and(|it| {
            buckets.is_exposed(plan, it, "restrict_public_buckets?=false", only_reads)
        })
    });
}
