//! `OpcodeSet` and `OpcodeMap`, on a table whose sets take several words.

use node_catalog::vector::{Class, Opcode, OpcodeMap, OpcodeSet};

const LEGAL: OpcodeSet =
    Class::Binary.set().union(Class::Mem.set()).difference(Opcode::MulVB.set());

#[test]
fn a_set_can_be_made_in_a_const() {
    for &opcode in Opcode::ALL {
        let is_legal =
            (opcode.is_a(Class::Binary) || opcode.is_a(Class::Mem)) && opcode != Opcode::MulVB;
        assert_eq!(LEGAL.contains(opcode), is_legal, "{opcode}");
    }
    assert!(LEGAL.iter().is_sorted() && LEGAL.iter().count() == LEGAL.len());
}

#[test]
fn sets_combine() {
    for &class in Class::ALL {
        let set = class.set();
        assert_eq!(set, class.opcodes().iter().copied().collect());
        assert_eq!((set | !set).len(), Opcode::ALL.len());
        assert!((set & !set).is_empty());
        assert_eq!(set - LEGAL, set & !LEGAL);
    }
}

#[test]
fn a_set_changes_by_one_opcode() {
    let mut set = OpcodeSet::new();
    assert!(set.insert(Opcode::StoreVector) && !set.insert(Opcode::StoreVector));
    assert_eq!(format!("{set:?}"), "{StoreVector}");
    assert!(set.remove(Opcode::StoreVector) && !set.remove(Opcode::StoreVector) && set.is_empty());
}

#[test]
fn a_map_has_a_value_for_each_opcode() {
    let mut cost = OpcodeMap::from_fn(|opcode| if LEGAL.contains(opcode) { 1 } else { 10 });
    let before = cost.clone();
    cost[Opcode::DivVF] = 12;
    cost.iter_mut().filter(|(opcode, _)| opcode.is_a(Class::FmaV)).for_each(|(_, cost)| *cost = 4);
    let changed = cost.iter().filter(|&(opcode, &cost)| cost != before[opcode]);
    assert!(changed.eq([(Opcode::DivVF, &12), (Opcode::FmaVF, &4), (Opcode::FmaVD, &4)]));
    assert_ne!(cost, before);
}
