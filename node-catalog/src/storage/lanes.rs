//! Reading one lane: the inverse of `value::write_lane`.

use alloc::{format, string::String};
use core::num::IntErrorKind;

use crate::Lane;

/// The bits of the lane that `text` spells.
pub(crate) fn parse_lane(lane: Lane, text: &str) -> Result<u128, String> {
    let parsed = match lane {
        Lane::Bool => text.parse::<bool>().map(u128::from).map_err(|_| Refusal::Malformed),
        Lane::F16 | Lane::BF16 => hexadecimal(lane, text),
        Lane::F32 | Lane::F64 => float(lane, text),
        _ => integer(lane, text),
    };
    parsed.map_err(|refusal| match refusal {
        Refusal::OutOfRange => format!("`{text:.40}` is out of range for {lane}"),
        Refusal::Malformed => format!("expected {}, found `{text:.40}`", spelling(lane)),
    })
}

/// How a lane is written, for messages.
pub(crate) fn spelling(lane: Lane) -> String {
    match lane {
        Lane::Bool => "`true` or `false`".into(),
        Lane::F16 | Lane::BF16 => format!("the bits of one {lane}, such as `0x3c00`"),
        Lane::F32 | Lane::F64 => format!("an {lane}, such as `1.5`, `-inf` or `nan`"),
        _ => format!("an integer ({lane})"),
    }
}

enum Refusal {
    Malformed,
    OutOfRange,
}

fn unsigned(digits: &str, radix: u32, max: u128) -> Result<u128, Refusal> {
    match u128::from_str_radix(digits, radix) {
        _ if digits.starts_with('+') => Err(Refusal::Malformed),
        Ok(value) if value <= max => Ok(value),
        Err(error) if *error.kind() != IntErrorKind::PosOverflow => Err(Refusal::Malformed),
        _ => Err(Refusal::OutOfRange),
    }
}

fn hexadecimal(lane: Lane, text: &str) -> Result<u128, Refusal> {
    unsigned(text.strip_prefix("0x").ok_or(Refusal::Malformed)?, 16, lane.mask())
}

fn integer(lane: Lane, text: &str) -> Result<u128, Refusal> {
    let max = lane.mask() >> u32::from(lane.is_signed());
    match text.strip_prefix('-') {
        Some(digits) => {
            let magnitude = unsigned(digits, 10, if lane.is_signed() { max + 1 } else { 0 })?;
            Ok(magnitude.wrapping_neg() & lane.mask())
        }
        None if text.starts_with("0x") => hexadecimal(lane, text),
        None => unsigned(text.strip_prefix('+').unwrap_or(text), 10, max),
    }
}

fn float(lane: Lane, text: &str) -> Result<u128, Refusal> {
    if let Some(bits) = text.strip_prefix("nan(").and_then(|rest| rest.strip_suffix(')')) {
        let bits = hexadecimal(lane, bits)?;
        return if lane.is_nan(bits) { Ok(bits) } else { Err(Refusal::OutOfRange) };
    }
    let bits = match lane {
        Lane::F32 => text.parse::<f32>().map(|value| value.to_bits().into()),
        _ => text.parse::<f64>().map(|value| value.to_bits().into()),
    };
    let bits: u128 = bits.map_err(|_| Refusal::Malformed)?;
    let magnitude = bits & lane.mask() >> 1;
    match lane.canonical_nan() {
        // Rust does not promise which NaN it parses.
        Some(nan) if lane.is_nan(bits) => Ok(bits - magnitude + nan),
        _ if Some(magnitude) == lane.infinity() && text.bytes().any(|b| b.is_ascii_digit()) => {
            Err(Refusal::OutOfRange)
        }
        _ => Ok(bits),
    }
}
