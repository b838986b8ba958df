//! Questions about types. They go by name, so they also serve catalogs that extend this one.

use alloc::{collections::BTreeSet, format, vec, vec::Vec};

use super::{Class, Opcode, StorageClass};
use crate::{AnyGraph, Error, ErrorKind, NodeId, Parts, Type};

/// glslang's questions about types, on a graph of this catalog or of one that extends it.
///
/// A question that does not apply to a type gives `None`, where glslang asserts.
pub trait ShaderTypes {
    /// The row that declares `ty`.
    fn type_kind(&self, ty: Type) -> Option<Opcode>;

    /// What a pointer points to. For a value, pass `g.ty(value)`.
    fn pointee(&self, ty: Type) -> Option<Type>;

    /// What is left under all vectors, matrices, arrays and pointers. It stops at a struct or a
    /// cooperative matrix, and gives `None` for a pointer that is unresolved or leads only to itself.
    fn most_basic_type(&self, ty: Type) -> Option<Type>;

    /// How many constituents a constant of this type has: 1 for a scalar, pointer or cooperative
    /// matrix. An array whose length is a specialisation constant has the default.
    fn constituent_count(&self, ty: Type) -> Option<u64>;

    /// The type of a struct's `member`. For a pointer or any other composite it is the pointee,
    /// element or column, whatever `member` is.
    fn contained_type(&self, ty: Type, member: usize) -> Option<Type>;

    /// Whether `ty` or any of its parts is of `kind`, and has `width` if one is given. It does not
    /// look behind pointers or into cooperative matrices.
    fn contains_type(&self, ty: Type, kind: Opcode, width: Option<u32>) -> bool;

    /// Makes every use of `forward` a use of the pointer to `pointee`, and gives that pointer.
    ///
    /// # Errors
    /// If `forward` is not an unresolved forward pointer, `pointee` is not a live declared type, or
    /// an added row asks for the kind `ForwardPointer` where `forward` is used.
    fn resolve_forward_pointer(&mut self, forward: Type, pointee: Type) -> Result<Type, Error>;
}

impl ShaderTypes for AnyGraph {
    fn type_kind(&self, ty: Type) -> Option<Opcode> {
        self.info(ty.node()?).filter(|row| row.declares_type())?.name().parse().ok()
    }

    fn pointee(&self, ty: Type) -> Option<Type> {
        field(self, ty, "pointee").copied()
    }

    fn most_basic_type(&self, mut ty: Type) -> Option<Type> {
        use Opcode::{Array, ForwardPointer, Matrix, Pointer, RuntimeArray, Vector};
        // A longer descent than there are nodes has gone round a loop.
        for _ in 0..self.id_bound() {
            ty = match self.type_kind(ty)? {
                Vector | Matrix | Array | RuntimeArray | Pointer | ForwardPointer => {
                    self.contained_type(ty, 0)?
                }
                _ => return Some(self.resolve_type(ty)),
            };
        }
        None
    }

    fn constituent_count(&self, ty: Type) -> Option<u64> {
        use Opcode::*;
        match self.type_kind(ty)? {
            Bool | Integer | Float | Pointer | CooperativeMatrix => Some(1),
            Vector | Matrix => field::<u32>(self, ty, "count").map(|&count| count.into()),
            Array => self.attribute(*self.operands(ty.node()?).first()?, "bits").copied(),
            Struct => field::<Vec<Type>>(self, ty, "members").map(|members| members.len() as u64),
            ResultStruct => Some(2),
            _ => None,
        }
    }

    fn contained_type(&self, ty: Type, member: usize) -> Option<Type> {
        match self.type_kind(ty)? {
            Opcode::Struct => field::<Vec<Type>>(self, ty, "members")?.get(member).copied(),
            Opcode::ResultStruct => field(self, ty, ["first", "second"].get(member)?).copied(),
            Opcode::Pointer => self.pointee(ty),
            _ => field(self, ty, "element").copied(),
        }
    }

    fn contains_type(&self, ty: Type, kind: Opcode, width: Option<u32>) -> bool {
        // Each type is seen once, or structs that repeat a member would take exponential time.
        let (mut waiting, mut seen) = (vec![ty], BTreeSet::new());
        while let Some(ty) = waiting.pop() {
            let Some(found) = self.type_kind(ty).filter(|_| seen.insert(ty)) else { continue };
            if found == kind && width.is_none_or(|width| field(self, ty, "width") == Some(&width)) {
                return true;
            }
            if found.is_a(Class::Record) {
                waiting.extend((0..).map_while(|member| self.contained_type(ty, member)));
            } else if found.is_a(Class::Sequence) && found != Opcode::CooperativeMatrix {
                waiting.extend(self.contained_type(ty, 0));
            }
        }
        false
    }

    fn resolve_forward_pointer(&mut self, forward: Type, pointee: Type) -> Result<Type, Error> {
        let is_open = self.type_kind(forward) == Some(Opcode::ForwardPointer)
            && forward.node().is_some_and(|node| self.contains(node));
        let storage = field::<StorageClass>(self, forward, "storage").filter(|_| is_open);
        let storage = *storage.ok_or_else(|| ErrorKind::Rejected {
            opcode: Opcode::ForwardPointer.name(),
            message: format!("{forward} is not an unresolved forward pointer"),
        })?;
        let attributes =
            vec![("pointee".into(), pointee.into()), ("storage".into(), storage.into())];
        let node = self.build_parts(&Parts { attributes, ..Parts::new(Opcode::Pointer.info()) })?;
        let pointer = self.declared_type(node).expect("`Pointer` is a `type` row");
        self.replace_type(forward, pointer)?;
        Ok(self.resolve_type(pointer))
    }
}

/// An attribute of the node that declares `ty`.
pub(super) fn field<'g, T: 'static>(graph: &'g AnyGraph, ty: Type, name: &str) -> Option<&'g T> {
    graph.type_kind(ty).and(graph.attribute(ty.node()?, name))
}

/// Whether a node's row is under `class`.
pub(super) fn is_in(graph: &AnyGraph, id: NodeId, class: Class) -> bool {
    let parent = graph.info(id).and_then(|row| row.parent());
    core::iter::successors(parent, |class| class.parent()).any(|found| found.name() == class.name())
}
