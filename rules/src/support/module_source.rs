//! The forms of a module call's `source`.

use std::borrow::Cow;

use diagnostic::Finding;
use hcl::Location;
use terraform::eval::Evaluator;

use crate::context::text;
use crate::prelude::*;

/// A module call whose `source` is known.
pub(crate) struct KnownCall<'a> {
    pub block: &'a Block<'a>,
    pub source: Expr<'a>,
    pub address: Cow<'a, str>,
    /// The instance of the module that holds the call.
    pub scope: Evaluator<'a>,
}

/// The root's calls, and those in called modules if an argument could decide one of them.
pub(crate) fn known_calls<'a>(ctx: &Context<'a>) -> Vec<KnownCall<'a>> {
    let mut calls = Vec::new();
    let mut collect = |scope: &Evaluator<'a>| {
        let blocks = scope.module().blocks(Kind::Module).iter();
        calls.extend(blocks.filter_map(|block| {
            let source = block.attribute("source")?.value();
            Some(KnownCall { block, source, address: text(scope, source)?, scope: scope.clone() })
        }));
    };
    if ctx.evaluator.configuration().has_computed_inner_call() {
        ctx.evaluator.walk(&mut collect);
    } else {
        collect(&ctx.evaluator);
    }
    calls
}

impl<'a> KnownCall<'a> {
    /// Reports a call of the root `at` that place, and gives the finding. A deeper call is reported
    /// at each of the root's arguments that `cause` reads.
    pub(crate) fn report<'c>(
        &self,
        ctx: &'c mut Context<'a>,
        cause: Expr<'a>,
        at: Location<'a>,
        message: &str,
    ) -> Option<&'c mut Finding<'a>> {
        if self.scope.is_root() {
            return Some(ctx.report(at, message));
        }
        for trail in self.scope.trace(cause) {
            ctx.report(trail[0], message).passed_through(&trail);
        }
        None
    }
}

/// A source that Terraform clones with Git or Mercurial.
pub(crate) struct Repository<'a> {
    pub is_git: bool,
    address: &'a str,
    query: &'a str,
}

impl<'a> Repository<'a> {
    pub(crate) fn parse(source: &'a str) -> Option<Self> {
        let source = source.split('#').next()?;
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        let forced = address
            .split_once("::")
            .filter(|(tool, _)| tool.bytes().all(|b| b.is_ascii_alphanumeric()));
        let (tool, address) = forced.or_else(|| Some((implied_tool(address)?, address)))?;
        matches!(tool, "git" | "hg").then_some(Self { is_git: tool == "git", address, query })
    }

    /// Whether it names neither a server nor an absolute path, so that it cannot be cloned.
    pub(crate) fn lacks_host(&self) -> bool {
        match self.address.split_once("://") {
            Some(("file", _)) => false,
            Some((scheme, rest)) => scheme.contains(':') || !has_server(rest),
            None => implied_tool(self.address).is_none() && !self.address.starts_with('/'),
        }
    }

    /// The first value of a query parameter, unless that is empty.
    pub(crate) fn parameter(&self, name: &str) -> Option<Cow<'a, str>> {
        let (_, value) =
            form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name)?;
        (!value.is_empty()).then_some(value)
    }
}

/// Whether what follows a URL's `://` starts with a host, and at most a numeric port after it.
fn has_server(rest: &str) -> bool {
    let authority = rest.split('/').next().unwrap_or(rest);
    let server = authority.rsplit('@').next().unwrap_or(authority);
    let after_ipv6 = server.rsplit(']').next().unwrap_or(server);
    let port = after_ipv6.split_once(':').map_or("", |(_, port)| port);
    !server.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit())
}

fn implied_tool(address: &str) -> Option<&str> {
    let is_scp_like = address.starts_with("git@") && address.contains(':');
    let is_shorthand = address.starts_with("github.com/") || address.starts_with("bitbucket.org/");
    if is_scp_like || is_shorthand {
        Some("git")
    } else {
        address.split_once("://").map(|(scheme, _)| scheme)
    }
}

/// Whether it is `[host/]namespace/name/system[//folder]`.
pub(crate) fn is_registry(source: &str) -> bool {
    let package = source.split_once("//").map_or(source, |(package, _)| package);
    let is_name = |name: &str| {
        name.len() <= 64
            && !name.is_empty()
            && name.trim_matches(['-', '_']) == name
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let is_host = |host: &str| {
        let (name, port) = host.split_once(':').unwrap_or((host, "443"));
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-')
        };
        let is_code_host =
            ["github.com", "bitbucket.org"].iter().any(|other| name.eq_ignore_ascii_case(other));
        name.contains('.')
            && name.split('.').all(is_label)
            && port.parse::<u16>().is_ok()
            && !is_code_host
    };
    let mut parts = package.rsplitn(4, '/');
    parts.next().is_some_and(|system| {
        is_name(system) && system.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9'))
    }) && parts.next().is_some_and(is_name)
        && parts.next().is_some_and(is_name)
        && parts.next().is_none_or(is_host)
}
