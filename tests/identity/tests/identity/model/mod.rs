//! Random builds and edits, on a graph and on a naive model of one.

mod compare;
mod naive;

use fastrand::Rng;
use node_catalog::{ErrorKind, NodeId, Parts, Type};
use test_tables::forms::{Access, Callee, Graph, Node as Request};

use self::compare::{assert_copied, assert_order, assert_same, assert_users};
use self::naive::{Model, Node};
use crate::support::{Outcome, picture};

const SEEDS: u64 = 40;
const STEPS: usize = 120;

#[test]
fn a_graph_behaves_as_the_model() {
    (0..SEEDS).for_each(|seed| run(seed, Graph::new()));
}

#[test]
fn it_still_does_with_every_hash_zero() {
    for seed in SEEDS..2 * SEEDS {
        let mut g = Graph::new();
        g.collide_all_hashes();
        run(seed, g);
    }
}

/// Until something merges, such a graph has neither use lists nor back links.
#[test]
fn so_does_a_graph_whose_only_edits_fill_placeholders() -> Outcome {
    for seed in 0..10 * SEEDS {
        println!("seed {seed}");
        let mut session =
            Session { g: Graph::new(), model: Model::default(), rng: Rng::with_seed(seed) };
        if seed % 4 == 0 {
            session.g.collide_all_hashes();
        }
        let mut open = Vec::new();
        for _ in 0..30 {
            match session.rng.u8(..12) {
                0..3 => open.push(session.placeholder(Type::I32)),
                3..5 if !open.is_empty() => {
                    let old = open.swap_remove(session.rng.usize(..open.len()));
                    session.fill(old);
                }
                5 if seed % 3 == 0 => {
                    let roots: Vec<_> = (0..6).map(|_| session.any()).chain(open.clone()).collect();
                    assert_eq!(session.g.remove_dead(&roots)?, session.model.remove_dead(&roots));
                }
                _ => _ = session.build_any(),
            }
        }
        open.into_iter().for_each(|old| session.fill(old));
        assert_same(&session.g, &session.model);
        session.g.verify()?;
    }
    Ok(())
}

fn run(seed: u64, g: Graph) {
    // Shown only on failure, where the last one printed is to blame.
    println!("seed {seed}");
    let mut session = Session { g, model: Model::default(), rng: Rng::with_seed(seed) };
    for _ in 0..STEPS {
        session.step().unwrap();
        assert_same(&session.g, &session.model);
    }
}

struct Session {
    g: Graph,
    model: Model,
    rng: Rng,
}

impl Session {
    fn step(&mut self) -> Outcome {
        let id = self.any();
        match self.rng.u8(..40) {
            0..20 => _ = self.build_any(),
            20..27 => self.replace_like(id),
            27..29 => {
                let old = self.pick(|ty| ty == Type::TYPE).unwrap_or(id);
                self.replace_like(old);
            }
            29..33 => self.set_operands(id),
            33 => self.build_loop(),
            34 => self.build_recursive_type(),
            35 => {
                let roots: Vec<_> = (0..12).map(|_| self.any()).collect();
                assert_eq!(self.g.remove_dead(&roots)?, self.model.remove_dead(&roots));
            }
            36 => assert_users(&self.g, &self.model, id),
            37 => assert_order(&self.g, &self.model, id),
            38 => self.copy_into_itself(id)?,
            _ => self.compact()?,
        }
        Ok(())
    }

    /// Any id that still means something, old ones too.
    fn pick(&mut self, fits: impl Fn(Type) -> bool) -> Option<NodeId> {
        let ids = (0..self.g.id_bound()).map(NodeId::from_index);
        let ids: Vec<_> = ids.filter(|&id| self.model.ty(id).is_some_and(&fits)).collect();
        self.rng.choice(ids)
    }

    fn any(&mut self) -> NodeId {
        self.pick(|_| true).unwrap_or_else(|| self.value(Type::I32))
    }

    fn value(&mut self, ty: Type) -> NodeId {
        let ty = self.g.resolve_type(ty);
        let old = self.pick(|found| found == ty).filter(|_| self.rng.u8(..8) > 0);
        old.unwrap_or_else(|| {
            let index = self.rng.u32(..4);
            self.build(Request::Param { index, ty })
        })
    }

    fn values(&mut self, ty: Type) -> Vec<NodeId> {
        (0..self.rng.u8(..3)).map(|_| self.value(ty)).collect()
    }

