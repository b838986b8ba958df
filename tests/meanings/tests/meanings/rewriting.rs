//! What `rewrite` does, and what it never does.

use node_catalog::vector::{self, Simplify};
use node_catalog::{ErrorKind, Type, Value};
use test_tables::forms::{self, Access, Opcode};

use crate::Outcome;

node_catalog::rules! {
    pub Circular for vector;

    rule double: AddV<I>(x, x) => MulV(x, splat(2));
    rule undouble: MulV<I>(x, splat(2)) => AddV(x, x);
    rule innocent: NegV<I>(NegV(x)) => x;
    #[unchecked] rule grow: whole @ AbsV<L>(_) => NegV(NegV(whole));
    rule count_up: AddV<S>(x, splat(c)) => SubV(AddV(x, const { c.wrapping_add(1) }), splat(1));
}

node_catalog::rules! {
    Careless for forms;

    rule nothing_from_itself: Sub(x, x) { .. } => const(0);
    rule add_zero: Add(x, const(0)) => x;
    #[unchecked] rule idle_phi: Phi(x, x) => x;
    #[unchecked] rule drop_trap: Div(x, x) => const(1);
    #[unchecked] rule drop_store: Store(memory, _, _) { .. } => memory;
    #[unchecked] rule forward: Load(Store(_, address, value) { .. }, address) { .. } => value;
    #[unchecked] rule load_again: Neg<I>(Load(memory, address) { access }) => Load(memory, address) { access };
}

node_catalog::rules! {
    OpenLengths for vector;

    rule doubled: AddReductionV<I>(s, MulV(Replicate(a), splat(2))) => AddReductionV(s, LShiftV(Replicate(a), 1));
    rule two_lengths: Replicate<I>(AddReductionV(s, NegV(NegV(Replicate(a))))) => Replicate(AddReductionV(s, Replicate(a)));
    rule quarter: DivV<F>(x, splat(c)) if c == 4.0 => MulV(x, splat(0.25));
}

#[test]
fn an_open_length_is_that_of_the_match() -> Outcome {
    let (mut g, inputs) = (vector::Graph::new(), [Value::from(5)]);
    let (a, two) = (g.ins().param(0, Type::I32)?, g.ins().const_(Value::from([2; 4]))?);
    let four = g.ins().replicate_i(a, Type::I32X4)?;
    let doubled = g.ins().mul_vi(four, two)?;
    let sum = g.ins().add_reduction_vi(a, doubled)?;
    assert_eq!(g.rewrite_all(&[sum], &OpenLengths)?.fired, [("doubled", 1)]);
    assert_eq!(g.eval(sum, &inputs)?, 45.into());

    // With two lengths in the match, nothing says which is meant.
    let negated = g.ins().neg_vi(four)?;
    let same = g.ins().neg_vi(negated)?;
    let sum = g.ins().add_reduction_vi(a, same)?;
    let (long, short) =
        (g.ins().replicate_i(sum, Type::I32X8)?, g.ins().replicate_i(sum, Type::I32X4)?);
    assert_eq!(g.rewrite_all(&[long, short], &OpenLengths)?.fired, [("two_lengths", 1)]);
    assert_eq!((g.eval(long, &inputs)?, g.eval(short, &inputs)?), ([25; 8].into(), [25; 4].into()));
    Ok(())
}

#[test]
fn each_loop_of_a_chain_settles_the_next() -> Outcome {
    let mut g = forms::Graph::new();
    let x = g.ins().param(0, Type::I32)?;
    let last = (0..3000).try_fold(x, |previous, _| {
        let back = g.placeholder(Type::I32)?;
        let phi = g.ins().phi(x, &[back])?;
        let zero = g.ins().sub_i(phi, phi, 0, 0)?;
        let next = g.ins().add_i(previous, zero)?;
        g.replace(back, next).map(|_| phi)
    })?;
    assert_eq!(g.rewrite(last, &Careless)?, x);
    g.verify()
}

#[test]
fn a_loop_keeps_its_only_cyclic_op() -> Outcome {
    let mut g = forms::Graph::new();
    let back = g.placeholder(Type::I32)?;
    let phi = g.ins().phi(back, &[back])?;
    let next = g.ins().neg_i(phi)?;
    g.replace(back, next)?;
    assert_eq!(g.rewrite(phi, &Careless)?, phi);
    g.verify()
}

#[test]
fn quadratic_work_is_cut_short() -> Outcome {
    mod chain {
        node_catalog::catalog! {
            op Start -> i32;
            op Link (below: i32) -> i32;
            op Probe (at: i32) -> i32;
        }
        node_catalog::rules! {
            pub Descend for self;
            #[unchecked] rule descend: Probe(Link(below)) => Probe(below);
        }
    }
    let mut g = chain::Graph::new();
    let (mut top, mut probes) = (g.ins().start()?, Vec::new());
    for _ in 0..3000 {
        top = g.ins().link(top)?;
        probes.push(g.ins().probe(top)?);
    }
    let rewritten = g.rewrite_all(&probes, &chain::Descend)?;
    assert!(!rewritten.is_complete && rewritten.fired[0].1 < 1_500_000, "{:?}", rewritten.fired);
    assert_eq!(rewritten.roots[0], rewritten.roots[1000]);
    Ok(())
}

