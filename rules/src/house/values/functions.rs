//! The functions that only rule files have.

use hcl::Expr;
use terraform::eval::{Member, Work};
use terraform::grammar::Rest;
use terraform::value::{Error, Result, Value};

use super::objects::Tagged;
use super::survey::ModuleRole;
use super::{Item, Reader};

/// Each name, the number of its arguments, and an example of those.
pub(crate) const FUNCTIONS: [(&str, usize, &str); 5] = [
    ("accepts", 1, "\"tags\""),
    ("block_of", 1, "self.ingress[0]"),
    ("instances", 1, "\"resource.aws_cloudtrail\""),
    ("origin", 1, "self.vpc_id"),
    ("referrers", 2, "\"resource.aws_s3_bucket_versioning\", \"bucket\""),
];

impl Reader<'_, '_> {
    pub(super) fn own_function(
        &self,
        at: Expr,
        name: &str,
        arguments: &[Value],
        work: &Work,
    ) -> Option<Result<Value>> {
        let usage = &self.source.usage;
        let texts: Option<Vec<_>> = arguments.iter().map(Value::as_public_str).collect();
        Some(match (name, arguments, texts.as_deref()) {
            ("origin", [value], _) => self.origin(value, usage.needs_whole_block(at)),
            ("block_of", [value], _) => self.block_of(value, usage.needs_whole_block(at)),
            ("accepts", _, Some([argument])) => {
                Ok(accepts(self.item(), argument).map_or(Value::UNKNOWN, Value::from))
            }
            ("instances", _, Some([pattern])) => {
                self.instances(pattern, usage.needs_whole_elements(at))
            }
            ("referrers", _, Some([pattern, argument])) => {
                self.referrers(pattern, argument, usage.needs_whole_elements(at), work)
            }
            _ if FUNCTIONS.iter().all(|(own, ..)| *own != name) => return None,
            _ if arguments.iter().any(|it| !it.is_known() || it.is_secret()) => Ok(Value::UNKNOWN),
            _ => Err(Error::invalid(format!("the arguments of `{name}` must be strings"))),
        })
    }

    fn block_of(&self, value: &Value, is_whole: bool) -> Result<Value> {
        match self.tagged(value) {
            Some(Tagged::Block(item)) => Ok(self.description(&item, is_whole)),
            Some(Tagged::Empty) => Ok(self.view.null()),
            _ if value.is_null() || !value.is_known() => Ok(value.clone()),
            _ => Err(Error::invalid(format!(
                "`block_of` needs one instance or nested block, not {}",
                value.describe()
            ))),
        }
    }

    fn origin(&self, value: &Value, is_whole: bool) -> Result<Value> {
        if self.tagged(value).is_some() {
            return Ok(value.clone());
        }
        let Some(origin) = value.origin() else {
            return Ok(if value.is_known() { self.view.null() } else { Value::UNKNOWN });
        };
        let keyword = if origin.is_data { "data" } else { "resource" };
        let listing = self.survey.listing(&format!("{keyword}.{}", origin.type_name));
        let item = listing.ok().and_then(|listing| listing.find(&origin.instance).cloned());
        Ok(item.map_or(Value::UNKNOWN, |item| self.object(&item, is_whole)))
    }

    fn instances(&self, pattern: &str, is_whole: bool) -> Result<Value> {
        if self.survey.role() != ModuleRole::Root {
            return Ok(Value::UNKNOWN);
        }
        let listing = self.survey.listing(pattern)?;
        if !listing.is_certain || !self.survey.inventory().unseen_calls.is_empty() {
            return Ok(Value::UNKNOWN);
        }
        let list = || self.list(&listing.items, is_whole);
        Ok(listing.values.borrow_mut().entry((self.view, is_whole)).or_insert_with(list).clone())
    }

    fn referrers(&self, pattern: &str, name: &str, is_whole: bool, work: &Work) -> Result<Value> {
        let Some(found) = self.survey.referrers_of(self.item(), pattern, name)? else {
            return Ok(Value::UNKNOWN);
        };
        work.budget().charge_elements(found.len())?;
        Ok(self.list(&found, is_whole))
    }
}

/// Whether `name` may be set in the block, if that is known.
fn accepts(item: &Item, name: &str) -> Option<bool> {
    if item.is_meta_argument(name) {
        return Some(true);
    }
    if item.top.kind() == "module" {
        let module = item.scope.any_called_by(&item.top)?.module();
        return (!module.is_broken()).then(|| module.variable(name).is_some());
    }
    match item.schema(name) {
        Member::Listed(schema) => Some(!schema.is_read_only),
        Member::Absent => Some(false),
        Member::Unknown => matches!(item.grammar.rest, Rest::Refused).then_some(false),
    }
}
