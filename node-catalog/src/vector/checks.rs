//! What the vector table's types cannot say.

use alloc::{format, string::String};

use crate::{Candidate, Lane, Type};

type Checked<T = ()> = Result<T, String>;

pub fn index_in_range(node: &Candidate) -> Checked {
    let (index, ty) = (*node.attribute::<u32>("index")?, node.operand_type("vector")?);
    if index < ty.lanes() {
        Ok(())
    } else {
        Err(format!("attribute `index`: {ty} has no lane {index}"))
    }
}

pub fn fits_i32(node: &Candidate) -> Checked {
    match node.operand_type("a")? {
        ty if ty.lanes() <= 32 && !ty.is_scalable() => Ok(()),
        ty => Err(format!("operand `a`: expected at most 32 lanes, found {ty}")),
    }
}

pub fn doubled(node: &Candidate) -> Checked<Type> {
    let half = node.operand_type("a")?;
    let doubled = half.lane().and_then(|lane| Type::vector(lane, 2 * half.lanes()));
    doubled
        .filter(|_| !half.is_scalable())
        .ok_or_else(|| format!("no vector is twice as long as {half}"))
}

pub fn address(node: &Candidate) -> Checked {
    match node.operand_type("address")? {
        ty if ty.is_declared() || ty.is_scalar() && ty.lane().is_some_and(Lane::is_int) => Ok(()),
        ty => Err(format!("operand `address`: expected an integer or a declared type, found {ty}")),
    }
}

/// The vector is the operand of a store, and the result of a load.
pub fn sub_vector(node: &Candidate) -> Checked {
    let (bytes, ty) = (
        *node.attribute::<u8>("bytes")?,
        node.operand_types().get(2).unwrap_or(&node.result_types()[0]),
    );
    if matches!(bytes, 4 | 8) && ty.bytes() >= Some(bytes.into()) {
        return Ok(());
    }
    Err(format!("attribute `bytes`: expected 4 or 8 and no more than {ty} has, found {bytes}"))
}
