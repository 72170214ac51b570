//! What waits for what in a module, as far as Terraform's own order is certain.

use std::path::Path;
use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::{FxHashMap, FxHashSet};
use terraform::eval::Evaluator;
use terraform::{Block, Kind, ProviderRef};

use super::arguments::{self, Argument, Role, is_plain_variable};
use super::mentions::{Mention, Target, attribute_name};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node<'a> {
    Local(&'a str),
    /// By its first and last label.
    Block(Kind, &'a str, &'a str),
    Provider(ProviderRef<'a>),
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

pub struct Graph<'a> {
    evaluator: Evaluator<'a>,
    edges: DiGraph<Node<'a>, Edge>,
    indexes: FxHashMap<Node<'a>, NodeIndex>,
    traced_outputs: FxHashSet<NodeIndex>,
}

/// The called modules that were looked into, by folder.
#[derive(Default)]
struct Callees<'a> {
    graphs: FxHashMap<&'a Path, Graph<'a>>,
    variables: FxHashMap<(&'a Path, &'a str), Rc<[&'a str]>>,
}

impl<'a> Graph<'a> {
    pub fn new(evaluator: Evaluator<'a>, arguments: &[Argument<'a>]) -> Self {
        let (module, is_root) = (evaluator.module(), evaluator.is_root());
        let mut graph = Self {
            evaluator,
            edges: DiGraph::new(),
            indexes: FxHashMap::default(),
            traced_outputs: FxHashSet::default(),
        };
        for argument in arguments.iter().filter(|it| !it.mentions().is_empty()) {
            let Some(from) = source(argument) else {
                continue;
            };
            // A caller's cycle may lead through these, but the module's own cannot.
            if is_root && matches!(from, Node::Block(Kind::Output, ..)) {
                continue;
            }
            let is_dead_end = |mention: &&Mention| {
                is_root && matches!(mention.target, Target::Block(_, it) if is_plain_variable(it))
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
                    if let Some(provider) = block.provider() {
                        graph.add(block_node(kind, block), Node::Provider(provider));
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
        let mut callees = Callees::default();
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
    fn trace_output(&mut self, index: NodeIndex, callees: &mut Callees<'a>) {
        if let node @ Node::Call(call, Part::Output(output)) = self.edges[index]
            && self.traced_outputs.insert(index)
            && let Some(callee) = self.evaluator.local_callee(call)
        {
            for variable in callees.variables_behind(callee, output).iter() {
                self.add(node, Node::Call(call, Part::Input(variable)));
            }
        }
    }

    fn variables_behind(&mut self, output: &'a str, callees: &mut Callees<'a>) -> Rc<[&'a str]> {
        let mut pending = vec![self.index(Node::Block(Kind::Output, output, output))];
        let (mut seen, mut variables) = (FxHashSet::default(), Vec::new());
        while let Some(index) = pending.pop() {
            if let Node::Block(Kind::Variable, _, name) = self.edges[index] {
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

impl<'a> Callees<'a> {
    fn variables_behind(&mut self, callee: Evaluator<'a>, output: &'a str) -> Rc<[&'a str]> {
        let folder = callee.module().folder();
        if let Some(known) = self.variables.get(&(folder, output)) {
            return Rc::clone(known);
        }
        let mut graph = self.graphs.remove(folder).unwrap_or_else(|| {
            let arguments = arguments::all(&callee);
            Graph::new(callee, &arguments)
        });
        let variables = graph.variables_behind(output, self);
        self.graphs.insert(folder, graph);
        self.variables.insert((folder, output), Rc::clone(&variables));
        variables
    }
}

fn block_node<'a>(kind: Kind, block: &Block<'a>) -> Node<'a> {
    Node::Block(kind, block.type_name(), block.name())
}

/// What waits for the references in `argument`.
fn source<'a>(argument: &Argument<'a>) -> Option<Node<'a>> {
    let name = argument.attribute.name();
    let Some(top) = argument.site.top() else {
        return Some(Node::Local(name));
    };
    // An action may run after the resource that triggers it.
    if (argument.site.blocks()).any(|block| block.kind() == "action_trigger") {
        return None;
    }
    match (Kind::from_keyword(top.kind())?, name) {
        (Kind::Module, "count" | "for_each" | "depends_on") => {
            Some(Node::Call(top.name(), Part::Start))
        }
        (Kind::Module, _) => Some(Node::Call(top.name(), Part::Input(name))),
        (Kind::Provider, _) => Some(Node::Provider(top.defined_provider())),
        (Kind::Action | Kind::Check | Kind::Import | Kind::Moved | Kind::Removed, _) => None,
        (kind, _) => Some(block_node(kind, top)),
    }
}

fn target<'a>(mention: &Mention<'a>) -> Option<Node<'a>> {
    match mention.target {
        Target::Local(local) => Some(Node::Local(local.name())),
        Target::Block(Kind::Module, call) => {
            // After a computed key or a splat, Terraform waits for the whole call.
            let mut steps = mention.reference.prefixes().skip(2).take(2);
            let output = steps.find_map(attribute_name);
            Some(Node::Call(call.name(), output.map_or(Part::End, Part::Output)))
        }
        Target::Block(kind, block) => Some(block_node(kind, block)),
        _ => None,
    }
}

fn may_name_itself(argument: &Argument) -> bool {
    let comes_after = |block: &Block| {
        matches!(block.kind(), "validation" | "provisioner" | "connection" | "lifecycle")
    };
    argument.role == Role::Dependencies || argument.site.blocks().any(comes_after)
}
