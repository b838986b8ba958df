//! A graph and its roots in the form that `serde` writes and reads.

use alloc::{format, string::String, vec, vec::Vec};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::columns::{Columns, Reader, Writer, load};
use super::listing::{Entry, Listing};
use super::readable::{AttributeMap, TypeName};
use super::{FORMAT_VERSION, check_version};
use crate::table::OpcodeInfo;
use crate::{AnyGraph, Catalog, Error, ErrorKind, Graph, NodeId};

/// A graph and its roots, apart from any table, to pass to `serde`.
///
/// A [`Graph`] is `Serialize` and `Deserialize` too. Go through this type to keep roots, or to get
/// errors that name their cause from a format that drops messages, as postcard does.
///
/// ```
/// use node_catalog::{Type, storage::Stored, vector};
///
/// let mut g = vector::Graph::new();
/// let x = g.ins().param(0, Type::F32X4)?;
/// let root = g.ins().sqrt_vf(x)?;
/// let stored = Stored::new(&g, &[root])?;
///
/// let (loaded, roots) = stored.load::<vector::Opcode>()?;
/// assert_eq!(loaded.opcode(roots[0]), vector::Opcode::SqrtVF);
/// # Ok::<(), node_catalog::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored(Binary);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Binary {
    version: u32,
    columns: Columns,
    checksum: u32,
}

impl Stored {
    /// Takes every node of `graph`.
    ///
    /// # Errors
    /// If a root was removed, or the graph has an opaque attribute, a placeholder in use or an illegal
    /// cycle.
    pub fn new(graph: &AnyGraph, roots: &[NodeId]) -> Result<Stored, Error> {
        let listing = Listing::new(graph, roots)?;
        let (mut writer, mut entry) = (Writer::default(), Entry::default());
        let mut names = vec![None; graph.table().opcodes().len()];
        let mut name = |writer: &mut Writer, opcode: OpcodeInfo| {
            *names[opcode.index()].get_or_insert_with(|| writer.name(opcode.name()))
        };
        writer.columns.words.reserve(4 * graph.len());
        writer.numbers(&listing.roots);
        for &first in &listing.order {
            if let Some((opcode, operands)) = listing.plain(first, &mut [0; 3]) {
                let name = name(&mut writer, opcode);
                writer.start_node(name, false, operands, 1);
            } else {
                let name = name(&mut writer, listing.read(first, &mut entry)?);
                writer.node(name, &entry);
            }
        }
        Ok(Stored::seal(writer.columns))
    }

    /// Builds and checks the graph, and gives it with its roots.
    ///
    /// # Errors
    /// If the data is damaged or of another version, or a node does not fit the table.
    pub fn load<O: Catalog>(&self) -> Result<(Graph<O>, Vec<NodeId>), Error> {
        let mut graph = Graph::new();
        let roots = self.columns().and_then(|columns| load(&mut graph, columns));
        Ok((graph, roots.map_err(ErrorKind::Stored)?))
    }

    fn seal(columns: Columns) -> Stored {
        Stored(Binary { version: FORMAT_VERSION, checksum: columns.checksum(), columns })
    }

    fn columns(&self) -> Result<&Columns, String> {
        let Binary { version, columns, checksum } = &self.0;
        check_version(*version)?;
        if columns.checksum() != *checksum {
            return Err("the data is damaged: its checksum is wrong".into());
        }
        Ok(columns)
    }
}

/// The form for formats that people read.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Readable {
    #[serde(deserialize_with = "supported_version")]
    version: u32,
    #[serde(default)]
    roots: Vec<u32>,
    nodes: Vec<ReadableNode>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ReadableNode {
    results: Vec<Option<u32>>,
    op: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    operands: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    counts: Vec<u32>,
    #[serde(default, skip_serializing_if = "AttributeMap::is_empty")]
    attributes: AttributeMap,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    types: Vec<TypeName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ahead: Vec<(u32, TypeName)>,
}

/// Fails before the nodes are read, since another version may spell those differently.
fn supported_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let version = u32::deserialize(deserializer)?;
    check_version(version).map(|()| version).map_err(de::Error::custom)
}

impl Readable {
    fn new(columns: &Columns) -> Result<Readable, String> {
        let mut reader = Reader::new(columns);
        let (roots, mut nodes) = (reader.numbers()?, Vec::new());
        while !reader.is_done() {
            let mut entry = Entry::default();
            let head = reader.head()?;
            reader.node(head, &mut entry)?;
            let Entry { results, operands, counts, attributes, types, ahead, .. } = entry;
            nodes.push(ReadableNode {
                results,
                op: reader.name(head.name())?.into(),
                operands,
                counts,
                attributes: AttributeMap(attributes),
                types: types.into_iter().map(TypeName).collect(),
                ahead: ahead.into_iter().map(|(number, ty)| (number, TypeName(ty))).collect(),
            });
        }
        Ok(Readable { version: FORMAT_VERSION, roots, nodes })
    }

    fn into_columns(self) -> Result<Columns, String> {
        let mut writer = Writer::default();
        writer.numbers(&self.roots);
        for ReadableNode { results, op, operands, counts, attributes, types, ahead } in self.nodes {
            let (next, numbers) = (writer.next, results.iter().flatten());
            if numbers.clone().count() == 0 || numbers.zip(next..).any(|(&a, b)| a != b) {
                return Err(format!("results count up from 0, so {op:.40} must start at {next}"));
            }
            let types = types.into_iter().map(|TypeName(ty)| ty).collect();
            let ahead = ahead.into_iter().map(|(number, TypeName(ty))| (number, ty)).collect();
            let (attributes, operand_types) = (attributes.0, Vec::new());
            let entry =
                Entry { results, operands, counts, attributes, types, ahead, operand_types };
            let name = writer.name(&op);
            writer.node(name, &entry);
        }
        Ok(writer.columns)
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        self.columns().and_then(Readable::new).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Binary::deserialize(deserializer).map(Stored);
        }
        let columns = Readable::deserialize(deserializer)?.into_columns();
        columns.map(Stored::seal).map_err(de::Error::custom)
    }
}

/// As a [`Stored`] with no roots.
impl<O: Catalog> Serialize for Graph<O> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::new(self, &[]).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

/// From a [`Stored`], without its roots.
impl<'de, O: Catalog> Deserialize<'de> for Graph<O> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let loaded = Stored::deserialize(deserializer)?.load();
        loaded.map(|(graph, _)| graph).map_err(de::Error::custom)
    }
}
