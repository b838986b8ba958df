//! Tables and graphs for other programs: Graphviz, Markdown and JSON.

mod class_tree;
mod dot;
#[cfg(feature = "json")]
mod json;
mod markdown;
pub(crate) mod picture;

use alloc::vec::Vec;

use crate::table::{ClassInfo, OpcodeInfo, Table};

impl Table {
    /// For each class, the opcodes whose parent it is, but for an op that is the class itself. Last
    /// come the opcodes in no class.
    pub(crate) fn own_opcodes(&'static self) -> Vec<Vec<OpcodeInfo>> {
        let mut groups = alloc::vec![Vec::new(); self.classes().len() + 1];
        for opcode in self.opcodes().filter(|opcode| self.class(opcode.name()).is_err()) {
            groups[opcode.parent().map_or(self.classes().len(), ClassInfo::index)].push(opcode);
        }
        groups
    }
}

impl ClassInfo {
    /// How many ancestors the class has.
    pub(crate) fn depth(self) -> usize {
        core::iter::successors(self.parent(), |class| class.parent()).count()
    }
}
