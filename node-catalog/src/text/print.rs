//! Printing nodes as lines. Only the rarer attributes and types go through `fmt`.

use alloc::{string::String, vec::Vec};
use core::fmt::{self, Write};

use super::Names;
use super::attributes::SplatBudget;
use super::operands::implied_types;
use crate::attribute::data::{DataWriter, write_fields};
use crate::storage::FORMAT_VERSION;
use crate::storage::listing::{Entry, Listing};
use crate::table::{Count, OpcodeInfo};
use crate::{AnyGraph, Error, NodeId, NodeMap, Type, Value};

pub(super) fn print(graph: &AnyGraph, roots: &[NodeId], names: &Names) -> Result<String, Error> {
    const USUAL_LINE: usize = 40;
    let listing = Listing::new(graph, roots)?;
    let mut printer = Printer {
        text: String::with_capacity(USUAL_LINE * (listing.order.len() + 1)),
        names: names_by_number(graph, &listing, names),
        splats: SplatBudget::new(),
    };
    printer.header(&listing.roots);
    let mut entry = Entry::default();
    for &first in &listing.order {
        if let Some((opcode, operands)) = listing.plain(first, &mut [0; 3]) {
            printer.plain_node(listing.number(first), opcode, operands);
        } else {
            let opcode = listing.read(first, &mut entry)?;
            let implied = implied_by_earlier(opcode, &entry);
            printer.node(opcode, &entry, &implied).expect("a string takes any text");
        }
    }
    Ok(printer.text)
}

fn names_by_number<'n>(
    graph: &AnyGraph,
    listing: &Listing<'_>,
    names: &'n Names,
) -> NodeMap<Option<&'n str>> {
    let mut by_number = NodeMap::new();
    if !names.by_name.is_empty() {
        let by_id = names.by_id(graph);
        for id in listing.order.iter().flat_map(|&first| graph.store.ids(first)) {
            if by_id[id].is_some() {
                by_number[NodeId(listing.number(id))] = by_id[id];
            }
        }
    }
    by_number
}

/// The types that the parser will infer for the operands, if any of them is defined later.
fn implied_by_earlier(opcode: OpcodeInfo, entry: &Entry) -> Vec<Option<Type>> {
    let Some(nearest) = entry.ahead.iter().map(|&(number, _)| number).min() else {
        return Vec::new();
    };
    let typed = entry.operands.iter().zip(&entry.operand_types);
    let known: Vec<_> = typed.map(|(&number, &ty)| (number < nearest).then_some(ty)).collect();
    implied_types(opcode, &known, &entry.counts, &entry.types)
}

struct Printer<'n> {
    text: String,
    names: NodeMap<Option<&'n str>>,
    splats: SplatBudget,
}

impl Printer<'_> {
    /// The roots come first, so that a file that was cut short misses them.
    fn header(&mut self, roots: &[u32]) {
        self.text.push_str("version ");
        self.text.push_str(itoa::Buffer::new().format(FORMAT_VERSION));
        for (position, &root) in roots.iter().enumerate() {
            self.text.push_str(if position == 0 { "\nroots " } else { ", " });
            self.name(root);
        }
        self.text.push('\n');
    }

    #[inline(always)]
    fn name(&mut self, number: u32) {
        self.text.push('%');
        match self.names[NodeId(number)] {
            Some(name) => self.text.push_str(name),
            None => self.text.push_str(itoa::Buffer::new().format(number)),
        }
    }

    #[inline]
    fn plain_node(&mut self, result: u32, opcode: OpcodeInfo, operands: &[u32]) {
        self.name(result);
        self.text.push_str(" = ");
        self.text.push_str(opcode.name());
        for (position, &number) in operands.iter().enumerate() {
            if position > 0 {
                self.text.push(',');
            }
            self.text.push(' ');
            self.name(number);
        }
        self.text.push('\n');
    }

    fn node(&mut self, opcode: OpcodeInfo, entry: &Entry, implied: &[Option<Type>]) -> fmt::Result {
        for (position, result) in entry.results.iter().enumerate() {
            if position > 0 {
                self.text.push_str(", ");
            }
            match *result {
                Some(number) => self.name(number),
                None => self.text.push('_'),
            }
        }
        self.text.push_str(" = ");
        self.text.push_str(opcode.name());
        self.operands(opcode, entry, implied)?;
        if !entry.attributes.is_empty() {
            self.text.push(' ');
            write_fields(self, &entry.attributes)?;
        }
        for (position, &ty) in entry.types.iter().enumerate() {
            self.text.push_str(if position == 0 { " -> " } else { ", " });
            self.write_type(ty)?;
        }
        self.write_char('\n')
    }

    fn operands(
        &mut self,
        opcode: OpcodeInfo,
        entry: &Entry,
        implied: &[Option<Type>],
    ) -> fmt::Result {
        let mut operands = entry.operands.iter().enumerate();
        let (mut ahead, mut separator) = (entry.ahead.iter().peekable(), " ");
        for (operand, count) in opcode.signature().groups(entry.operands.len(), &entry.counts) {
            let is_bracketed = !entry.counts.is_empty() && operand.count != Count::One;
            if is_bracketed {
                self.text.push_str(core::mem::take(&mut separator));
                self.text.push('[');
            }
            for (position, &number) in operands.by_ref().take(count) {
                self.text.push_str(core::mem::replace(&mut separator, ", "));
                self.name(number);
                if let Some(&(_, ty)) = ahead.next_if(|&&(later, _)| later == number)
                    && implied[position] != Some(ty)
                {
                    self.text.push_str(": ");
                    self.write_type(ty)?;
                }
            }
            if is_bracketed {
                self.text.push(']');
                separator = ", ";
            }
        }
        Ok(())
    }
}

impl Write for Printer<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.write_str(text)
    }

    #[inline]
    fn write_char(&mut self, letter: char) -> fmt::Result {
        self.text.write_char(letter)
    }
}

impl DataWriter for Printer<'_> {
    fn write_integer(&mut self, value: i128) -> fmt::Result {
        match i64::try_from(value) {
            Ok(short) => self.write_str(itoa::Buffer::new().format(short)),
            Err(_) => write!(self, "{value}"),
        }
    }

    fn write_type(&mut self, ty: Type) -> fmt::Result {
        match (ty.node(), ty.lane()) {
            (Some(NodeId(number)), _) => self.name(number),
            (_, Some(lane)) if ty.is_scalar() => self.text.push_str(lane.name()),
            _ => return write!(self, "{ty}"),
        }
        Ok(())
    }

    fn write_value(&mut self, value: &Value) -> fmt::Result {
        if value.splat_bits().is_some() && self.splats.spend(value.as_bytes().len()) {
            return write!(self, "{value}");
        }
        value.write_every_lane(self)
    }
}