    fn ty(&mut self) -> Type {
        let declared = self.pick(|ty| ty == Type::TYPE).filter(|_| self.rng.bool());
        declared.map_or(Type::I32, Type::declared_by)
    }

    fn pointer(&mut self, pointee: Type) -> Type {
        Type::declared_by(self.build(Request::Pointer { pointee, space: 0 }))
    }

    fn build_any(&mut self) -> NodeId {
        let (a, b, ty) = (self.value(Type::I32), self.value(Type::I32), self.ty());
        let request = match self.rng.u8(..17) {
            0..3 => Request::NegI { a },
            3..5 => Request::AddI { a, b },
            5..7 => Request::SubI { a, b, flags: self.rng.u8(..), line: 0 },
            7 => Request::AddCarryI { a, b },
            8 => Request::DivI { a, b },
            9 => Request::Sum { first: a, rest: self.values(Type::I32) },
            10 => Request::Phi { first: self.value(ty), rest: self.values(ty) },
            11 => Request::Array { element: ty, length: a },
            12 => Request::Struct { members: vec![ty] },
            13 => Request::Alloca { ty: self.pointer(ty) },
            14 => Request::Call {
                memory: self.value(Type::MEMORY),
                arguments: self.values(ty),
                frame: self.values(Type::I32),
                callee: Callee::Own,
                values_types: vec![ty; self.rng.usize(..3)],
            },
            kind => {
                let (memory, pointer) = (self.value(Type::MEMORY), self.pointer(ty));
                let address = self.value(pointer);
                let access =
                    Access { ty, align: 1 << self.rng.u8(..4), volatile: self.rng.u8(..5) == 0 };
                match kind {
                    15 => Request::Load { memory, address, access, value_type: ty },
                    _ => Request::Store { memory, address, value: a, access },
                }
            }
        };
        let id = self.build(request.clone());
        // A near twin, so that a later replacement has something to merge.
        let twin = request.map_operands(|operand| if operand == a { b } else { operand });
        if self.rng.bool() { self.build(twin) } else { id }
    }

    fn build(&mut self, request: Request<NodeId>) -> NodeId {
        let Parts { opcode, operands, counts, attributes, types } = request.to_parts();
        let parts = Parts {
            opcode,
            operands: operands.into_iter().copied().collect(),
            counts,
            attributes,
            types,
        };
        let next = NodeId::from_index(self.g.id_bound());
        let id =
            if self.rng.bool() { request.build(&mut self.g) } else { self.g.build_parts(&parts) }
                .unwrap();
        let node = Node { parts: Some(parts), types: self.g.result_types(id).into() };
        assert_eq!(self.model.build(next, &node), self.model.resolve(id), "{request:?}");
        id
    }

    fn placeholder(&mut self, ty: Type) -> NodeId {
        let id = self.g.placeholder(ty).unwrap();
        self.model.build(id, &Node { parts: None, types: vec![ty] })
    }

    fn build_loop(&mut self) {
        let (first, b) = (self.value(Type::I32), self.value(Type::I32));
        let back = self.placeholder(Type::I32);
        let phi = self.build(Request::Phi { first, rest: vec![back] });
        let next = self.build(Request::AddCarryI { a: phi, b });
        assert_same(&self.g, &self.model);
        self.replace(back, next);
    }

    fn build_recursive_type(&mut self) {
        let open = self.placeholder(Type::TYPE);
        let pointer = self.pointer(Type::declared_by(open));
        self.value(Type::declared_by(open));
        let length = self.value(Type::I32);
        let array = self.build(Request::Array { element: pointer, length });
        assert_same(&self.g, &self.model);
        self.replace(open, array);
    }

    /// Replaces a placeholder by something that makes no illegal cycle.
    fn fill(&mut self, old: NodeId) {
        let (mut new, mut expected) = (self.pick_like(old), self.model.clone());
        expected.replace(old, new);
        if self.g.resolve(new) == old || expected.has_illegal_cycle() {
            new = self.build(Request::Param { index: 9, ty: Type::I32 });
        }
        self.replace(old, new);
    }

    fn replace_like(&mut self, old: NodeId) {
        let new = self.pick_like(old);
        self.replace(old, new);
    }

    fn pick_like(&mut self, id: NodeId) -> NodeId {
        let ty = self.model.ty(id);
        self.pick(|other| Some(other) == ty).unwrap()
    }

