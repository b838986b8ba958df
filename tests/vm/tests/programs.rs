//! Bytes that were written before the table last changed must still run.

use test_vm::{Class, Fault, Opcode, census, run, version2};

#[test]
fn a_stored_program_runs() {
    // (300 + -2) * 2, cut to a byte.
    let program = [0x11, 0x2c, 0x01, 0x10, 0xfe, 0x6a, 0x10, 2, 0x6c, 0xc0, 0];
    assert_eq!(run(&program), Ok(84));
    assert_eq!((census(&program)[Opcode::PushB], census(&program)[Opcode::Div]), (2, 0));
}

#[test]
fn bad_programs_fault() {
    assert_eq!(run(&[0x6b]), Err(Fault::Unknown(0x6b)));
    assert_eq!(run(&[0x10, 1, 0x6a]), Err(Fault::Malformed));
    assert_eq!(run(&[0x10, 1, 0x10, 0, 0x6d, 0]), Err(Fault::Trap(Opcode::Div)));
}

#[test]
fn codes_convert_both_ways() {
    const { assert!(matches!(Opcode::from_code(Opcode::ExtendS.code()), Some(Opcode::ExtendS))) };
    let decoded =
        (0..=256).chain([u32::MAX]).filter_map(|code| Some((code, Opcode::from_code(code)?)));
    assert!(decoded.clone().all(|(code, opcode)| opcode.code() == code));
    assert_eq!(decoded.count(), Opcode::ALL.len());
}

#[test]
fn a_new_row_moves_indices_but_no_code() {
    for &old in Opcode::ALL {
        assert_eq!(version2::Opcode::from_code(old.code()), Some(old.into()));
    }
    assert_ne!(version2::Opcode::Halt.index(), Opcode::Halt.index());
    assert_eq!(version2::Opcode::Sub.apply()(5, 3), Some(2));
    assert_eq!(version2::Class::Binary.opcodes().len(), Class::Binary.opcodes().len() + 1);
}
