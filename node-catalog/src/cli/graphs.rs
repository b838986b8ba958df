//! The commands that read a graph.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::marker::PhantomData;

use super::Failure;
use super::arguments::{GraphCommand, Optimise};
use super::files::{Source, report};
use crate::export::picture::draw;
use crate::reach::Reach;
use crate::table::Table;
use crate::text::{Names, Parsed, parse_value};
use crate::{AnyGraph, Catalog, Error, Graph, NodeId, NodeMap, RuleSet, Value};

/// A catalog and its rules, without their types.
pub(super) trait Tools {
    fn table(&self) -> &'static Table;
    fn accepts(&self, text: &str) -> bool;
    fn execute(&self, command: &GraphCommand, source: &Source) -> Result<String, Failure>;
}

pub(super) struct ToolsFor<O, B> {
    rules: RuleSet<B>,
    catalog: PhantomData<O>,
}

impl<O: Catalog + From<B>, B: Catalog> Tools for ToolsFor<O, B> {
    fn table(&self) -> &'static Table {
        O::TABLE
    }

    fn accepts(&self, text: &str) -> bool {
        Graph::<O>::from_text(text).is_ok()
    }

    fn execute(&self, command: &GraphCommand, source: &Source) -> Result<String, Failure> {
        let Parsed { mut graph, roots, names } = Graph::<O>::from_text(&source.text)
            .map_err(|error| Failure::in_text(error, &source.name))?;
        let roots = if roots.is_empty() { unused_results(&graph) } else { roots };
        let output = match command {
            GraphCommand::Check(_) => graph.verify().map(|()| {
                format!("ok: {}, {}\n", count(graph.len(), "node"), count(roots.len(), "root"))
            }),
            GraphCommand::Opt(options) => self.optimise(&mut graph, &roots, &names, options),
            GraphCommand::Eval { .. } if roots.is_empty() => {
                return Err(Failure::new(format!("{} has nothing to evaluate", source.name)));
            }
            GraphCommand::Eval { values, .. } => {
                let inputs = parse_inputs(&graph, values)?;
                graph.prepare(&roots).and_then(|mut evaluator| {
                    Ok(evaluator.run(&inputs)?.iter().map(|value| format!("{value}\n")).collect())
                })
            }
            GraphCommand::Dot(_) => Ok(draw(&graph, &roots, &|id| {
                names.spelling(id, &source.text).unwrap_or("_").into()
            })),
        };
        output.map_err(|error| match names.locate(&error, &source.text) {
            Some(located) => Failure::in_text(located, &source.name),
            None => Failure::new(format!("{}: {error}", source.name)),
        })
    }
}

impl<O: Catalog + From<B>, B: Catalog> ToolsFor<O, B> {
    pub fn new(rules: &RuleSet<B>) -> Self {
        ToolsFor { rules: *rules, catalog: PhantomData }
    }

    fn optimise(
        &self,
        graph: &mut Graph<O>,
        roots: &[NodeId],
        names: &Names,
        options: &Optimise,
    ) -> Result<String, Error> {
        let rules = match options {
            Optimise { no_rules: true, .. } => RuleSet::NONE,
            Optimise { inexact: true, .. } => self.rules.inexact(),
            _ => self.rules,
        };
        let before = graph.len();
        let effects = graph.nodes().filter(|&id| graph.is_pinned(id));
        let kept: Vec<_> = roots.iter().copied().chain(effects).collect();
        let rewritten = graph.rewrite_all(&kept, &rules)?;
        graph.remove_dead(roots)?;
        if options.stats {
            report(&format!("{} before, {} after", count(before, "node"), graph.len()));
            let folded = Some(("(folded)", rewritten.folded)).filter(|&(_, times)| times > 0);
            for (rule, times) in folded.into_iter().chain(rewritten.fired) {
                report(&format!("{times:>7} {rule}"));
            }
            if !rewritten.is_complete {
                report("the steps ran out, so another run may do more");
            }
        }
        graph.to_named_text(roots, names)
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The roots of a text that names none, so that `opt` drops nothing: the results that nothing uses,
/// and a node of each loop that those do not reach.
fn unused_results(graph: &AnyGraph) -> Vec<NodeId> {
    let (mut used, mut stack) = (NodeMap::<bool>::new(), Vec::new());
    graph.store.firsts().for_each(|first| graph.dependencies(first, &mut stack));
    stack.drain(..).for_each(|id| used[id] = true);
    let sinks = graph.store.firsts().filter(|&first| graph.store.ids(first).all(|id| !used[id]));
    let results =
        sinks.flat_map(|first| graph.store.ids(first)).filter(|&id| graph.store.is_live(id));
    let mut roots: Vec<_> = results.collect();
    let loops: Vec<_> = graph.nodes().filter(|&id| graph.is_cyclic(id)).collect();
    let mut reach = Reach::default();
    for &root in &roots {
        reach.add(graph, root);
    }
    roots.extend(loops.into_iter().filter(|&id| reach.add(graph, id)));
    roots
}

fn parse_inputs(graph: &AnyGraph, texts: &[String]) -> Result<Vec<Value>, Failure> {
    let types: BTreeMap<_, _> =
        graph.nodes().filter_map(|id| Some((graph.input_index(id)?, graph.ty(id)))).collect();
    let parse = |(index, text): (usize, &String)| match types.get(&index) {
        Some(&ty) if ty.bytes().is_some() => parse_value(text, Some(ty))
            .map_err(|error| Failure::in_text(error, format_args!("<input {index}>"))),
        // `opt` may have removed it, and the later ones must keep their places.
        _ => {
            report(&format!("warning: input {index} is not used"));
            Ok(Value::from(0))
        }
    };
    texts.iter().enumerate().map(parse).collect()
}
