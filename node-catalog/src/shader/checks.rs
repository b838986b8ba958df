//! What the shader table's types cannot say.

use alloc::{format, string::String, vec::Vec};

use super::queries::{field, is_in};
use super::{Class, Opcode, ShaderTypes};
use crate::{Candidate, Type};

type Checked = Result<(), String>;

pub fn width(node: &Candidate) -> Checked {
    match *node.attribute::<u32>("width")? {
        16 | 32 | 64 => Ok(()),
        8 if own_row(node) != Some(Opcode::Float) => Ok(()),
        width => Err(format!("attribute `width`: there is none of {width} bits")),
    }
}

pub fn count(node: &Candidate) -> Checked {
    match node.attribute::<u32>("count")? {
        2.. => Ok(()),
        count => Err(format!("attribute `count`: expected at least 2, found {count}")),
    }
}

pub fn pointee(node: &Candidate) -> Checked {
    part(node, "pointee", "a declared type", |_| true)
}

pub fn element(node: &Candidate) -> Checked {
    let graph = node.graph();
    match own_row(node) {
        Some(Opcode::Vector) => part(node, "element", "a scalar", |kind| kind.is_a(Class::Scalar)),
        Some(Opcode::CooperativeMatrix) => {
            part(node, "element", "a number", |kind| kind.is_a(Class::Number))
        }
        Some(Opcode::Matrix) => {
            let component = graph.contained_type(*node.attribute("element")?, 0);
            let has_floats = component.and_then(|ty| graph.type_kind(ty)) == Some(Opcode::Float);
            part(node, "element", "a vector of floats", |kind| kind == Opcode::Vector && has_floats)
        }
        _ => part(node, "element", DATA, is_data),
    }
}

pub fn members(node: &Candidate) -> Checked {
    match own_row(node) {
        Some(Opcode::Struct) => data_list(node, "members"),
        Some(Opcode::ResultStruct) => {
            part(node, "first", DATA, is_data).and_then(|()| part(node, "second", DATA, is_data))
        }
        _ => Ok(()),
    }
}

pub fn signature(node: &Candidate) -> Checked {
    part(node, "result", "void or a type of data", |kind| kind != Opcode::Function)?;
    data_list(node, "parameters")
}

pub fn image(node: &Candidate) -> Checked {
    let fits = |kind: Opcode| kind == Opcode::Void || kind.is_a(Class::Number);
    part(node, "component", "a number or void", fits)
}

pub fn sampled_image(node: &Candidate) -> Checked {
    part(node, "image", "an image", |kind| kind == Opcode::Image)
}

pub fn constant_operands(node: &Candidate) -> Checked {
    match node.operands().iter().find(|&&id| !is_in(node.graph(), id, Class::Constant)) {
        Some(id) => Err(format!("expected a constant, found {id}")),
        None => Ok(()),
    }
}

pub fn length(node: &Candidate) -> Checked {
    let (graph, length) = (node.graph(), node.operand("length")?);
    let Some(&bits) = graph.attribute::<u64>(length, "bits") else { return Ok(()) };
    let ty = graph.ty(length);
    let is_negative = field(graph, ty, "signed") == Some(&true)
        && field::<u32>(graph, ty, "width").is_some_and(|width| bits >> (width - 1) != 0);
    if bits == 0 || is_negative {
        Err("operand `length`: expected at least 1".into())
    } else {
        Ok(())
    }
}

pub fn bits(node: &Candidate) -> Checked {
    let bits = *node.attribute::<u64>("bits")?;
    let width = field(node.graph(), node.result_types()[0], "width").copied().unwrap_or(1u32);
    if bits.unbounded_shr(width) == 0 {
        return Ok(());
    }
    Err(format!("attribute `bits`: {bits:#x} does not fit in {width} bits"))
}

pub fn constituents(node: &Candidate) -> Checked {
    let (graph, ty, found) = (node.graph(), node.result_types()[0], node.operands().len());
    let count = graph.constituent_count(ty).ok_or_else(|| format!("{ty} has no fixed length"))?;
    if count != found as u64 {
        return Err(format!("expected {count} constituents, found {found}"));
    }
    constant_operands(node)?;
    let is_fixed =
        matches!(own_row(node), Some(Opcode::CompositeConstant | Opcode::StructConstant));
    for (position, (&id, &found)) in node.operands().iter().zip(node.operand_types()).enumerate() {
        if let Some(wanted) = graph.contained_type(ty, position).filter(|&wanted| wanted != found) {
            return Err(format!(
                "constituent {position}: expected the type {wanted}, found {found}"
            ));
        }
        if is_fixed && is_in(graph, id, Class::SpecConstant) {
            return Err(format!("constituent {position} can be specialised: use `SpecComposite`"));
        }
    }
    Ok(())
}

const DATA: &str = "a type of data";

fn is_data(kind: Opcode) -> bool {
    !matches!(kind, Opcode::Void | Opcode::Function)
}

/// `None` for a row that an extending catalog added.
fn own_row(node: &Candidate) -> Option<Opcode> {
    node.info().name().parse().ok()
}

fn data_list(node: &Candidate, name: &str) -> Checked {
    let types = node.attribute::<Vec<Type>>(name)?;
    types.iter().try_for_each(|&ty| expect_kind(node, ty, name, DATA, is_data))
}

fn part(node: &Candidate, name: &str, wanted: &str, fits: impl Fn(Opcode) -> bool) -> Checked {
    expect_kind(node, *node.attribute(name)?, name, wanted, fits)
}

/// Placeholders and an extending catalog's types pass, since nothing is known about them here.
fn expect_kind(
    node: &Candidate,
    ty: Type,
    name: &str,
    wanted: &str,
    fits: impl Fn(Opcode) -> bool,
) -> Checked {
    match node.graph().type_kind(ty) {
        Some(kind) if !fits(kind) => Err(format!("`{name}`: expected {wanted}, found {kind} {ty}")),
        None if !ty.is_declared() => {
            Err(format!("`{name}`: expected {wanted}, found the built-in {ty}"))
        }
        _ => Ok(()),
    }
}
