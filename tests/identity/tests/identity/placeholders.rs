//! Filling placeholders, in a graph with use lists and in one without.

use node_catalog::{NodeId, Type};

use crate::support::Outcome;
use crate::support::small::Graph;

/// Runs `test` on a graph that has a parameter and a placeholder, once for each kind of graph.
fn either_way(test: impl Fn(&mut Graph, NodeId, NodeId) -> Outcome) -> Outcome {
    for has_use_lists in [false, true] {
        let mut g = Graph::new();
        let (x, later) = (g.ins().param(0)?, g.placeholder(Type::I32)?);
        if has_use_lists {
            assert_eq!(g.users(x).count(), 0);
        }
        test(&mut g, x, later)?;
        g.verify()?;
    }
    Ok(())
}

#[test]
fn a_cycle_that_avoids_the_phi_is_refused() -> Outcome {
    either_way(|g, x, later| {
        let (negated, phi) = (g.ins().neg(later)?, g.ins().phi(&[x, later])?);
        let error = g.replace(later, negated).unwrap_err().to_string();
        assert!(error.contains("cycle"), "{error}");
        g.replace(later, phi).map(drop)
    })
}

#[test]
fn a_user_may_refuse() -> Outcome {
    either_way(|g, x, later| {
        let (zero, wide) = (g.ins().zero(later)?, g.ins().const_(64)?);
        let error = g.replace(later, wide).unwrap_err().to_string();
        assert!(error.contains("from i32 to i64"), "{error}");
        g.replace(later, x)?;
        assert_eq!(g.ins().zero(x)?, zero);
        Ok(())
    })
}

#[test]
fn a_removed_user_stays_removed() -> Outcome {
    either_way(|g, x, later| {
        let (dead, other) = (g.ins().neg(later)?, g.placeholder(Type::I32)?);
        // Finds the users of both.
        g.replace(other, x)?;
        g.remove_dead(&[x, later])?;
        g.replace(later, x)?;
        assert_ne!(g.ins().neg(x)?, dead);
        Ok(())
    })
}

#[test]
fn an_older_node_may_become_a_user() -> Outcome {
    either_way(|g, x, later| {
        let (phi, other) = (g.ins().phi(&[x])?, g.placeholder(Type::I32)?);
        g.replace(other, x)?;
        g.set_operands(phi, &[x, later])?;
        g.replace(later, phi)?;
        assert_eq!(g.operands(phi), [x, phi]);
        Ok(())
    })
}

#[test]
fn users_that_become_equal_merge_upwards() -> Outcome {
    either_way(|g, x, later| {
        let (old, new) = (g.ins().neg(x)?, g.ins().neg(later)?);
        let (old_user, new_user) = (g.ins().add(old, x)?, g.ins().add(new, later)?);
        assert_eq!(g.replace(later, x)?, [(new, old), (new_user, old_user)]);
        Ok(())
    })
}
