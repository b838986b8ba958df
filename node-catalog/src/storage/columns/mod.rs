//! Stored nodes as three flat lists, which any binary format writes compactly and reads without
//! recursion.
//!
//! `words` has the roots, then each node: its opcode's name, with a bit that says whether it has more
//! than operands; its operands, as distances back; and then that more. A list starts with its length.

mod load;
mod reader;
mod writer;

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

pub(super) use self::{load::load, reader::Reader, writer::Writer};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Columns {
    /// Opcodes, attributes, variants and built-in types, each once.
    pub names: Vec<String>,
    /// Numbers of up to 32 bits, as LEB128. A format that took them one by one would be the slowest part.
    #[serde(with = "serde_bytes")]
    pub words: Vec<u8>,
    /// Strings, constants, long numbers and lists of numbers.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// The first word of an attribute. These numbers are part of the format.
mod tag {
    pub const BOOL: u32 = 0;
    pub const SMALL_INT: u32 = 1;
    pub const INT: u32 = 2;
    pub const BIG_INT: u32 = 3;
    pub const F32: u32 = 4;
    pub const F64: u32 = 5;
    pub const TEXT: u32 = 6;
    pub const TYPE: u32 = 7;
    pub const VALUE: u32 = 8;
    pub const NONE: u32 = 9;
    pub const SOME: u32 = 10;
    pub const LIST: u32 = 11;
    pub const STRUCT: u32 = 12;
    pub const VARIANT: u32 = 13;
    pub const NUMBERS: u32 = 14;
}

impl Columns {
    pub fn checksum(&self) -> u32 {
        let mut crc = crc32fast::Hasher::new();
        for name in &self.names {
            crc.update(name.as_bytes());
            crc.update(&[0xff]);
        }
        crc.update(&self.words);
        crc.update(&self.bytes);
        crc.finalize()
    }
}
