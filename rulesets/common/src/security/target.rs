//! The resource that an argument refers to, for rules that one resource can excuse another from.

use rlint_sdk::plan::{Argument, Instance, Plan, Standing};

use crate::condition::is_empty;

#[derive(Clone, Copy, PartialEq)]
enum Name<'a> {
    Known(&'a str),
    /// The provider makes one up, which no text can be equal to.
    Absent,
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// Its address, if it is in the plan.
    pub address: Option<&'a str>,
    name: Name<'a>,
}

/// The instances of the types that can be referred to, and the argument that names them.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub instances: &'a [Instance],
    pub name: &'a str,
}

fn name_in(argument: Option<&Argument>) -> Name<'_> {
    match argument.map(|it| &it.value).filter(|value| !is_empty(value)) {
        Some(value) => value.as_str().map_or(Name::Unknown, Name::Known),
        None => Name::Absent,
    }
}

impl<'a> Candidates<'a> {
    pub fn itself(self, instance: &'a Instance) -> Target<'a> {
        Target {
            address: Some(&instance.address),
            name: name_in(instance.body.argument(self.name)),
        }
    }

    pub fn referred_to_by(self, argument: Option<&'a Argument>) -> Target<'a> {
        let origins = argument.into_iter().flat_map(|it| &it.value.origins);
        let mut found = origins
            .filter_map(|origin| self.instances.iter().find(|it| it.address == origin.instance));
        found.next().map_or(Target { address: None, name: name_in(argument) }, |it| self.itself(it))
    }

    /// Those that `target` may be.
    pub fn matching(self, target: Target<'a>) -> impl Iterator<Item = &'a Instance> {
        self.instances.iter().filter(move |it| self.itself(it).may_be(target))
    }
}

impl Target<'_> {
    pub fn is(self, other: Self) -> bool {
        match (self.address, other.address) {
            (Some(own), Some(others)) => own == others,
            _ => matches!(self.name, Name::Known(_)) && self.name == other.name,
        }
    }

    pub fn may_be(self, other: Self) -> bool {
        let is_untold = |it: Self| it.address.is_none() && it.name == Name::Unknown;
        let is_nothing = |it: Self| it.address.is_none() && it.name == Name::Absent;
        match (self.address, other.address, self.name, other.name) {
            (Some(own), Some(others), ..) => own == others,
            _ if is_nothing(self) || is_nothing(other) => false,
            _ if is_untold(self) || is_untold(other) => true,
            (.., Name::Absent, _) | (.., Name::Absent) => false,
            (.., own, others) => own == others || own == Name::Unknown || others == Name::Unknown,
        }
    }

    /// Whether it is an input of a module that others call. Their plans show what it is.
    pub fn is_left_to_callers(self, plan: &mut Plan) -> bool {
        self.address.is_none()
            && self.name == Name::Unknown
            && plan.surroundings().standing == Standing::Called
    }

    /// Whether a resource that the plan does not show may refer to it.
    pub fn may_have_unseen_referrers(self, plan: &mut Plan) -> bool {
        plan.surroundings().may_refer_to(self.address.unwrap_or_default())
    }
}
