//! Where a graph keeps attributes: one typed vector for each list of fields in the table.
//!
//! A list of fields is a nest of pairs, `(Field<A>, (Field<B>, ()))`, and its values are
//! `(A, (B, ()))`. Constructors and views use a [`Pool`] directly. Algorithms that know no catalog
//! use it as an [`AnyPool`].

use alloc::vec::Vec;
use core::any::Any;
use core::cmp::Ordering;
use core::hash::{BuildHasher, Hasher};

use foldhash::fast::{FixedState, FoldHasher};

use super::argument::Argument;
use super::field::{Codec, Field, Marks, Merged};
use super::{Data, DataError, FieldSchema, Fields, Scope};
use crate::{Type, table::AttributeInfo};

/// The pools of one catalog. The macro implements this.
pub trait Pools: Send + Sync + 'static {
    fn get(&self, pool: u16) -> Option<&dyn AnyPool>;
    fn get_mut(&mut self, pool: u16) -> Option<&mut dyn AnyPool>;
}

impl dyn Pools {
    /// A pool that a signature names.
    #[inline]
    pub(crate) fn at(&self, pool: u16) -> &dyn AnyPool {
        self.get(pool).expect("the table names only its own pools")
    }

    #[inline]
    pub(crate) fn at_mut(&mut self, pool: u16) -> &mut dyn AnyPool {
        self.get_mut(pool).expect("the table names only its own pools")
    }
}

/// Typed access to pool number `N`. Two pools may have the same fields, hence the number.
pub trait HasPool<const N: u16, L: FieldList> {
    fn pool(&self) -> &Pool<L>;
    fn pool_mut(&mut self) -> &mut Pool<L>;
}

/// The attributes of every node with the fields `L`.
#[derive(Debug)]
pub struct Pool<L: FieldList>(pub(crate) Vec<L::Values>);

impl<L: FieldList> Pool<L> {
    #[inline]
    pub fn at(&self, index: u32) -> &L::Values {
        &self.0[index as usize]
    }

    #[inline]
    pub(crate) fn push(&mut self, values: L::Values) -> u32 {
        if L::LEN == 0 {
            return 0;
        }
        if self.0.len() == self.0.capacity() {
            core::hint::cold_path();
            // Reallocation is much of the cost of a small graph, so the first steps are long.
            let more = if self.0.is_empty() { 1000 } else { 4000 } / size_of::<L::Values>().max(16);
            self.0.reserve(more.max(32));
        }
        self.0.push(values);
        self.0.len() as u32 - 1
    }
}

impl<L: FieldList> Default for Pool<L> {
    fn default() -> Self {
        Pool(Vec::new())
    }
}

impl<L: FieldList> Clone for Pool<L> {
    fn clone(&self) -> Self {
        Pool(self.0.clone())
    }
}

/// Most tables have these pools, for inputs and constants. A user's debug build takes generic code from
/// the crates below where it can, and so need not compile it.
#[cfg(debug_assertions)]
pub fn common_pools() -> [alloc::boxed::Box<dyn AnyPool>; 2] {
    fn pool<T: super::Attribute>() -> alloc::boxed::Box<dyn AnyPool> {
        alloc::boxed::Box::new(Pool::<(Field<T>, ())>::default().clone())
    }
    [pool::<u32>(), pool::<crate::Value>()]
}

/// What was given for the attribute at a position.
pub type DataAt<'a, 'data> = &'a dyn Fn(usize) -> Option<&'data Data>;

pub trait FieldList: Sized + 'static {
    type Values: Clone + Send + Sync + Positions + Arguments<Self>;

    const LEN: usize;
    const MERGED: Merged;

    fn to_fields(values: &Self::Values, names: &[AttributeInfo], fields: &mut Fields);
    /// Reads the last `LEN` of the fields `names`.
    fn from_data(data: DataAt<'_, '_>, names: &[AttributeInfo]) -> Result<Self::Values, DataError>;
    fn schemas(names: &[AttributeInfo], schemas: &mut Vec<FieldSchema>);
}

impl FieldList for () {
    type Values = ();

    const LEN: usize = 0;
    const MERGED: Merged = Merged::Both;

    fn to_fields((): &(), _: &[AttributeInfo], _: &mut Fields) {}

    fn from_data(_: DataAt<'_, '_>, _: &[AttributeInfo]) -> Result<(), DataError> {
        Ok(())
    }

    fn schemas(_: &[AttributeInfo], _: &mut Vec<FieldSchema>) {}
}

