//! Equal requests give one node, and that stays true while a graph is edited.

mod allocation;
mod bad_input;
mod cascades;
mod checks;
mod copying;
mod editing;
mod every_opcode;
mod fingerprints;
mod index;
mod keys;
mod known_faults;
mod known_types;
mod memory;
mod model;
mod operand;
mod ordering;
mod placeholders;
mod scale;
mod shader;
mod shortcuts;
mod side_tables;
mod support;
mod threads;
mod wide;
