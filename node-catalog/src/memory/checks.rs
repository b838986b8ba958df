//! What the memory table's types cannot say. A plain load or store runs just one of these.

use alloc::{format, string::String};
use core::fmt::{Debug, Display};

use super::{Access, AtomicUpdate, Extension, Ordering};
use crate::{Candidate, Lane, Type};

type Checked<T = ()> = Result<T, String>;

/// The position of `address` or `base`, which follows `memory` in every row that has one.
const ADDRESS: usize = 1;

#[inline(always)]
pub fn aligned(node: &Candidate) -> Checked {
    memory_type(node).map(drop)
}

#[inline(always)]
pub fn addressed(node: &Candidate) -> Checked {
    type_at_address(node).map(drop)
}

/// LLVM drops an extension between equal types. Refusing it gives each load one spelling too.
#[inline(always)]
pub fn load(node: &Candidate) -> Checked {
    let (stored, value) = (type_at_address(node)?, node.result_types()[0]);
    let extension = *node.attribute::<Extension>("extension")?;
    let is_exact = matches!(extension, Extension::None) && stored == value;
    if is_exact { Ok(()) } else { extending(extension, stored, value) }
}

fn extending(extension: Extension, stored: Type, value: Type) -> Checked {
    let may_extend = match extension {
        Extension::None => false,
        Extension::Any => true,
        Extension::Sign | Extension::Zero => !has_floats(value),
    };
    if may_extend && is_narrower(stored, value) {
        return Ok(());
    }
    Err(format!("extension `{extension:?}` cannot make {value} of {stored}"))
}

#[inline(always)]
pub fn store(node: &Candidate) -> Checked {
    let (stored, value) = (type_at_address(node)?, node.operand_type("value")?);
    if stored == value { Ok(()) } else { truncating(value, stored) }
}

fn truncating(value: Type, stored: Type) -> Checked {
    if is_narrower(stored, value) {
        return Ok(());
    }
    Err(format!("operand `value`: {value} cannot be stored as {stored}"))
}

/// For accesses that neither extend nor truncate.
#[inline(always)]
pub fn exact(node: &Candidate) -> Checked {
    let value = if is_load(node) { node.result_types()[0] } else { node.operand_type("value")? };
    let stored = type_at_address(node)?;
    expect(stored == value, "attribute `access`", value, stored)
}

/// The results of an indexed access that its caller does not give: the address and the chain.
pub fn updated_address(node: &Candidate) -> Checked<[Type; 2]> {
    integer(node, "offset")?;
    Ok([node.operand_types()[ADDRESS], Type::MEMORY])
}

/// The same, after a value that is like `passthru`.
pub fn value_and_updated_address(node: &Candidate) -> Checked<[Type; 3]> {
    let [address, chain] = updated_address(node)?;
    Ok([node.operand_type("passthru")?, address, chain])
}

pub fn stride(node: &Candidate) -> Checked {
    integer(node, "stride")
}

pub fn indices(node: &Candidate) -> Checked {
    let (indices, mask) = (node.operand_type("indices")?, node.operand_type("mask")?);
    let fits = has_integers(indices) && indices.with_lane(Lane::Bool) == Some(mask);
    expect(fits, "operand `indices`", "an integer for each lane of the mask", indices)?;
    let scale = node.attribute::<u32>("scale")?;
    expect(scale.is_power_of_two(), "attribute `scale`", "a power of two", scale)
}

pub fn histogram(node: &Candidate) -> Checked {
    integer(node, "increment")?;
    let (stored, increment) = (type_at_address(node)?, node.operand_type("increment")?);
    expect(stored == increment, "attribute `access`", increment, stored)
}

pub fn load_ordering(node: &Candidate) -> Checked {
    ordering(node, "ordering", &[Ordering::Release, Ordering::AcquireRelease])
}

pub fn store_ordering(node: &Candidate) -> Checked {
    ordering(node, "ordering", &[Ordering::Acquire, Ordering::AcquireRelease])
}

pub fn read_modify_write(node: &Candidate) -> Checked {
    use AtomicUpdate::{FAdd, FMax, FMin, FSub, Swap};
    ordering(node, "ordering", &[Ordering::Unordered])?;
    let value = node.operand_type("value")?;
    match node.attribute("update")? {
        Swap => Ok(()),
        FAdd | FSub | FMin | FMax => expect(has_floats(value), "operand `value`", "floats", value),
        _ => integer(node, "value"),
    }
}

pub fn compare_and_swap(node: &Candidate) -> Checked {
    use Ordering::{AcquireRelease, Release, Unordered};
    ordering(node, "ordering", &[Unordered])?;
    ordering(node, "failure", &[Unordered, Release, AcquireRelease])
}

fn ordering(node: &Candidate, name: &str, refused: &[Ordering]) -> Checked {
    match node.attribute(name)? {
        found if refused.contains(found) => {
            Err(format!("attribute `{name}` cannot be `{found:?}`"))
        }
        _ => Ok(()),
    }
}

#[inline(always)]
fn memory_type(node: &Candidate) -> Checked<Type> {
    let &Access { ty, align, .. } = node.attribute("access")?;
    expect(align.is_power_of_two(), "the alignment", "a power of two", align)?;
    expect(ty.lane().is_some() || ty.is_declared(), "attribute `access`", "a type of data", ty)?;
    Ok(ty)
}

#[inline(always)]
fn type_at_address(node: &Candidate) -> Checked<Type> {
    let address = node.operand_types()[ADDRESS];
    let fits = address.is_scalar() && has_integers(address) || address.is_declared();
    expect(fits, "the address", "an integer or a declared type", address)?;
    memory_type(node)
}

fn integer(node: &Candidate, name: &str) -> Checked {
    let ty = node.operand_type(name)?;
    expect(ty.is_scalar() && has_integers(ty), format_args!("operand `{name}`"), "an integer", ty)
}

fn is_load(node: &Candidate) -> bool {
    !node.info().has(crate::Property::Writes)
}

#[inline]
fn has_integers(ty: Type) -> bool {
    ty.lane().is_some_and(Lane::is_int)
}

#[inline]
fn has_floats(ty: Type) -> bool {
    ty.lane().is_some_and(Lane::is_float)
}

/// Whether the two have as many lanes, both of floats or neither, and those of `narrow` are smaller.
fn is_narrower(narrow: Type, wide: Type) -> bool {
    narrow.lane().zip(wide.lane()).is_some_and(|(small, large)| {
        let is_smaller = small.bytes() < large.bytes() || small == Lane::Bool && large.is_int();
        is_smaller && small.is_float() == large.is_float() && narrow.with_lane(large) == Some(wide)
    })
}

#[inline(always)]
fn expect(holds: bool, place: impl Display, wanted: impl Display, found: impl Debug) -> Checked {
    if holds { Ok(()) } else { Err(unexpected(place, wanted, found)) }
}

#[cold]
fn unexpected(place: impl Display, wanted: impl Display, found: impl Debug) -> String {
    format!("{place}: expected {wanted}, found {found:?}")
}
