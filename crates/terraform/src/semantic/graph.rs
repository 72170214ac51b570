//! What waits for what in a module, as far as Terraform's own order is certain.

use std::path::Path;
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{Address, Declaration};
use super::arguments::{Argument, Model, Role, is_plain_variable};
use super::mentions::{Mention, Target};
use super::reference::attribute_name;
use crate::module::{Block, Kind, Module};

/// A module as a path of calls reaches it.
pub trait ModuleInstance<'a>: Sized {
    fn module(&self) -> &'a Module;

    /// The local module that its call `name` leads to, if that is followed.
    fn any_called(&self, name: &str) -> Option<Self>;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node<'a> {
    /// Anything but a module call.
    Declaration(Address<'a>),
    /// A part of the module call of this name.
    Call(&'a str, Part<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part<'a> {
    /// `count`, `for_each` and `depends_on`, which all else in the call waits for.
    Start,
    Input(&'a str),
    Output(&'a str),
    /// The call as a whole, which waits for all else in it.
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Certain,
    /// From an output to its whole call, until the called module is looked into.
    Assumed,
}

pub struct Graph<'a, Instance> {
    instance: Instance,
    edges: DiGraph<Node<'a>, Edge>,
    indexes: FxHashMap<Node<'a>, NodeIndex>,
    traced_outputs: FxHashSet<NodeIndex>,
}

/// The called modules that were looked into, by folder.
struct Callees<'a, Instance> {
    graphs: FxHashMap<&'a Path, Graph<'a, Instance>>,
    variables: FxHashMap<(&'a Path, &'a str), Rc<[&'a str]>>,
}

impl<'a, Instance: ModuleInstance<'a>> Graph<'a, Instance> {
    /// The graph of a root module, whose model is `model`.
    pub fn of(root: Instance, model: &Model<'a>) -> Self {
        Self::new(root, model, true)
    }

    fn new(instance: Instance, Model { module, arguments, .. }: &Model<'a>, is_root: bool) -> Self {
        let mut graph = Self {
            instance,
            edges: DiGraph::new(),
            indexes: FxHashMap::default(),
            traced_outputs: FxHashSet::default(),
        };
        for argument in arguments.iter().filter(|it| !it.mentions().is_empty()) {
            let Some(from) = source(argument) else {
                continue;
            };
            // A caller's cycle may lead through these, but the module's own cannot.
            if is_root && matches!(from, Node::Declaration(Address::Output(_))) {
                continue;
            }
            let is_dead_end = |mention: &&Mention| {
                is_root
                    && matches!(mention.target, Target::Declared(_, Declaration::Block(it)) if is_plain_variable(it))
            };
            let mentions = argument.mentions().iter().filter(|it| !is_dead_end(it));
            for to in mentions.filter_map(target) {
                if from != to || !may_name_itself(argument) {
                    graph.add(from, to);
                }
            }
        }
        if !module.blocks(Kind::Provider).is_empty() {
            for kind in [Kind::Resource, Kind::Data, Kind::Ephemeral] {
                for block in module.blocks(kind) {
                    if let Some((user, provider)) = Address::of(block).zip(block.provider()) {
                        graph.add(Node::Declaration(user), Node::Declaration(provider.into()));
                    }
                }
            }
        }
        graph
    }

    /// The members of each cycle; cycles that share a member count as one.
    pub fn cycles(mut self) -> Vec<Vec<Node<'a>>> {
        // A called module is read only if one of its outputs could close a cycle.
        let suspects = self.cycles_over(|_| true);
        if suspects.is_empty() {
            return Vec::new();
        }
        let mut callees = Callees { graphs: FxHashMap::default(), variables: FxHashMap::default() };
        for index in suspects.into_iter().flatten() {
            self.trace_output(index, &mut callees);
        }
        let cycles = self.cycles_over(|edge| edge == Edge::Certain).into_iter();
        cycles.map(|cycle| cycle.into_iter().map(|index| self.edges[index]).collect()).collect()
    }

    fn cycles_over(&self, keep: impl Fn(Edge) -> bool) -> Vec<Vec<NodeIndex>> {
        let kept = EdgeFiltered::from_fn(&self.edges, |edge| keep(*edge.weight()));
        let mut groups = kosaraju_scc(&kept);
        groups.retain(|group| group.len() > 1 || self.edges.contains_edge(group[0], group[0]));
        groups
    }

    fn add(&mut self, from: Node<'a>, to: Node<'a>) {
        let (from, to) = (self.index(from), self.index(to));
        self.edges.add_edge(from, to, Edge::Certain);
    }

    fn index(&mut self, node: Node<'a>) -> NodeIndex {
        if let Some(&index) = self.indexes.get(&node) {
            return index;
        }
        let index = self.edges.add_node(node);
        self.indexes.insert(node, index);
        if let Node::Call(call, part) = node {
            let [start, end] = [Part::Start, Part::End].map(|part| Node::Call(call, part));
            if part != Part::Start {
                self.add(node, start);
            }
            match part {
                Part::Input(_) => self.add(end, node),
                Part::Output(_) => {
                    let end = self.index(end);
                    self.edges.add_edge(index, end, Edge::Assumed);
                }
                Part::Start | Part::End => {}
            }
        }
        index
    }

    /// If this is an output of a local module, links it to the inputs that it really waits for.
    fn trace_output(&mut self, index: NodeIndex, callees: &mut Callees<'a, Instance>) {
        if let node @ Node::Call(call, Part::Output(output)) = self.edges[index]
            && self.traced_outputs.insert(index)
            && let Some(callee) = self.instance.any_called(call)
        {
            for variable in callees.variables_behind(callee, output).iter() {
                self.add(node, Node::Call(call, Part::Input(variable)));
            }
        }
    }

    fn variables_behind(
        &mut self,
        output: &'a str,
        callees: &mut Callees<'a, Instance>,
    ) -> Rc<[&'a str]> {
        let mut pending = vec![self.index(Node::Declaration(Address::Output(output)))];
        let (mut seen, mut variables) = (FxHashSet::default(), Vec::new());
        while let Some(index) = pending.pop() {
            if let Node::Declaration(Address::Variable(name)) = self.edges[index] {
                variables.push(name);
            }
            self.trace_output(index, callees);
            let edges = self.edges.edges(index);
            let certain = edges.filter(|edge| *edge.weight() == Edge::Certain);
            pending.extend((certain.map(|edge| edge.target())).filter(|next| seen.insert(*next)));
        }
        variables.into()
    }
}

impl<'a, Instance: ModuleInstance<'a>> Callees<'a, Instance> {
    fn variables_behind(&mut self, callee: Instance, output: &'a str) -> Rc<[&'a str]> {
        let folder = callee.module().folder();
        if let Some(known) = self.variables.get(&(folder, output)) {
            return Rc::clone(known);
        }
        let mut graph = self.graphs.remove(folder).unwrap_or_else(|| {
            let model = Model::of(callee.module());
            Graph::new(callee, &model, false)
        });
        let variables = graph.variables_behind(output, self);
        self.graphs.insert(folder, graph);
        self.variables.insert((folder, output), Rc::clone(&variables));
        variables
    }
}

