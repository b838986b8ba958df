//! What `Node<Id>` needs from the runtime.

use alloc::{borrow::Cow, vec, vec::Vec};

use super::draft::operand_counts;
use crate::attribute::{Data, DataError, Fields};
use crate::table::{Count, OpcodeInfo};
use crate::{Error, ErrorKind, Opcodes, Parts, Type};

/// Commutative operands in the order in which they are hashed.
#[inline(always)]
pub fn in_order<'a, Id: Ord>(commutes: bool, a: &'a Id, b: &'a Id) -> (&'a Id, &'a Id) {
    core::hint::select_unpredictable(commutes & (b < a), (b, a), (a, b))
}

impl<'a, Id> Parts<&'a Id> {
    #[doc(hidden)]
    pub fn from_groups(opcode: OpcodeInfo, groups: &[&'a [Id]]) -> Self {
        let flexible =
            opcode.operands().iter().zip(groups).filter(|(row, _)| row.count != Count::One);
        Parts {
            operands: groups.iter().copied().flatten().collect(),
            counts: flexible.map(|(_, group)| group.len() as u32).collect(),
            ..Parts::new(opcode)
        }
    }
}

/// [`Parts`] whose counts are known to be right, to be taken in the row's order.
#[derive(Debug)]
pub struct Pieces<Id> {
    opcode: OpcodeInfo,
    operands: vec::IntoIter<Id>,
    counts: vec::IntoIter<u32>,
    attributes: Fields,
    types: vec::IntoIter<Type>,
    /// How many of the types are for `given*`.
    many_types: usize,
}

type Reading<T> = fn(&[(Cow<'static, str>, Data)], &str) -> Result<T, DataError>;

impl<Id> Pieces<Id> {
    pub fn new<O: Opcodes>(parts: Parts<Id>) -> Result<(O, Self), Error> {
        let Parts { opcode, operands, counts, attributes, types } = parts;
        let own = O::ALL[usize::from(O::TABLE.own_opcode(opcode)?)];
        let mut checked = Vec::new();
        operand_counts(opcode, operands.len(), &counts, |count| checked.push(count))?;
        let given = opcode.signature().storage.given;
        given.expect(opcode, "given type", types.len())?;
        let names = opcode.attributes().iter().map(|attribute| attribute.name);
        DataError::check_names(&attributes, names).map_err(|error| error.of(opcode))?;
        let many_types = types.len() - given.min;
        let (operands, counts, types) =
            (operands.into_iter(), checked.into_iter(), types.into_iter());
        Ok((own, Pieces { opcode, operands, counts, attributes, types, many_types }))
    }

    pub fn one(&mut self) -> Id {
        self.operands.next().expect("the operands were counted")
    }

    pub fn many(&mut self) -> Vec<Id> {
        self.operands.by_ref().take(self.counts.next().unwrap_or(0) as usize).collect()
    }

    pub fn attribute<T>(&self, read: Reading<T>, name: &str) -> Result<T, Error> {
        read(&self.attributes, name).map_err(|error| error.of(self.opcode))
    }

    pub fn ty(&mut self) -> Type {
        self.types.next().expect("the types were counted")
    }

    pub fn types(&mut self) -> Vec<Type> {
        self.types.by_ref().take(self.many_types).collect()
    }
}

impl DataError {
    /// This error in an attribute of `opcode`.
    #[cold]
    pub(crate) fn of(self, opcode: OpcodeInfo) -> Error {
        ErrorKind::Attribute { opcode: opcode.name(), message: self.0 }.into()
    }
}
