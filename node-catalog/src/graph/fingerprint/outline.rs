//! What a root depends on, reduced to labelled nodes and edges.
//!
//! A label hashes bytes that can be read back in only one way and are the same on every machine:
//! names instead of indices, little-endian numbers, and a length before every list.

use alloc::{boxed::Box, vec, vec::Vec};
use core::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use crate::attribute::Fields;
use crate::table::Count;
use crate::{AnyGraph, Data, Error, NodeId, NodeMap, Type};

/// Nodes are numbered from zero here, in an order that means nothing.
pub struct Outline {
    pub root: Edge,
    labels: Vec<u128>,
    /// Where each node's edges start, then where the last node's end.
    starts: Vec<usize>,
    /// The operands, then the declared types in the order of the label.
    edges: Vec<Edge>,
    /// The positions of each node's commutative operands, which are equal if it has none.
    pairs: Vec<[u32; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    pub node: u32,
    pub result: u32,
}

impl Outline {
    pub fn new(graph: &AnyGraph, root: NodeId) -> Result<Outline, Error> {
        let nodes = graph.order(&[root], None)?.nodes;
        let mut numbers = NodeMap::new();
        (0..).zip(&nodes).for_each(|(number, &node)| numbers[node] = number);
        let edge = |id: NodeId| {
            let first = graph.store.first(id);
            Edge { node: numbers[first], result: id.0 - first.0 }
        };

        let (labels, edges, pairs) = Default::default();
        let mut outline = Outline { root: edge(root), labels, starts: vec![0], edges, pairs };
        let mut label = Label::default();
        // By an id that is still live, since a replaced one means its replacement.
        for node in nodes.into_iter().filter_map(|first| graph.store.handle(first)) {
            label.describe(graph, node);
            outline.labels.push(label.digest());
            outline
                .edges
                .extend(graph.operands(node).iter().chain(&label.types).map(|&id| edge(id)));
            outline.starts.push(outline.edges.len());
            outline.pairs.push(commutative_positions(graph, node));
        }
        Ok(outline)
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn label(&self, node: u32) -> u128 {
        self.labels[node as usize]
    }

    pub fn edges(&self, node: u32) -> &[Edge] {
        &self.edges[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    pub fn commutative(&self, node: u32) -> Option<(usize, usize)> {
        let [a, b] = self.pairs[node as usize];
        (a != b).then_some((a as usize, b as usize))
    }
}

fn commutative_positions(graph: &AnyGraph, id: NodeId) -> [u32; 2] {
    let node = graph.expect_node(id);
    let start = |operand: u8| (0..operand.into()).map(|at| node.many(at).len() as u32).sum();
    node.signature().commutative.map_or([0; 2], |(a, b)| [start(a), start(b)])
}

/// All of a node but its edges.
#[derive(Default)]
struct Label {
    /// The hash of what came before `bytes`, in a long label.
    earlier: Option<Box<Xxh3Default>>,
    bytes: Vec<u8>,
    /// The nodes of the declared types that it mentions.
    types: Vec<NodeId>,
}

impl Label {
    fn describe(&mut self, graph: &AnyGraph, id: NodeId) {
        self.earlier = None;
        self.bytes.clear();
        self.types.clear();
        let node = graph.expect_node(id);
        self.text(graph.table().opcode_at(node.opcode.into()).name());
        self.write_usize(graph.operands(id).len());
        let rows = node.signature().operands;
        self.write_usize(rows.iter().filter(|row| row.count != Count::One).count());
        node.counts().for_each(|count| self.write_u32(count));
        let results = graph.store.result_types(id);
        self.write_usize(results.len());
        results.iter().for_each(|&ty| self.ty(ty));
        self.fields(&graph.stored_attributes(id));
    }

    fn digest(&self) -> u128 {
        let Some(mut hash) = self.earlier.clone() else { return xxh3_128(&self.bytes) };
        hash.update(&self.bytes);
        hash.digest128()
    }

    fn text(&mut self, text: &str) {
        self.write_usize(text.len());
        self.write(text.as_bytes());
    }

    fn ty(&mut self, ty: Type) {
        self.types.extend(ty.node());
        match (ty.lane(), ty) {
            (Some(lane), _) => {
                self.text(lane.name());
                self.write(&[ty.is_vector().into(), ty.is_scalable().into()]);
                self.write_u32(ty.lanes());
            }
            (_, Type::VOID) => self.text("void"),
            (_, Type::MEMORY) => self.text("memory"),
            (_, Type::CONTROL) => self.text("control"),
            (_, Type::TYPE) => self.text("type"),
            _ => self.text("declared"),
        }
    }

    fn fields(&mut self, fields: &Fields) {
        self.write_usize(fields.len());
        for (name, data) in fields {
            self.text(name);
            self.data(data);
        }
    }

    fn tag(&mut self, tag: u8) -> &mut Label {
        self.bytes.push(tag);
        self
    }

    fn data(&mut self, data: &Data) {
        match data {
            Data::Bool(value) => self.tag(b'b').write_u8((*value).into()),
            Data::Int(value) => self.tag(b'i').write_i128(*value),
            Data::BigInt(value) => self.tag(b'u').write_u128(*value),
            Data::F32(bits) => self.tag(b'f').write_u32(*bits),
            Data::F64(bits) => self.tag(b'd').write_u64(*bits),
            Data::Text(text) => self.tag(b'"').text(text),
            Data::Type(ty) => self.tag(b't').ty(*ty),
            Data::Value(value) => {
                self.tag(b'c').ty(value.ty());
                self.write(value.as_bytes());
            }
            Data::Option(None) => self.write_u8(b'n'),
            Data::Option(Some(inner)) => self.tag(b's').data(inner),
            Data::List(items) => {
                self.tag(b'[').write_usize(items.len());
                for item in items.iter() {
                    self.data(&item);
                    if self.bytes.len() > 1 << 14 {
                        self.earlier.get_or_insert_default().update(&self.bytes);
                        self.bytes.clear();
                    }
                }
            }
            Data::Struct(fields) => self.tag(b'{').fields(fields),
            Data::Variant(name, fields) => {
                self.tag(b'v').text(name);
                self.fields(fields);
            }
            Data::Opaque(opaque) => {
                let start = self.tag(b'o').bytes.len();
                opaque.hash(self);
                let digest = xxh3_128(&self.bytes[start..]);
                self.bytes.truncate(start);
                self.write_u128(digest);
            }
        }
    }
}

macro_rules! little_endian {
    ($($method:ident($ty:ty as $wide:ty))*) => {$(
        fn $method(&mut self, value: $ty) {
            self.write(&(value as $wide).to_le_bytes());
        }
    )*};
}

/// The signed methods, apart from `write_isize`, call the unsigned ones.
impl Hasher for Label {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.digest() as u64
    }

    little_endian! {
        write_u16(u16 as u16) write_u32(u32 as u32) write_u64(u64 as u64) write_u128(u128 as u128)
        write_usize(usize as u64) write_isize(isize as i64)
    }
}