impl<T, C, M, Rest> FieldList for (Field<T, C, M>, Rest)
where
    T: Clone + Send + Sync + 'static,
    C: Codec<T>,
    M: Marks<T>,
    Rest: FieldList,
{
    type Values = (T, Rest::Values);

    const LEN: usize = 1 + Rest::LEN;
    const MERGED: Merged = Merged::of(&[Field::<T, C, M>::MERGED, Rest::MERGED]);

    fn to_fields((value, rest): &Self::Values, names: &[AttributeInfo], fields: &mut Fields) {
        fields.push((names[0].name.into(), C::to_data(value)));
        Rest::to_fields(rest, &names[1..], fields);
    }

    #[inline]
    fn from_data(data: DataAt<'_, '_>, names: &[AttributeInfo]) -> Result<Self::Values, DataError> {
        let position = names.len() - Self::LEN;
        let value = Field::<T, C, M>::from_data(data(position), names[position].name)?;
        Ok((value, Rest::from_data(data, names)?))
    }

    fn schemas(names: &[AttributeInfo], schemas: &mut Vec<FieldSchema>) {
        schemas.push(Field::<T, C, M>::schema(names[0].name));
        Rest::schemas(&names[1..], schemas);
    }
}

/// A node's attributes, reached by position.
pub trait Positions: Any + Send + Sync {
    fn position(&self, position: usize) -> Option<&dyn Any>;
}

impl Positions for () {
    #[inline]
    fn position(&self, _: usize) -> Option<&dyn Any> {
        None
    }
}

impl<T: Any + Send + Sync, Rest: Positions> Positions for (T, Rest) {
    #[inline]
    fn position(&self, position: usize) -> Option<&dyn Any> {
        if position == 0 { Some(&self.0) } else { self.1.position(position - 1) }
    }
}

/// A value for each of the fields `L`, owned or borrowed.
pub trait Arguments<L: FieldList> {
    fn hash<H: Hasher>(&self, state: &mut H);
    fn same(&self, stored: &L::Values, scope: Scope) -> bool;
    fn merge_into(&self, stored: &mut L::Values);
    fn is_unique(&self) -> bool;
    fn each_type(&self, visit: &mut impl FnMut(Type));
    fn cloned(&self) -> L::Values;
    fn into_owned(self) -> L::Values;
}

impl Arguments<()> for () {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hash<H: Hasher>(&self, _: &mut H) {}

    #[inline]
    fn same(&self, (): &(), _: Scope) -> bool {
        true
    }

    #[inline]
    fn merge_into(&self, (): &mut ()) {}

    #[inline]
    fn is_unique(&self) -> bool {
        false
    }

    #[inline]
    fn each_type(&self, _: &mut impl FnMut(Type)) {}

    #[inline]
    fn cloned(&self) {}

    #[inline]
    fn into_owned(self) {}
}

impl<T, C, M, Rest, A, Others> Arguments<(Field<T, C, M>, Rest)> for (A, Others)
where
    T: Clone + Send + Sync + 'static,
    C: Codec<T>,
    M: Marks<T>,
    Rest: FieldList,
    A: Argument<T, C>,
    Others: Arguments<Rest>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hash<H: Hasher>(&self, state: &mut H) {
        Field::<T, C, M>::hash(&self.0, state);
        self.1.hash(state);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn same(&self, stored: &(T, Rest::Values), scope: Scope) -> bool {
        Field::<T, C, M>::same(&self.0, &stored.0, scope) && self.1.same(&stored.1, scope)
    }

    #[inline]
    fn merge_into(&self, stored: &mut (T, Rest::Values)) {
        Field::<T, C, M>::merge(&mut stored.0, &self.0);
        self.1.merge_into(&mut stored.1);
    }

    #[inline]
    fn is_unique(&self) -> bool {
        Field::<T, C, M>::is_unique(&self.0) || self.1.is_unique()
    }

    #[inline]
    fn each_type(&self, visit: &mut impl FnMut(Type)) {
        Field::<T, C, M>::each_type(&self.0, visit);
        self.1.each_type(visit);
    }

    #[inline]
    fn cloned(&self) -> (T, Rest::Values) {
        (self.0.with(T::clone), self.1.cloned())
    }

    #[inline]
    fn into_owned(self) -> (T, Rest::Values) {
        (self.0.into_owned(), self.1.into_owned())
    }
}

/// The hasher of keys. Ids never depend on it, so it is free to change.
#[inline]
pub(crate) fn hasher() -> FoldHasher<'static> {
    FixedState::with_seed(0).build_hasher()
}

/// The attributes' share of a node's hash, or `None` if they stop sharing.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn key_hash<L: FieldList>(arguments: &impl Arguments<L>) -> Option<u64> {
    if L::LEN == 0 {
        return Some(0);
    }
    if arguments.is_unique() {
        core::hint::cold_path();
        return None;
    }
    let mut state = hasher();
    arguments.hash(&mut state);
    Some(state.finish())
}

/// What interning must know of a pool's entry. One call that knows its type finds it all.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    hash: u64,
    pub(crate) index: u32,
    is_shared: bool,
    pub(crate) has_declared_types: bool,
    /// Whether entries with one key can differ.
    pub(crate) merges: bool,
}

impl Summary {
    /// For a row without attributes.
    pub(crate) const NOTHING: Summary =
        Summary { hash: 0, index: 0, is_shared: true, has_declared_types: false, merges: false };

