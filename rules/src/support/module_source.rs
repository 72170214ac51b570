//! The forms of a module call's `source`.

use std::borrow::Cow;

use crate::prelude::*;

/// The module calls whose `source` is known, each with that expression and its text.
pub fn known_sources<'a>(ctx: &Context<'a>) -> Vec<(&'a Block<'a>, Expr<'a>, Cow<'a, str>)> {
    let known = |call: &'a Block<'a>| {
        let source = call.attribute("source")?.value();
        Some((call, source, ctx.text(source)?))
    };
    ctx.module
        .blocks(Kind::Module)
        .iter()
        .filter_map(known)
        .collect()
}

/// A source that Terraform clones with Git or Mercurial.
pub struct Repository<'a> {
    pub is_git: bool,
    address: &'a str,
    query: &'a str,
}

impl<'a> Repository<'a> {
    pub fn parse(source: &'a str) -> Option<Self> {
        let source = source.split('#').next()?;
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        let forced = address
            .split_once("::")
            .filter(|(tool, _)| tool.bytes().all(|b| b.is_ascii_alphanumeric()));
        let (tool, address) = forced.or_else(|| Some((implied_tool(address)?, address)))?;
        matches!(tool, "git" | "hg").then_some(Self {
            is_git: tool == "git",
            address,
            query,
        })
    }

    /// Whether it names neither a server nor an absolute path, so that it cannot be cloned.
    pub fn lacks_host(&self) -> bool {
        match self.address.split_once("://") {
            Some((scheme, rest)) => scheme != "file" && (rest.is_empty() || rest.starts_with('/')),
            None => implied_tool(self.address).is_none() && !self.address.starts_with('/'),
        }
    }

    /// The first value of a query parameter, unless that is empty.
    pub fn parameter(&self, name: &str) -> Option<Cow<'a, str>> {
        let (_, value) =
            form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name)?;
        (!value.is_empty()).then_some(value)
    }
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
pub fn is_registry(source: &str) -> bool {
    let package = source
        .split_once("//")
        .map_or(source, |(package, _)| package);
    let is_name = |name: &str| {
        name.len() <= 64
            && !name.is_empty()
            && name.trim_matches(['-', '_']) == name
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let is_host = |host: &str| {
        let (name, port) = host.split_once(':').unwrap_or((host, "443"));
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-')
        };
        let is_code_host = ["github.com", "bitbucket.org"]
            .iter()
            .any(|other| name.eq_ignore_ascii_case(other));
        name.contains('.')
            && name.split('.').all(is_label)
            && port.parse::<u16>().is_ok()
            && !is_code_host
    };
    let mut parts = package.rsplitn(4, '/');
    parts.next().is_some_and(|system| {
        is_name(system)
            && system
                .bytes()
                .all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9'))
    }) && parts.next().is_some_and(is_name)
        && parts.next().is_some_and(is_name)
        && parts.next().is_none_or(is_host)
}
