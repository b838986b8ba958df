//! The types that one random node is built around.

use fastrand::Rng;

use crate::table::{OpcodeInfo, TypeRule};
use crate::{Lane, Type};

/// A lane and a length. Checks mostly want a node's types to agree, so all come from here.
#[derive(Clone, Copy)]
pub(super) struct Theme {
    vector: Type,
    /// What `num` stands for: the vector, or its lane.
    number: Type,
    lane: Lane,
}

impl Theme {
    /// A theme that the row allows. It has the length of `nearby` if that fits, so that nodes connect.
    pub fn new(rng: &mut Rng, opcode: OpcodeInfo, nearby: Option<Type>) -> Theme {
        const USUAL: [Lane; 6] = [Lane::I8, Lane::I16, Lane::I32, Lane::I64, Lane::F32, Lane::F64];
        let (lanes, nearby) = (opcode.lanes(), nearby.filter(|ty| ty.is_vector()));
        let fitting =
            nearby.and_then(Type::lane).filter(|&it| lanes.is_empty() || lanes.contains(it));
        let lane = fitting.unwrap_or_else(|| {
            let own = lanes.iter().nth(rng.u32(..lanes.iter().count().max(1) as u32) as usize);
            own.unwrap_or_else(|| USUAL[rng.u32(..USUAL.len() as u32) as usize])
        });
        let length = match (nearby, rng.u8(..8)) {
            (Some(ty), _) if fitting.is_some() && ty.lanes() <= 64 => ty.lanes(),
            (_, 0) => 1 << rng.u32(..6),
            _ => 16 / lane.bytes() as u32,
        };
        let vector = Type::vector(lane, length).unwrap_or(Type::I32X4);
        let is_scalar = opcode.signature().storage.has_num && rng.bool();
        Theme { vector, number: if is_scalar { lane.into() } else { vector }, lane }
    }

    /// The type for a rule that the row's other types have not decided.
    pub fn fill(self, rule: TypeRule) -> Option<Type> {
        match rule {
            TypeRule::Vec => Some(self.vector),
            TypeRule::Num => Some(self.number),
            TypeRule::Lane => Some(self.lane.into()),
            TypeRule::Like(lane) => self.number.with_lane(lane),
            TypeRule::Wide => self.number.regrouped(self.lane.wide()?),
            TypeRule::Narrow => self.number.regrouped(self.lane.narrow()?),
            TypeRule::Fixed(ty) => Some(ty),
            TypeRule::Same | TypeRule::Any | TypeRule::Kind { .. } => None,
        }
    }

    /// A type for `any`: the theme's own, or an address or indices to go with it.
    pub fn related(self, rng: &mut Rng) -> Type {
        match rng.u8(..8) {
            0..3 => self.vector,
            3 => self.lane.into(),
            4 => self.vector.with_lane(Lane::I32).unwrap_or(self.vector),
            5 => Type::I32,
            _ => Type::I64,
        }
    }
}