#[test]
fn looping_rules_are_named() -> Outcome {
    let mut g = vector::Graph::new();
    let x = g.ins().param(0, Type::I32X4)?;
    let negated = g.ins().neg_vi(x)?;
    let same = g.ins().neg_vi(negated)?;
    let root = g.ins().add_vi(same, x)?;
    let error = g.rewrite(root, &Circular).unwrap_err();
    assert_eq!(
        error.to_string(),
        "rewriting does not end; these rules keep firing: double, undouble"
    );
    assert_eq!(g.eval(root, &[[4; 4].into()])?, [8; 4].into());

    let (y, z) = (g.ins().param(1, Type::I64X2)?, g.ins().param(2, Type::I16X8)?);
    let one = g.ins().const_(Value::from([1i16; 8]))?;
    for (root, rule) in [(g.ins().abs_vl(y)?, "grow"), (g.ins().add_vs(z, one)?, "count_up")] {
        assert_eq!(
            g.rewrite(root, &Circular).unwrap_err().kind(),
            &ErrorKind::RuleLoop(vec![rule])
        );
    }
    g.verify()
}

#[test]
fn it_reports_what_fired() -> Outcome {
    let mut g = vector::Graph::new();
    let x = g.ins().param(0, Type::I32X4)?;
    let [three, five] = [3, 5].map(|lane| g.ins().const_(Value::from([lane; 4])).unwrap());
    let eight = g.ins().add_vi(three, five)?;
    let once = g.ins().mul_vi(x, eight)?;
    let twice = g.ins().mul_vi(eight, once)?;
    let rewritten = g.rewrite_all(&[twice], &Simplify)?;
    assert_eq!(
        (rewritten.folded, rewritten.fired),
        (1, vec![("mul_to_shift", 2), ("left_twice", 1)])
    );
    let six = g.ins().const_(Value::from(6))?;
    assert_eq!(rewritten.roots, [g.ins().l_shift_vi(x, six)?]);
    assert!(Simplify.names().count() >= 60 && !Simplify.names().any(|name| name == "fuse_add"));
    Ok(())
}

#[test]
fn effects_stay_as_they_are() -> Outcome {
    let mut g = forms::Graph::new();
    let (_, memory) = g.ins().start()?;
    let pointer = g.ins().pointer(Type::I32, 0)?;
    let (address, x) = (g.ins().alloca(pointer)?, g.ins().param(0, Type::I32)?);
    let access = |volatile| Access { ty: Type::I32, align: 4, volatile };
    let stored = g.ins().store(memory, address, x, access(false))?;
    let (plain, _) = g.ins().load(stored, address, access(false), Type::I32)?;
    let (wider, _) = g.ins().load(stored, address, access(false), Type::I64)?;
    let (volatile, _) = g.ins().load(stored, address, access(true), Type::I32)?;
    let (zero, again, trap) =
        (g.ins().sub_i(volatile, volatile, 0, 0)?, g.ins().neg_i(volatile)?, g.ins().div_i(x, x)?);

    let roots = g.rewrite_all(&[plain, zero, wider, again, trap, stored], &Careless)?.roots;
    assert_eq!((roots[0], g.constant(roots[1]).as_deref()), (x, Some(&0.into())));
    assert_eq!(roots[2..], [wider, again, trap, stored]);
    g.remove_dead(&[roots[1]])?;
    let effects = g
        .nodes()
        .map(|id| g.opcode(id))
        .filter(|opcode| matches!(opcode, Opcode::Store | Opcode::Load | Opcode::DivI));
    assert_eq!(effects.collect::<Vec<_>>(), [Opcode::Store, Opcode::Load, Opcode::DivI]);
    assert!(g.contains(volatile));
    g.verify()
}

#[test]
fn a_change_is_carried_round_a_loop() -> Outcome {
    let mut g = forms::Graph::new();
    let (x, back) = (g.ins().param(0, Type::I32)?, g.placeholder(Type::I32)?);
    let phi = g.ins().phi(x, &[back])?;
    let zero = g.ins().sub_i(phi, phi, 0, 0)?;
    let next = g.ins().add_i(x, zero)?;
    g.replace(back, next)?;
    assert_eq!(g.rewrite(phi, &Careless)?, x);
    g.verify()
}

#[test]
fn constants_take_the_type_of_their_place() -> Outcome {
    for ty in [Type::I8, Type::I64, Type::I8X16, "i32x3".parse()?, Type::I64X8] {
        let mut g = forms::Graph::new();
        let x = g.ins().param(0, ty)?;
        let difference =
            g.build(forms::Class::Sub.opcode_for(ty.lane().unwrap()).unwrap(), &[x, x])?;
        let zero = g.rewrite(difference, &Careless)?;
        assert_eq!(g.constant(zero).as_deref(), Some(&Value::zero(ty)?));
    }
    // No constant has a scalable type, so that rule has nothing to give.
    let mut g = forms::Graph::new();
    let x = g.ins().param(0, "i32x4xN".parse()?)?;
    let difference = g.ins().sub_i(x, x, 0, 0)?;
    assert_eq!(g.rewrite(difference, &Careless)?, difference);
    Ok(())
}
