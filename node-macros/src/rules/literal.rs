//! Literals in rules, which mean the same number in every lane.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};

use crate::lane::Lane;
use crate::tokens::leaves;

/// The bits of a literal in `lane`, or why it has none. `None` if the tokens are not a literal.
///
/// An integer may be written signed or unsigned, so `-1` is all ones in any lane, and `true` in a mask.
pub fn bits(tokens: &TokenStream, lane: Lane) -> Option<Result<u128, String>> {
    let signed = |input: ParseStream| {
        Ok((input.parse::<Option<syn::Token![-]>>()?.is_some(), input.parse::<syn::Lit>()?))
    };
    let (minus, literal) = signed.parse2(tokens.clone()).ok()?;
    let digits = match &literal {
        syn::Lit::Int(number) => number.base10_digits(),
        syn::Lit::Float(number) => number.base10_digits(),
        syn::Lit::Bool(flag) if lane == Lane::BOOL && !minus => return Some(Ok(flag.value.into())),
        _ => "",
    };
    let text = format!("{}{digits}", if minus { "-" } else { "" });
    let width = if lane == Lane::BOOL { 1 } else { lane.bits() };
    let mask = u128::MAX >> (128 - width);
    let bits = match lane.name() {
        "f32" => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        "f64" => text.parse::<f64>().ok().map(|value| value.to_bits().into()),
        _ if text.starts_with('-') => text
            .parse::<i128>()
            .ok()
            .filter(|value| value >> (width - 1) >= -1)
            .map(|value| value as u128 & mask),
        _ => text.parse::<u128>().ok().filter(|&value| value <= mask),
    };
    let written = tokens.to_string().replace(' ', "");
    Some(bits.ok_or_else(|| format!("`{written}` does not fit a lane of `{}`", lane.name())))
}

/// The integers and the floats that some tokens mention.
pub fn numbers(tokens: &TokenStream) -> (Vec<i128>, Vec<f64>) {
    let (mut integers, mut floats) = (Vec::new(), Vec::new());
    for token in leaves(tokens) {
        let TokenTree::Literal(literal) = token else { continue };
        match syn::Lit::new(literal) {
            syn::Lit::Int(number) => integers.extend(number.base10_parse::<i128>().ok()),
            syn::Lit::Float(number) => {
                floats.extend(number.base10_parse().ok().filter(|value: &f64| value.is_finite()))
            }
            _ => {}
        }
    }
    (integers, floats)
}
