//! Holds the names in a body to a [`Grammar`].

use hcl::{Attribute, Block, Body, Location};
use terraform::grammar::{self, Form, Grammar, Rest};

use crate::context::{Context, did_you_mean};

/// What a rule does with what the walk meets.
pub(crate) trait Visitor<'a> {
    fn context(&self) -> &Context<'a>;

    fn refuse(&mut self, at: Location<'a>, message: String, help: Option<String>);

    /// The block of this header needs an argument or a block of that name.
    fn lack(&mut self, header: Location<'a>, name: &str, message: String);

    /// An argument that the grammar allows, within these blocks.
    fn argument(&mut self, _: Attribute<'a>, _: Form, _: &[Block<'a>]) {}

    /// The last of these blocks is one that the grammar lists. Says whether to look into it.
    fn block(&mut self, _: &[Block<'a>], _: &grammar::Block) -> bool {
        true
    }
}

pub(crate) struct Walk<'a, 'v, V> {
    visitor: &'v mut V,
    /// Outermost first.
    within: Vec<Block<'a>>,
    is_whole: bool,
}

impl<'a, 'v, V: Visitor<'a>> Walk<'a, 'v, V> {
    /// Without `is_whole`, another file may have what a block lacks.
    pub(crate) fn file(body: Body<'a>, grammar: &Grammar, is_whole: bool, visitor: &'v mut V) {
        Self { visitor, within: Vec::new(), is_whole }.body(body, grammar);
    }

    fn body(&mut self, body: Body<'a>, grammar: &Grammar) {
        // A misspelt name is one mistake, so the name that was meant does not count as missing.
        let mut meant = Vec::new();
        for attribute in body.attributes() {
            meant.extend(self.argument(attribute, grammar));
        }
        let mut single = Vec::new();
        for block in body.blocks() {
            let Some(listed) = grammar.block(block.kind()) else {
                meant.extend(self.unlisted_block(block, grammar));
                continue;
            };
            if single.contains(&listed.name) {
                let message = format!("{} takes only one `{}` block", self.place(), listed.name);
                self.visitor.refuse(kind_of(block), message, None);
            } else if !listed.may_repeat {
                single.push(listed.name);
            }
            self.listed_block(block, listed);
        }
        // What stands in a `_` block is not followed.
        if self.is_whole && !single.contains(&"_") {
            self.missing(body, grammar, &meant);
        }
    }

    /// Gives the name that a wrong one may stand for.
    fn argument(&mut self, attribute: Attribute<'a>, grammar: &Grammar) -> Option<&'static str> {
        let (name, at) = (attribute.name(), attribute.file().at(attribute.name_span()));
        let form = match (grammar.argument(name), grammar.rest) {
            (Some(listed), _) => listed.form,
            // In JSON that is a label's own grammar, which the parser does not know.
            (None, _) if at.file.is_json() && grammar.block(name).is_some() => return None,
            (None, _) if let Some(block) = grammar.blocks.iter().find(|it| it.name == name) => {
                let message = format!("`{name}` is a block, not an argument");
                self.visitor.refuse(at, message, Some("write it without `=`".to_owned()));
                return Some(block.name);
            }
            (None, Rest::Arguments(form)) => form,
            (None, Rest::Refused | Rest::MayBeNewer) => {
                return self.unknown("argument", name, at, grammar);
            }
            (None, Rest::Provider | Rest::Open) => {
                attribute.as_blocks().for_each(|it| self.enter(it, grammar.of_other_blocks()));
                return None;
            }
        };
        if form == Form::Reserved {
            self.visitor.refuse(at, format!("{} takes no `{name}`", self.place()), None);
        } else {
            self.visitor.argument(attribute, form, &self.within);
        }
        None
    }

    fn unlisted_block(&mut self, block: Block<'a>, grammar: &Grammar) -> Option<&'static str> {
        let (name, at) = (block.kind(), kind_of(block));
        let argument = grammar.argument(name);
        match (argument.map(|it| it.form), grammar.rest) {
            (Some(Form::Reserved), _) => {
                self.visitor.refuse(at, format!("{} takes no `{name}`", self.place()), None);
            }
            // Some of a backend's settings are blocks in one release and arguments in another.
            (Some(_), Rest::MayBeNewer) => {}
            (Some(_), _) | (None, Rest::Arguments(_)) => {
                let message = format!("`{name}` must be an argument, not a block");
                self.visitor.refuse(at, message, Some(format!("write `{name} = …`")));
            }
            (None, Rest::Refused | Rest::MayBeNewer) => {
                return self.unknown("block", name, at, grammar);
            }
            (None, Rest::Provider | Rest::Open) => self.enter(block, grammar.of_other_blocks()),
        }
        argument.map(|argument| argument.name)
    }

    fn unknown(
        &mut self,
        what: &str,
        name: &str,
        at: Location<'a>,
        grammar: &Grammar,
    ) -> Option<&'static str> {
        let meant = self.visitor.context().nearest(name, || grammar.names());
        if matches!(grammar.rest, Rest::Refused) || meant.is_some_and(|it| is_slip(name, it)) {
            let message = format!("{} has no {what} `{name}`", self.place());
            self.visitor.refuse(at, message, meant.map(did_you_mean));
        }
        meant
    }

    fn listed_block(&mut self, block: Block<'a>, listed: &grammar::Block) {
        if let Some(labels) = listed.labels
            && labels != block.labels().len()
        {
            let wanted = ["no label", "one label", "two labels"][labels.min(2)];
            let message = format!("a `{}` block takes {wanted}", listed.name);
            return self.visitor.refuse(block.header(), message, None);
        }
        self.within.push(block);
        if self.visitor.block(&self.within, listed) {
            self.body(block.body(), listed.body_for(block.label(0)));
        }
        self.within.pop();
    }

    fn enter(&mut self, block: Block<'a>, grammar: &Grammar) {
        self.within.push(block);
        self.body(block.body(), grammar);
        self.within.pop();
    }

    fn missing(&mut self, body: Body<'a>, grammar: &Grammar, meant: &[&str]) {
        let Some(header) = self.within.last().map(|block| block.header()) else {
            return;
        };
        for argument in grammar.arguments.iter().filter(|argument| argument.is_required) {
            if body.attribute(argument.name).is_none() && !meant.contains(&argument.name) {
                let message = format!("{} needs the argument `{}`", self.place(), argument.name);
                self.visitor.lack(header, argument.name, message);
            }
        }
        for block in grammar.blocks.iter().filter(|block| block.is_required) {
            if body.blocks_named(block.name).next().is_none() && !meant.contains(&block.name) {
                let message = format!("{} needs the block `{}`", self.place(), block.name);
                self.visitor.lack(header, block.name, message);
            }
        }
    }

    fn place(&self) -> String {
        match self.within.last() {
            Some(block) => format!("the `{}` block", block.kind()),
            None => "the top level of a file".to_owned(),
        }
    }
}

pub(crate) fn kind_of(block: Block<'_>) -> Location<'_> {
    block.file().at(block.kind_span())
}

/// Whether `name` is so near to `known` that no later release would have both.
pub(crate) fn is_slip(name: &str, known: &str) -> bool {
    strsim::osa_distance(&name.to_lowercase(), known) <= 1 + usize::from(known.len() >= 12)
}