/// What waits for the references in `argument`.
fn source<'a>(argument: &Argument<'a>) -> Option<Node<'a>> {
    let name = argument.attribute.name();
    let Some(top) = argument.site.top() else {
        return Some(Node::Declaration(Address::Local(name)));
    };
    // An action may run after the resource that triggers it.
    if (argument.site.blocks()).any(|block| block.kind() == "action_trigger") {
        return None;
    }
    match (Address::of(top)?, name) {
        (Address::Call(call), "count" | "for_each" | "depends_on") => {
            Some(Node::Call(call, Part::Start))
        }
        (Address::Call(call), _) => Some(Node::Call(call, Part::Input(name))),
        (Address::Resource(Kind::Action, ..) | Address::Check(_), _) => None,
        (address, _) => Some(Node::Declaration(address)),
    }
}

fn target<'a>(mention: &Mention<'a>) -> Option<Node<'a>> {
    match mention.target {
        Target::Declared(Address::Call(call), _) => {
            // After a computed key or a splat, Terraform waits for the whole call.
            let mut steps = mention.reference.prefixes().skip(2).take(2);
            let output = steps.find_map(attribute_name);
            Some(Node::Call(call, output.map_or(Part::End, Part::Output)))
        }
        Target::Declared(address, _) => Some(Node::Declaration(address)),
        _ => None,
    }
}

fn may_name_itself(argument: &Argument) -> bool {
    let comes_after = |block: &Block| {
        matches!(block.kind(), "validation" | "provisioner" | "connection" | "lifecycle")
    };
    argument.role == Role::Dependencies || argument.site.blocks().any(comes_after)
}
