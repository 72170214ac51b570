//! From a mistake in a module instance up to the place in the root that causes it.

use hcl::{Attribute, Expr, Location};

use super::{Evaluator, Variable};
use crate::Block;

/// Where to report a mistake, as seen from one module on the way up.
#[derive(Clone)]
pub struct Blame<'a> {
    /// From a place in this module down to the mistake. It is never empty.
    pub trail: Vec<Location<'a>>,
    /// Whether a value on the way is sensitive, so that the place's lines may not be shown.
    pub is_secret: bool,
    /// The variables of this module that it rests on, each with the trail from where it is read.
    leads: Vec<(&'a str, Vec<Location<'a>>)>,
    /// Whether the value itself, and not only its block's existence, came through each call so far.
    is_passed: bool,
    /// A variable further down whose default it rests on, where it read no argument.
    default: Option<&'a str>,
}

impl<'a> Blame<'a> {
    /// A mistake that no variable is blamed for.
    pub fn at(place: Location<'a>) -> Self {
        Self {
            trail: vec![place],
            is_secret: false,
            leads: Vec::new(),
            is_passed: true,
            default: None,
        }
    }

    /// A mistake at `place` in `module`, which the values of `causes` make.
    pub fn new(
        module: &Evaluator<'a>,
        place: Location<'a>,
        causes: impl IntoIterator<Item = Expr<'a>>,
    ) -> Self {
        let mut blame = Self::at(place);
        for cause in causes {
            blame.follow(module, cause, &[place]);
        }
        blame.or_follow_instances(module, module.block_around(place))
    }

    /// A variable whose value is refused.
    pub fn of_variable(variable: &Block<'a>) -> Self {
        let leads = vec![(variable.name(), vec![variable.header()])];
        Self { leads, ..Self::at(variable.header()) }
    }

    fn follow(&mut self, module: &Evaluator<'a>, expr: Expr<'a>, trail: &[Location<'a>]) {
        for name in module.deciding_variables(expr) {
            if !self.variables().any(|known| known == name) {
                self.leads.push((name, trail.to_vec()));
            }
        }
    }

    /// If no variable is read, what gives the block its instances is the cause.
    fn or_follow_instances(mut self, module: &Evaluator<'a>, block: Option<&Block<'a>>) -> Self {
        let repetition = block.and_then(|it| it.attribute("count").or(it.attribute("for_each")));
        if let Some(repetition) = repetition.filter(|_| self.leads.is_empty()) {
            self.follow(module, repetition.value(), &self.trail.clone());
            self.is_passed &= module.is_root();
        }
        self
    }

    pub fn variables(&self) -> impl Iterator<Item = &'a str> {
        self.leads.iter().map(|(name, _)| *name)
    }

    /// The same mistake as the caller of `callee` sees it: at the first argument that it rests on,
    /// or else at the call's header.
    #[must_use]
    pub fn lifted(&self, callee: &Evaluator<'a>) -> Self {
        let Some((caller, call)) = callee.caller() else {
            return self.clone();
        };
        let variable = |name| callee.module().variable(name).map(Variable);
        let mut lifted = Self {
            trail: [&[call.header()], &self.trail[..]].concat(),
            is_secret: self.is_secret
                || self.variables().filter_map(variable).any(|it| !it.marks().is_empty()),
            leads: Vec::new(),
            is_passed: false,
            default: self.default,
        };
        let argument = |(name, trail): &(&str, Vec<Location<'a>>)| {
            let value = call.input(name).map(Attribute::value)?;
            Some((value, [&[value.location()], &trail[..]].concat()))
        };
        let mut arguments: Vec<_> = self.leads.iter().filter_map(argument).collect();
        arguments.sort_by_key(|(value, _)| (value.file().name(), value.span()));
        if let Some((_, first)) = arguments.first() {
            lifted.trail.clone_from(first);
            lifted.is_passed = self.is_passed;
        } else {
            let has_default = |name| variable(name).is_some_and(|it| it.0.has("default"));
            lifted.default = self.variables().find(|name| has_default(*name)).or(self.default);
        }
        for (value, trail) in &arguments {
            lifted.follow(caller, *value, trail);
        }
        lifted.or_follow_instances(caller, Some(call))
    }

    /// The same, [lifted](Self::lifted) all the way from `module` to the root.
    #[must_use]
    pub fn in_root(self, module: &Evaluator<'a>) -> Self {
        module.lineage().fold(self, |blame, callee| blame.lifted(callee))
    }

    /// Whether the trail starts at an argument of a call, rather than at the mistake or a header.
    pub fn is_at_argument(&self) -> bool {
        let place = self.trail[0];
        let call = place.file.body().block_at(place.span.start).filter(|_| self.trail.len() > 1);
        call.is_some_and(|call| call.header() != place)
    }

    /// The trail, if it starts at an argument that the value is made of.
    pub fn through_arguments(&self) -> Option<Vec<Location<'a>>> {
        self.is_passed.then(|| self.trail.clone())
    }

    /// Where the values of the `root`'s variables that it rests on are written.
    pub fn sources(&self, root: &Evaluator<'a>) -> impl Iterator<Item = Location<'a>> {
        let configuration = root.configuration();
        self.variables().filter_map(|name| configuration.source_of(name)?.location())
    }

    /// A variable whose default it rests on, in the `root` or beneath it.
    pub fn default(&self, root: &Evaluator<'a>) -> Option<&'a str> {
        let takes_default = |name: &&str| {
            root.given(name).is_ok_and(|given| given.is_none())
                && root.module().variable(name).is_some_and(|it| it.has("default"))
        };
        self.variables().find(takes_default).or(self.default)
    }
}
