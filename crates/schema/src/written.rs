//! How a member at any depth of a block is written.

use terraform::eval::{self, MemberSchema};
use terraform::value::{Attribute, Type, Value, text};

use crate::model::{Member, Repeat, Shape, Syntax};

/// Some schemas nest thousands of members, so deeper objects get no type.
const TYPED_LEVELS: usize = 4;

impl Shape {
    pub(crate) fn written_member(&self, path: &[&str]) -> eval::Member {
        let Some((name, rest)) = path.split_first() else {
            return eval::Member::Unknown;
        };
        match self.members.get(name) {
            Some(member) if rest.is_empty() => eval::Member::Listed(MemberSchema {
                ty: argument_type(member, TYPED_LEVELS),
                may_be_block: member.syntax != Syntax::Argument && member.inner.is_some(),
                is_read_only: member.read_only,
                is_sensitive: member.sensitive,
            }),
            Some(Member { inner: Some((_, inner)), .. }) => inner.written_member(rest),
            None if rest.is_empty() && !self.open => eval::Member::Absent,
            _ => eval::Member::Unknown,
        }
    }
}

/// What two versions of a provider agree on.
pub(crate) fn common(one: eval::Member, other: eval::Member) -> eval::Member {
    match (one, other) {
        (one, other) if one == other => one,
        (eval::Member::Listed(one), eval::Member::Listed(other)) => {
            eval::Member::Listed(MemberSchema {
                ty: if one.ty == other.ty { one.ty } else { Type::Any },
                may_be_block: one.may_be_block || other.may_be_block,
                is_read_only: one.is_read_only || other.is_read_only,
                is_sensitive: one.is_sensitive || other.is_sensitive,
            })
        }
        _ => eval::Member::Unknown,
    }
}

/// The fields of its objects are optional, so that one which is left out is null.
fn argument_type(member: &Member, levels: usize) -> Type {
    let is_typed =
        |(_, shape): &&(Repeat, Shape)| levels > 0 && !shape.open && member.syntax != Syntax::Block;
    let Some((repeat, shape)) = member.inner.as_ref().filter(is_typed) else {
        return member.ty.clone().unwrap_or(Type::Any);
    };
    let fields = shape.members.iter().map(|(name, field)| {
        let ty = argument_type(field, levels - 1);
        (text(name), Attribute { default: Some(Value::null(ty.without_optional())), ty })
    });
    let object = Type::Object(fields.collect());
    match repeat {
        Repeat::Once => object,
        Repeat::Sequence => Type::list(object),
        Repeat::Map => Type::map(object),
    }
}