    fn replace(&mut self, old: NodeId, new: NodeId) {
        let types = self.g.declared_type(old).zip(self.g.declared_type(new));
        if let Some((from, to)) = types.filter(|_| self.loses_a_needed_pointer(old, new)) {
            let before = picture(&self.g);
            let error = self.g.replace_type(from, to).unwrap_err();
            assert!(matches!(error.kind(), ErrorKind::TypeChange { .. } | ErrorKind::Cycle(_)));
            return assert_eq!(picture(&self.g), before);
        }
        let mut expected = self.model.clone();
        expected.replace(old, new);
        let retired = self.g.resolve(old);
        self.edit(expected, Some(retired), |g| match types {
            Some((from, to)) => g.replace_type(from, to),
            None => g.replace(old, new),
        });
    }

    fn loses_a_needed_pointer(&self, old: NodeId, new: NodeId) -> bool {
        let (model, old) = (&self.model, Some(Type::declared_by(self.model.resolve(old))));
        let needs_it = |node: &Node| match &node.parts {
            Some(parts) if node.is("Load") || node.is("Store") => {
                model.ty(parts.operands[1]) == old
            }
            _ => node.is("Alloca") && Some(node.types[0]) == old,
        };
        !model.nodes[&model.owner(new).unwrap()].is("Pointer") && model.nodes.values().any(needs_it)
    }

    fn set_operands(&mut self, id: NodeId) {
        let node = self.model.nodes[&self.model.owner(id).unwrap()].clone();
        let Parts { mut operands, mut counts, .. } = node.parts.clone().unwrap();
        if let Some(at) = self.rng.choice(0..operands.len()) {
            operands[at] = self.pick_like(operands[at]);
        }
        if (node.is("Sum") || node.is("Phi")) && self.rng.bool() {
            operands.resize(self.rng.usize(1..5), operands[0]);
            counts = vec![operands.len() as u32 - 1];
        }
        let mut expected = self.model.clone();
        expected.set_operands(id, &operands, counts);
        self.edit(expected, None, |g| g.set_operands(id, &operands));
    }

    /// An edit that makes an illegal cycle must be refused, or caught by `verify`. It is then undone.
    fn edit(
        &mut self,
        expected: Model,
        retired: Option<NodeId>,
        edit: impl FnOnce(&mut Graph) -> Outcome<Vec<(NodeId, NodeId)>>,
    ) {
        let before = self.g.clone();
        let outcome = edit(&mut self.g);
        if expected.has_illegal_cycle() {
            let error = match outcome {
                Ok(_) => std::mem::replace(&mut self.g, before).verify().unwrap_err(),
                Err(error) => error,
            };
            return assert!(matches!(error.kind(), ErrorKind::Cycle(_)), "{error}");
        }
        let mut merged = outcome.unwrap();
        merged.sort();
        let ids = (0..before.id_bound()).map(NodeId::from_index);
        let were_live = ids.filter(|&id| before.resolve(id) == id && Some(id) != retired);
        let moved = were_live.map(|id| (id, self.g.resolve(id))).filter(|(id, now)| id != now);
        assert_eq!(merged, moved.collect::<Vec<_>>());
        self.model = expected;
    }

    fn copy_into_itself(&mut self, root: NodeId) -> Outcome {
        let (input, substitute) = (self.value(Type::I32), self.value(Type::I32));
        let source = self.g.clone();
        let map = self.g.copy_from(&source, &[root], &[(input, substitute)])?;
        assert_eq!(map[input], self.g.resolve(substitute));
        assert!(self.g.contains(map[root]));
        assert_copied(&source, &self.g, &map, Some(input));
        self.model = Model::read(&self.g);
        Ok(())
    }

    fn compact(&mut self) -> Outcome {
        let (compacted, map) = self.g.compact()?;
        assert_copied(&self.g, &compacted, &map, None);
        for id in (0..self.g.id_bound()).map(NodeId::from_index) {
            assert_eq!(map.get(id).is_some(), self.g.contains(id));
        }
        assert_eq!(compacted.len(), self.g.len());
        for id in self.g.nodes() {
            assert_eq!(compacted.fingerprint(map[id])?, self.g.fingerprint(id)?);
        }
        (self.model, self.g) = (Model::read(&compacted), compacted);
        Ok(())
    }
}
