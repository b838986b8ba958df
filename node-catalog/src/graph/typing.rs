//! What a row's types mean: checks a draft's operands and works out its results.

use alloc::{format, string::String, string::ToString, vec::Vec};

use super::candidate::{Candidate, Hooks, Infer, rejected};
use super::draft::Draft;
use super::key::{HasKey, Key};
use super::{AnyGraph, store::Store};
use crate::attribute::pool::Positions;
use crate::table::{
    Property, Source, TypeRule,
    rows::{BeyondPlan, Signature},
};
use crate::{Error, ErrorKind, Lane, LaneSet, NodeId, Type, Value};

/// Where the attributes of a draft are.
#[derive(Clone, Copy)]
pub(crate) enum Attributes<'a> {
    Held(&'a dyn Positions),
    Pooled(u32),
}

impl AnyGraph {
    /// Checks the graph's draft and fills in its result types.
    pub(super) fn check_draft(&mut self, attributes: Attributes<'_>) -> Result<(), Error> {
        let mut results = core::mem::take(&mut self.draft.results);
        results.resize(self.draft.key().result_count(), Type::VOID);
        let checked = self.check(&self.draft.key(), attributes, &mut results);
        self.draft.results = results;
        checked
    }

    /// Checks a key and fills in its result types. For a row with no result there may be room for one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn check(
        &self,
        request: &impl HasKey,
        attributes: Attributes<'_>,
        results: &mut [Type],
    ) -> Result<(), Error> {
        let key = request.key();
        let storage = &key.signature.storage;
        let is_planned = match key.form.fixed {
            true => storage.plan.accept(key.types, results),
            false => storage.plan.accept_spread(key.types, results),
        };
        if is_planned && storage.beyond_plan == BeyondPlan::Nothing {
            return Ok(());
        }
        if is_planned {
            let attributes = self.held(attributes, key.signature);
            if storage.beyond_plan == BeyondPlan::Checks {
                let copy = request.copy();
                let candidate = Candidate { graph: self, key: copy.key(), attributes, results };
                let Err(error) = candidate.passes() else { return Ok(()) };
                let held = Attributes::Held(attributes);
                return Err(self.as_passed(error, &request.copy(), held, results));
            }
            if storage.beyond_plan == BeyondPlan::ValueType
                && let (Some(value), [ty]) = (constant_value(attributes), &mut *results)
            {
                *ty = value.ty();
                return Ok(());
            }
        }
        self.check_further(&request.copy(), is_planned, attributes, results)
    }

    /// [`AnyGraph::check`] for the key of the node at `first`, with other merged attributes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn check_again(
        &self,
        first: NodeId,
        request: &impl HasKey,
        attributes: Attributes<'_>,
        results: &mut [Type],
    ) -> Result<(), Error> {
        self.check(request, attributes, results)?;
        if request.key().signature.infers() {
            self.check_types_stay(first, results)
        } else {
            Ok(())
        }
    }

    /// Whether `results` are the types that the node at `first` has.
    #[inline]
    pub(super) fn check_types_stay(&self, first: NodeId, results: &[Type]) -> Result<(), Error> {
        let records = &self.store.records[first.index()..][..results.len()];
        match records.iter().zip(results).position(|(record, &ty)| record.ty != ty) {
            Some(at) => Err(self.type_change(first.plus(at), records[at].ty, results[at])),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn held<'a>(&'a self, attributes: Attributes<'a>, signature: &Signature) -> &'a dyn Positions {
        match (attributes, signature.storage.pool) {
            (Attributes::Held(attributes), _) => attributes,
            (Attributes::Pooled(index), Some(pool)) => self.pools.at(pool).get(index),
            (Attributes::Pooled(_), None) => &(),
        }
    }

    fn check_further(
        &self,
        request: &dyn HasKey,
        is_planned: bool,
        attributes: Attributes<'_>,
        results: &mut [Type],
    ) -> Result<(), Error> {
        let key = request.key();
        let results = &mut results[..key.result_count()];
        match is_planned && (!key.signature.storage.has_kinds || self.has_its_kinds(key)) {
            true => self.check_by_hooks(key, attributes, results),
            false => self.check_key_by_rules(key, attributes, results),
        }
        .map_err(|error| self.as_passed(error, request, attributes, results))
    }

    /// Blames an operand under the name that the caller passed it as.
    #[cold]
    fn as_passed(
        &self,
        error: Error,
        request: &dyn HasKey,
        attributes: Attributes<'_>,
        results: &mut [Type],
    ) -> Error {
        let key = request.key();
        let Some((a, b)) = key.commutative_pair().filter(|_| key.swapped) else { return error };
        let (mut words, mut types) = (key.words.to_vec(), key.types.to_vec());
        words.swap(a, b);
        types.swap(a, b);
        let as_passed = Key { words: &words, types: &types, ..key };
        self.check_key_by_rules(as_passed, attributes, results).err().unwrap_or(error)
    }

    fn has_its_kinds(&self, key: Key<'_>) -> bool {
        let fits = |rule, &ty: &Type| {
            !matches!(rule, TypeRule::Kind { .. }) || self.store.is_of_kind(ty, rule)
        };
        let given = key.signature.results.iter().filter(|result| result.source == Source::Given);
        let mut operands = key.signature.operands.iter().zip(key.spans());
        operands.all(|(operand, span)| key.types[span].iter().all(|ty| fits(operand.ty, ty)))
            && given.zip(key.given()).all(|(result, ty)| fits(result.ty, ty))
    }

    /// The whole check of a draft, without the signature's plan.
    pub(super) fn check_by_rules(
        &self,
        draft: &Draft,
        attributes: Attributes<'_>,
        results: &mut Vec<Type>,
    ) -> Result<(), Error> {
        results.resize(draft.key().result_count(), Type::VOID);
        self.check_key_by_rules(draft.key(), attributes, results)
    }

    fn check_key_by_rules(
        &self,
        key: Key<'_>,
        attributes: Attributes<'_>,
        results: &mut [Type],
    ) -> Result<(), Error> {
        let (signature, count) = (key.signature, results.len());
        let given_outputs =
            || signature.outputs(count).filter(|result| result.source != Source::Derived);
        let operands = || signature.operands.iter().zip(key.spans());

        let mut bindings = Bindings::new(signature);
        for (operand, span) in operands() {
            key.types[span].iter().take(1).for_each(|&ty| bindings.bind(operand.ty, ty));
        }
        given_outputs().zip(key.given()).for_each(|(result, &ty)| bindings.bind(result.ty, ty));

        let wrong = |place, rule, found: String| -> Error {
            let (opcode, expected) = (key.name(&self.store), bindings.describe(self, rule));
            ErrorKind::WrongType { opcode, place, expected, found }.into()
        };
        for (operand, span) in operands().filter(|(operand, _)| operand.ty != TypeRule::Any) {
            for (position, &ty) in span.clone().zip(&key.types[span]) {
                if !bindings.allows(&self.store, operand.ty, ty) {
                    return Err(wrong(
                        key.describe_operand(position),
                        operand.ty,
                        self.type_name(ty),
                    ));
                }
            }
        }

        let mut given = key.given().iter();
        for (result, ty) in signature.outputs(count).zip(results.iter_mut()) {
            let place = || format!("result `{}`", result.name);
            *ty = match (result.source, result.ty) {
                // Left to an `infer` function or a constant's value.
                (Source::Derived, TypeRule::Any | TypeRule::Kind { .. }) => Type::VOID,
                (Source::Derived, rule) => match bindings.expected(rule) {
                    Some(ty) => ty,
                    None if signature.infers() || signature.has(Property::Constant) => Type::VOID,
                    None => {
                        let has_none = operands().any(|(_, span)| span.is_empty());
                        let found = if has_none {
                            "no operand that decides it"
                        } else {
                            "no such type for these operands"
                        };
                        return Err(wrong(place(), rule, found.into()));
                    }
                },
                (_, rule) => match given.next() {
                    Some(&ty) if !bindings.allows(&self.store, rule, ty) => {
                        return Err(wrong("given type".into(), rule, self.type_name(ty)));
                    }
                    ty => ty.copied().unwrap_or(Type::VOID),
                },
            };
        }
        self.check_by_hooks(key, attributes, results)
    }

    #[inline(always)]
    fn check_by_hooks(
        &self,
        key: Key<'_>,
        attributes: Attributes<'_>,
        results: &mut [Type],
    ) -> Result<(), Error> {
        let signature = key.signature;
        let attributes = self.held(attributes, signature);
        if signature.has(Property::Constant) {
            self.type_constant(key, attributes, results)?;
        }
        let Some(hooks) = signature.storage.hooks else { return Ok(()) };
        if let Some(infer) = hooks.infer {
            self.infer(infer, key, attributes, results)?;
        }
        Candidate { graph: self, key, attributes, results }.passes()
    }

    /// Gives a constant the type of its value.
    fn type_constant(
        &self,
        key: Key<'_>,
        attributes: &dyn Positions,
        results: &mut [Type],
    ) -> Result<(), Error> {
        let (Some(value), [ty]) = (constant_value(attributes), &mut *results) else {
            return Ok(());
        };
        let is_open = *ty == Type::VOID && key.given().is_empty();
        if !is_open && *ty != value.ty() {
            let (expected, found) = (self.type_name(*ty), value.ty().to_string());
            let (opcode, place) = (key.name(&self.store), "the value".into());
            return Err(ErrorKind::WrongType { opcode, place, expected, found }.into());
        }
        *ty = value.ty();
        self.check_late_results(key, results)
    }

    fn infer(
        &self,
        infer: Infer,
        key: Key<'_>,
        attributes: &dyn Positions,
        results: &mut [Type],
    ) -> Result<(), Error> {
        let candidate = Candidate { graph: self, key, attributes, results: &[] };
        let derived = key.signature.outputs(results.len()).zip(results.iter_mut());
        let mut derived = derived.filter(|(result, _)| result.source == Source::Derived);
        infer(&candidate, &mut derived.by_ref().map(|(_, ty)| ty))
            .map_err(|message| rejected(self, key.opcode, message))?;
        for ty in results.iter_mut() {
            *ty = self
                .store
                .live_type(*ty, || format!("{}: inferred type", key.name(&self.store)))?;
        }
        self.check_late_results(key, results)
    }

    /// Holds result types that came from a value or a function to what the row says of them.
    #[inline]
    fn check_late_results(&self, key: Key<'_>, results: &[Type]) -> Result<(), Error> {
        if key.signature.results.iter().all(|result| result.ty == TypeRule::Any) {
            return Ok(());
        }
        let mut bindings = Bindings::new(key.signature);
        for (operand, span) in key.signature.operands.iter().zip(key.spans()) {
            key.types[span].iter().take(1).for_each(|&ty| bindings.bind(operand.ty, ty));
        }
        for (result, &ty) in key.signature.outputs(results.len()).zip(results) {
            bindings.bind(result.ty, ty);
            if !bindings.allows(&self.store, result.ty, ty) {
                return Err(ErrorKind::WrongType {
                    opcode: key.name(&self.store),
                    place: format!("result `{}`", result.name),
                    expected: bindings.describe(self, result.ty),
                    found: self.type_name(ty),
                }
                .into());
            }
        }
        Ok(())
    }

    /// A type for a message: `f32x4`, or `Pointer %3`.
    pub(crate) fn type_name(&self, ty: Type) -> String {
        match ty.node().and_then(|node| self.info(node)) {
            Some(kind) => format!("{} {ty}", kind.name()),
            None => ty.to_string(),
        }
    }
}

#[inline(always)]
fn constant_value(attributes: &dyn Positions) -> Option<&Value> {
    attributes.position(0)?.downcast_ref()
}

impl Store {
    #[inline]
    fn is_of_kind(&self, ty: Type, kind: TypeRule) -> bool {
        let (Some(node), TypeRule::Kind { first, len, .. }) = (ty.node(), kind) else {
            return false;
        };
        self.record(node).row().is_some_and(|opcode| opcode.wrapping_sub(first) < len)
    }
}

impl Signature {
    #[inline]
    pub(super) fn infers(&self) -> bool {
        self.storage.hooks.is_some_and(Hooks::infers)
    }
}

/// What a row's type names stand for in one node. The first type that could be right decides.
#[derive(Clone, Copy)]
pub(crate) struct Bindings {
    lanes: LaneSet,
    has_num: bool,
    lane: Option<Lane>,
    vec: Option<Type>,
    num: Option<Type>,
    same: Option<Type>,
    /// The first `mask`, `wide` or the like, which gives the length if no `vec` or `num` does.
    related: Option<(TypeRule, Type)>,
}

impl Bindings {
    pub fn new(signature: &Signature) -> Bindings {
        let lanes = signature.lanes;
        Bindings {
            lanes,
            has_num: signature.storage.has_num,
            lane: lanes.single(),
            vec: None,
            num: None,
            same: None,
            related: None,
        }
    }

    #[inline]
    pub fn bind(&mut self, rule: TypeRule, ty: Type) {
        let slot = match rule {
            TypeRule::Vec if ty.is_vector() => &mut self.vec,
            TypeRule::Num => &mut self.num,
            TypeRule::Lane if ty.is_scalar() => &mut None,
            TypeRule::Same => return self.same = self.same.or(Some(ty)),
            TypeRule::Like(_) | TypeRule::Wide | TypeRule::Narrow
                if ty.is_vector() || self.has_num =>
            {
                return self.related = self.related.or(Some((rule, ty)));
            }
            _ => return,
        };
        let Some(lane) = ty.lane() else { return };
        if self.lane.map_or(self.lanes.is_empty() || self.lanes.contains(lane), |own| own == lane) {
            self.lane = Some(lane);
            slot.get_or_insert(ty);
        }
    }

    pub fn lane(&self) -> Option<Lane> {
        self.lane
    }

    /// The type that `mask`, `wide` and the like are relative to.
    #[inline]
    fn base(&self) -> Option<Type> {
        self.vec.or(self.num).or_else(|| match self.related? {
            (TypeRule::Like(_), ty) => ty.with_lane(self.lane?),
            (_, ty) => ty.regrouped(self.lane?),
        })
    }

    /// The one type that `rule` can be, if that is decided.
    #[inline]
    pub fn expected(&self, rule: TypeRule) -> Option<Type> {
        match rule {
            TypeRule::Vec => self.base().filter(|ty| ty.is_vector()),
            TypeRule::Num => self.num.or_else(|| self.base()),
            TypeRule::Lane => self.lane.map(Type::scalar),
            // With no lane in sight, a `mask` can still say how long the others are.
            TypeRule::Like(lane) => match (self.base(), self.related) {
                (Some(ty), _) | (None, Some((TypeRule::Like(_), ty))) => ty.with_lane(lane),
                _ => None,
            },
            TypeRule::Wide => self.base()?.regrouped(self.lane?.wide()?),
            TypeRule::Narrow => self.base()?.regrouped(self.lane?.narrow()?),
            TypeRule::Same => self.same,
            TypeRule::Fixed(ty) => Some(ty),
            TypeRule::Any | TypeRule::Kind { .. } => None,
        }
    }

    #[inline]
    pub fn allows(&self, store: &Store, rule: TypeRule, ty: Type) -> bool {
        match rule {
            TypeRule::Any => true,
            TypeRule::Kind { .. } => store.is_of_kind(ty, rule),
            _ => self.expected(rule) == Some(ty),
        }
    }

    #[cold]
    fn describe(&self, graph: &AnyGraph, rule: TypeRule) -> String {
        if let Some(ty) = self.expected(rule) {
            return graph.type_name(ty);
        }
        let lanes: Vec<_> = match self.lane {
            Some(lane) => [lane.name()].into(),
            None => self.lanes.iter().map(Lane::name).collect(),
        };
        let of_lanes =
            if lanes.is_empty() { String::new() } else { format!(" of {}", lanes.join(" or ")) };
        let base = self.base().map_or_else(|| "`vec`".into(), |ty| ty.to_string());
        match rule {
            TypeRule::Vec => format!("a vector{of_lanes}"),
            TypeRule::Num => format!("a scalar or vector{of_lanes}"),
            TypeRule::Lane => format!("a scalar{of_lanes}"),
            TypeRule::Like(lane) => format!("a vector of {lane}"),
            TypeRule::Wide => format!("the size of {base} in lanes twice as wide"),
            TypeRule::Narrow => format!("the size of {base} in lanes half as wide"),
            TypeRule::Kind { name, .. } => format!("a type of kind {name}"),
            _ => rule.to_string(),
        }
    }
}