    /// As [`key_hash`] gives it.
    #[inline(always)]
    pub(crate) fn key_hash(self) -> Option<u64> {
        if self.is_shared { Some(self.hash) } else { None }
    }
}

/// A [`Pool`] of any fields. `names` are those of the row whose attributes an entry holds.
///
/// A user's crate compiles every method for each of its pools, so they are few and small.
pub trait AnyPool {
    fn get(&self, index: u32) -> &dyn Positions;
    fn summary(&self, index: u32) -> Summary;
    fn is_unique(&self, index: u32) -> bool;
    fn same_key(&self, index: u32, other: u32) -> bool;
    fn merge(&mut self, into: u32, from: u32);
    fn each_type(&self, index: u32, visit: &mut dyn FnMut(Type));
    fn replace_by_last(&mut self, index: u32);
    fn append_fields(&self, index: u32, names: &[AttributeInfo], fields: &mut Fields);
    fn schemas(&self, names: &[AttributeInfo]) -> Vec<FieldSchema>;
    fn push_data(
        &mut self,
        data: DataAt<'_, '_>,
        names: &[AttributeInfo],
    ) -> Result<Summary, DataError>;
    /// Adds a copy of an entry of another graph, unless it has other fields.
    fn push_copy(&mut self, values: &dyn Positions) -> Option<Summary>;
    /// Drops the entries from `len` on.
    fn truncate(&mut self, len: u32);
}

impl dyn AnyPool + '_ {
    pub(crate) fn to_fields(&self, index: u32, names: &[AttributeInfo]) -> Fields {
        let mut fields = Vec::with_capacity(names.len());
        self.append_fields(index, names, &mut fields);
        fields
    }

    /// `fields` are as `to_fields` gives them.
    pub(crate) fn set_fields(
        &mut self,
        index: u32,
        fields: &Fields,
        names: &[AttributeInfo],
    ) -> Result<(), DataError> {
        self.push_data(&|position| Some(&fields[position].1), names)?;
        self.replace_by_last(index);
        Ok(())
    }

    pub(crate) fn map_types(
        &mut self,
        index: u32,
        names: &[AttributeInfo],
        map: &mut dyn FnMut(Type) -> Type,
    ) -> Result<(), DataError> {
        let mut fields = self.to_fields(index, names);
        fields.iter_mut().for_each(|(_, field)| field.map_types(map));
        self.set_fields(index, &fields, names)
    }
}

impl<L: FieldList> AnyPool for Pool<L> {
    fn get(&self, index: u32) -> &dyn Positions {
        self.at(index)
    }

    #[inline]
    fn summary(&self, index: u32) -> Summary {
        let (values, mut has_declared_types) = (self.at(index), false);
        values.each_type(&mut |ty| has_declared_types |= ty.is_declared());
        let (hash, is_shared) = match key_hash(values) {
            Some(hash) => (hash, true),
            None => (0, false),
        };
        let merges = !matches!(L::MERGED, Merged::Both);
        Summary { hash, index, is_shared, has_declared_types, merges }
    }

    fn is_unique(&self, index: u32) -> bool {
        self.at(index).is_unique()
    }

    fn same_key(&self, index: u32, other: u32) -> bool {
        self.at(index).same(self.at(other), Scope::Key)
    }

    fn merge(&mut self, into: u32, from: u32) {
        let (below, above) = self.0.split_at_mut(into.max(from) as usize);
        match into.cmp(&from) {
            Ordering::Less => above[0].merge_into(&mut below[into as usize]),
            Ordering::Greater => below[from as usize].merge_into(&mut above[0]),
            Ordering::Equal => {}
        }
    }

    fn each_type(&self, index: u32, mut visit: &mut dyn FnMut(Type)) {
        self.at(index).each_type(&mut visit);
    }

    fn replace_by_last(&mut self, index: u32) {
        if let Some(last) = self.0.pop() {
            self.0[index as usize] = last;
        }
    }

    fn append_fields(&self, index: u32, names: &[AttributeInfo], fields: &mut Fields) {
        L::to_fields(self.at(index), names, fields);
    }

    fn schemas(&self, names: &[AttributeInfo]) -> Vec<FieldSchema> {
        let mut schemas = Vec::new();
        L::schemas(names, &mut schemas);
        schemas
    }

    fn push_data(
        &mut self,
        data: DataAt<'_, '_>,
        names: &[AttributeInfo],
    ) -> Result<Summary, DataError> {
        let index = self.push(L::from_data(data, names)?);
        Ok(self.summary(index))
    }

    fn push_copy(&mut self, values: &dyn Positions) -> Option<Summary> {
        let index = self.push((values as &dyn Any).downcast_ref::<L::Values>()?.clone());
        Some(self.summary(index))
    }

    fn truncate(&mut self, len: u32) {
        self.0.truncate(len as usize);
    }
}
