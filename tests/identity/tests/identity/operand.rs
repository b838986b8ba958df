//! Machine operands as keys. `every_opcode` changes each field of each kind.

use std::collections::HashSet;

use node_catalog::Attribute;
use node_catalog::attribute::Schema;
use node_catalog::operand::{MachineOperand, Register};

use crate::support::Outcome;

pub mod machine {
    node_catalog::catalog! {
        op Operand { operand: node_catalog::operand::MachineOperand } -> i32;
    }
}

#[test]
fn every_kind_is_there() {
    let Schema::Enum(kinds) = MachineOperand::schema() else { panic!("not an enum") };
    let names: Vec<_> = kinds.iter().map(|kind| kind.name).collect();
    let expected = "Register Immediate CImmediate FPImmediate MachineBasicBlock FrameIndex \
        ConstantPoolIndex TargetIndex JumpTableIndex ExternalSymbol GlobalAddress BlockAddress \
        RegisterMask RegisterLiveOut Metadata MCSymbol CFIIndex IntrinsicID Predicate ShuffleMask \
        DbgInstrRef LaneMask";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn symbols_and_masks_count_by_content() {
    let allocate = |target_flags| {
        [
            MachineOperand::ExternalSymbol { name: "memcpy".into(), offset: 0, target_flags },
            MachineOperand::MCSymbol { name: "memcpy".into(), target_flags },
            MachineOperand::RegisterMask { mask: [1, 2].into(), target_flags },
            MachineOperand::RegisterLiveOut { mask: [1, 2].into(), target_flags },
            MachineOperand::ShuffleMask { mask: [1, 2].into(), target_flags },
        ]
    };
    let distinct: HashSet<_> = [0, 0, 7].into_iter().flat_map(allocate).collect();
    assert_eq!(distinct.len(), 10);
    assert!(allocate(7).iter().all(|operand| operand.target_flags() == 7));
}

#[test]
fn only_number_part_and_direction_identify_a_register() {
    let Schema::Struct(fields) = Register::schema() else { panic!("not a struct") };
    let keyed: Vec<_> = fields.iter().filter(|field| field.keyed).map(|field| field.name).collect();
    assert_eq!(keyed, ["number", "sub_register", "is_def"]);
}

#[test]
fn a_shared_register_keeps_only_what_is_safe_for_both() -> Outcome {
    let mut g = machine::Graph::new();
    let killed = Register { kill: true, renamable: true, ..Register::new(1) };
    let clobbered = Register { early_clobber: true, renamable: true, ..Register::new(1) };
    let id = g.ins().operand(MachineOperand::from(killed))?;
    assert_eq!(g.ins().operand(MachineOperand::from(clobbered))?, id);
    let Some(MachineOperand::Register(merged)) = g.attribute(id, "operand") else {
        panic!("no register")
    };
    assert_eq!((merged.kill, merged.early_clobber, merged.renamable), (false, true, true));
    Ok(())
}
