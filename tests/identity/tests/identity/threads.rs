//! Graphs have no global state.

use std::thread;

use node_catalog::{Error, Fingerprint, IdMap, NodeId, Type, memory, shader};
use test_tables::forms::Graph;

use crate::support::{Outcome, picture, with_params};

const fn is_portable<T: Send + Sync + Clone>() {}

const _: () = {
    is_portable::<(Graph, memory::Graph, shader::Graph)>();
    is_portable::<(NodeId, Type, IdMap, Fingerprint, Error)>();
};

fn a_ladder() -> Outcome<(Graph, NodeId)> {
    let (mut g, [x, y]) = with_params();
    let top = (0..1000).try_fold(x, |last, _| g.ins().add_i(last, y))?;
    Ok((g, top))
}

#[test]
fn two_threads_build_the_same_graph() -> Outcome {
    let [first, second] =
        [(); 2].map(|()| thread::spawn(a_ladder)).map(|thread| thread.join().unwrap());
    assert_eq!(picture(&first?.0), picture(&second?.0));
    Ok(())
}

#[test]
fn two_threads_read_one_graph() -> Outcome {
    let (g, top) = a_ladder()?;
    let expected = (1000, g.fingerprint(top)?);
    let start = std::sync::Barrier::new(2);
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                // Both ask for the use lists before there are any.
                start.wait();
                assert_eq!(
                    (g.users(g.operands(top)[0]).count(), g.fingerprint(top).unwrap()),
                    expected
                );
            });
        }
    });
    Ok(())
}

#[test]
fn use_lists_catch_up_while_another_thread_clones_or_verifies() -> Outcome {
    let (mut g, [x, y]) = with_params();
    let mut last = x;
    for round in 1..=100 {
        last = (0..20).try_fold(last, |last, _| g.ins().add_i(last, y))?;
        let start = std::sync::Barrier::new(2);
        thread::scope(|scope| {
            scope.spawn(|| {
                start.wait();
                assert_eq!(g.users(y).count(), 20 * round);
            });
            start.wait();
            assert_eq!(g.clone().users(y).count(), 20 * round);
            g.verify()
        })?;
    }
    Ok(())
}

#[test]
fn a_clone_is_independent() -> Outcome {
    let (g, top) = a_ladder()?;
    let (before, mut clone) = (picture(&g), g.clone());
    assert_eq!(picture(&clone), before);
    clone.replace(top, g.operands(top)[0])?;
    clone.remove_dead(&[top])?;
    assert_eq!((clone.len(), picture(&g)), (1, before));
    clone.verify()
}
