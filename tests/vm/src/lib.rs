//! A stack machine whose instruction set is a table.
//!
//! CI also links this as a static library with `--cfg node_catalog_no_alloc`, which fails if anything
//! in it needs `std` or an allocator.

#![no_std]

use node_catalog::Property;

node_catalog::catalog! {
    emit opcodes;

    lanes Width { B = i8, S = i16 }

    /// How many bytes follow the opcode.
    column immediate: usize = 0;
    /// What a binary op computes.
    column apply: fn(i32, i32) -> Option<i32> = |_, _| None;

    class Binary (a: i32, b: i32) -> i32;

    op Halt (result: i32) [code = 0];
    op Push<B> -> i32 [code = 0x10, immediate = 1];
    op Push<S> -> i32 [code = 0x11, immediate = 2];
    op Add: Binary [code = 0x6a, apply = |a, b| Some(a.wrapping_add(b))];
    op Mul: Binary [code = 0x6c, apply = |a, b| Some(a.wrapping_mul(b))];
    op Div: Binary [code = 0x6d, traps, apply = i32::checked_div];
    op Extend<Width> (value: i32) -> i32 [code = {B: 0xc0, S: 0xc1}];
}

/// Why a program stopped without a result.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    /// No opcode has this code.
    Unknown(u8),
    /// The program ends too early, or the stack is empty or full.
    Malformed,
    /// An op with the `traps` property did.
    Trap(Opcode),
}

/// Runs a program up to its `Halt`.
pub fn run(mut program: &[u8]) -> Result<i32, Fault> {
    let (mut stack, mut depth) = ([0; 16], 0usize);
    loop {
        let (&code, rest) = program.split_first().ok_or(Fault::Malformed)?;
        let opcode = Opcode::from_code(code.into()).ok_or(Fault::Unknown(code))?;
        let immediate;
        (immediate, program) = rest.split_at_checked(opcode.immediate()).ok_or(Fault::Malformed)?;
        let base = depth.checked_sub(opcode.arity().min).ok_or(Fault::Malformed)?;

        let result = match (opcode, &stack[base..depth], immediate) {
            (Opcode::Halt, &[result], _) => return Ok(result),
            (Opcode::PushB, _, &[byte]) => Some((byte as i8).into()),
            (Opcode::PushS, _, &[low, high]) => Some(i16::from_le_bytes([low, high]).into()),
            (Opcode::ExtendB, &[value], _) => Some((value as i8).into()),
            (Opcode::ExtendS, &[value], _) => Some((value as i16).into()),
            (_, &[a, b], _) if opcode.is_a(Class::Binary) => opcode.apply()(a, b),
            _ => None,
        };
        let fault =
            if opcode.has(Property::Traps) { Fault::Trap(opcode) } else { Fault::Malformed };
        *stack.get_mut(base).ok_or(Fault::Malformed)? = result.ok_or(fault)?;
        depth = base + 1;
    }
}

/// How often each opcode occurs in a program, up to the first byte that is none.
pub fn census(mut program: &[u8]) -> OpcodeMap<u32> {
    let mut counts = OpcodeMap::default();
    while let Some(opcode) = program.first().and_then(|&code| Opcode::from_code(code.into())) {
        counts[opcode] += 1;
        program = program.get(1 + opcode.immediate()..).unwrap_or_default();
    }
    counts
}

/// A later version of the instruction set, which keeps the codes of the first.
pub mod version2 {
    node_catalog::catalog! {
        extends super;

        op Sub: Binary [code = 0x6b, apply = |a, b| Some(a.wrapping_sub(b))];
    }
}

#[cfg(node_catalog_no_alloc)]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
