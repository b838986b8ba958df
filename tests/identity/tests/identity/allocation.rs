//! What does not allocate.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use node_catalog::operand::{MachineOperand, Register};
use node_catalog::{NodeId, Type, Value, memory, shader};
use test_tables::forms::{Access, Callee, Graph, Opcode};

use crate::support::{Outcome, aligned, memory_and_address, with_params};

thread_local! {
    /// For each thread, since tests run side by side.
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static RELEASES: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to `System` unchanged. Growing goes through `alloc` by default.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        RELEASES.set(RELEASES.get() + 1);
        BYTES.set(BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<T>(work: impl FnOnce() -> Outcome<T>) -> (T, usize) {
    let before = ALLOCATIONS.get();
    (work().unwrap(), ALLOCATIONS.get() - before)
}

#[track_caller]
fn hits_freely<T: PartialEq + std::fmt::Debug>(mut request: impl FnMut() -> Outcome<T>) {
    let first = request().unwrap();
    assert_eq!(allocations(request), (first, 0));
}

#[test]
fn a_dropped_graph_frees_all_that_its_edits_took() {
    let before = RELEASES.get();
    let ((), taken) = allocations(|| {
        let (mut g, [x, y]) = with_params();
        g.ins().sum(x, &[x; 300])?;
        g.replace(x, y)?;
        g.clone().clear();
        Ok(())
    });
    assert_eq!((taken > 0, RELEASES.get() - before), (true, taken));
}

#[test]
fn a_hit_allocates_nothing() -> Outcome {
    let (mut g, [x, y]) = with_params();
    let (memory, address) = memory_and_address(&mut g)?;
    let (many, aliases) = ([x; 100], ["entry".to_owned(), "start".to_owned()]);
    let callee = Callee::Named { symbol: "puts".into(), line: 1 };
    let long = Value::from([7i64; 64]);

    hits_freely(|| g.ins().add_i(x, y));
    hits_freely(|| g.build(Opcode::AddI, &[y, x]));
    hits_freely(|| g.ins().add_carry_i(x, y));
    let named = [("line", 7u32.into()), ("flags", 1u8.into())];
    hits_freely(|| g.build_with(Opcode::SubI, &[x, y], &named, &[]));
    hits_freely(|| g.ins().sum(x, &many));
    hits_freely(|| g.build(Opcode::Sum, &many));
    hits_freely(|| g.ins().const_(&long));
    hits_freely(|| g.ins().label("main", &aliases, Some("a note")));
    hits_freely(|| g.ins().socket(std::net::Ipv4Addr::LOCALHOST));
    hits_freely(|| g.ins().function(None, &[Type::I32; 40]));
    hits_freely(|| g.ins().load(memory, address, aligned(4), Type::I32));
    hits_freely(|| g.ins().call(memory, &many, &[y], &callee, &[Type::I32; 9]));

    // The same once there are use lists.
    assert_eq!(g.users(address).count(), 1);
    hits_freely(|| g.ins().call(memory, &many, &[y], &callee, &[Type::I32; 9]));
    Ok(())
}

#[test]
fn a_first_hit_through_a_replaced_id_allocates_nothing() -> Outcome {
    let requests: [fn(&mut Graph, NodeId) -> Outcome<NodeId>; 4] = [
        |g, id| g.ins().neg_i(id),
        |g, id| g.ins().sub_i(id, id, 0, 0),
        |g, id| g.ins().sum(id, &[id; 5]),
        |g, id| g.ins().sum(id, &[id; 50]),
    ];
    for request in requests {
        let (mut g, [old, new]) = with_params();
        g.replace(old, new)?;
        let built = request(&mut g, new)?;
        assert_eq!(allocations(|| request(&mut g, old)), (built, 0));
    }
    Ok(())
}

#[test]
fn a_hit_that_merges_allocates_nothing() -> Outcome {
    let (mut g, [x]) = with_params();
    let (memory, address) = memory_and_address(&mut g)?;
    let callees = [1, 2].map(|line| Callee::Named { symbol: "puts".into(), line });
    let (mut aligns, mut callees) = ([8, 2].into_iter(), callees.iter());
    hits_freely(|| g.ins().store(memory, address, x, aligned(aligns.next().unwrap())));
    hits_freely(|| g.ins().call(memory, &[], &[], callees.next().unwrap(), &[]));
    Ok(())
}

#[test]
fn merging_into_a_shared_slice_allocates_nothing() {
    let mut g = instructions::Graph::new();
    let mut kills = [true, false].into_iter();
    hits_freely(|| {
        let register = Register { kill: kills.next().unwrap(), ..Register::new(1) };
        g.ins().instruction(&[MachineOperand::from(register)])
    });
}

mod instructions {
    use super::{Arc, MachineOperand};

    node_catalog::catalog! { op Instruction { operands: Arc<[MachineOperand]> }; }
}

#[test]
fn hits_in_the_built_in_catalogs_allocate_nothing() -> Outcome {
    let mut g = memory::Graph::new();
    let (state, address) = (g.ins().param(0, Type::MEMORY)?, g.ins().param(1, Type::I64)?);
    let mut accesses =
        [8, 2].map(|align| memory::Access::new(Type::I64, align)).into_iter().cycle();
    let mut access = || accesses.next().unwrap();
    let (none, mode) = (memory::Extension::None, memory::Indexing::PreIncrement);
    hits_freely(|| g.ins().plain_load(state, address, access(), none, Type::I64));
    hits_freely(|| g.ins().indexed_load(state, address, address, access(), none, mode, Type::I64));
    hits_freely(|| g.ins().indexed_store(state, address, address, address, access(), mode));

    let mut g = shader::Graph::new();
    let float = g.ins().float(32)?;
    hits_freely(|| g.ins().vector(float, 4));
    hits_freely(|| g.ins().function(float, &[float; 5]));
    Ok(())
}

#[test]
fn clear_keeps_the_memory() {
    let fill = |g: &mut Graph| {
        let x = g.ins().param(0, Type::I32)?;
        (1..2000).try_fold(x, |last, index| {
            let leaf = g.ins().param(index, Type::I32)?;
            let sum = g.ins().sum(last, &[x, leaf])?;
            g.ins().sub_i(sum, x, 0, index)
        })
    };
    let mut g = Graph::new();
    let (last, growth) = allocations(|| fill(&mut g));
    assert!(growth > 0);
    g.clear();
    assert_eq!((g.len(), g.id_bound(), g.nodes().count()), (0, 0, 0));
    assert_eq!(allocations(|| fill(&mut g)), (last, 0));
    assert_eq!(g.verify(), Ok(()));
}

#[test]
fn a_list_that_changes_its_length_keeps_only_the_last() -> Outcome {
    let (mut g, [x, y]) = with_params();
    let sum = g.ins().sum(x, &[])?;
    let before = BYTES.get();
    for len in (1..600).chain((1..600).rev()) {
        g.set_operands(sum, &vec![y; len])?;
    }
    // All of them would take 1.4 MB. The graph's buffers stay as long as the longest.
    assert!(BYTES.get() - before < 40_000, "{} bytes", BYTES.get() - before);
    assert_eq!(g.ins().sum(y, &[])?, sum);
    g.verify()
}

#[test]
fn one_large_graph_does_not_leave_its_table_for_all_later_ones_to_clear() -> Outcome {
    let mut g = Graph::new();
    (0..50_000).try_for_each(|index| g.ins().param(index, Type::I32).map(drop))?;
    g.clear();
    g.ins().pointer(Type::I32, 0)?;
    let before = BYTES.get();
    g.clear();
    assert!(before - BYTES.get() > 50_000);
    Ok(())
}

#[test]
fn copying_nodes_that_are_there_keeps_nothing() -> Outcome {
    let mut source = Graph::new();
    let (memory, address) = memory_and_address(&mut source)?;
    let access = Access { ty: source.ty(address), ..aligned(8) };
    let root = source.ins().store(memory, address, address, access)?;
    let mut g = source.clone();
    let mut copy = || g.copy_from(&source, &[root], &[(memory, memory)]).map(drop);
    copy()?;
    let before = BYTES.get();
    (0..500).try_for_each(|_| copy())?;
    assert_eq!(BYTES.get(), before);
    Ok(())
}

#[test]
fn closing_and_copying_loops_takes_no_memory_for_each_node() -> Outcome {
    let chain = |is_loop: bool| {
        let (before, (mut g, [x])) = (BYTES.get(), with_params());
        let back = if is_loop { g.placeholder(Type::I32)? } else { x };
        let phi = g.ins().phi(x, &[back])?;
        let last = (0..10_000).try_fold(phi, |last, _| g.ins().neg_i(last))?;
        g.replace(back, if is_loop { last } else { x })?;
        let _copy = g.compact()?;
        Outcome::Ok(BYTES.get() - before)
    };
    // Back links alone would take 40 kB in each graph.
    assert!(chain(true)? - chain(false)? < 30_000);
    Ok(())
}
