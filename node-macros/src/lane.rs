//! The lanes that the runtime has.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::name::ident;
use crate::tokens::{Mentions, concat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lane(u8);

impl Lane {
    pub const NAMES: [&str; 15] = [
        "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128", "f16", "f32", "f64",
        "bf16", "bool",
    ];
    pub const BOOL: Lane = Lane(14);

    pub fn all() -> impl Iterator<Item = Lane> {
        (0..Lane::NAMES.len() as u8).map(Lane)
    }

    pub fn named(name: &str) -> Option<Lane> {
        Lane::all().find(|lane| lane.name() == name)
    }

    pub fn name(self) -> &'static str {
        Lane::NAMES[usize::from(self.0)]
    }

    pub fn bits(self) -> usize {
        self.name().trim_start_matches(char::is_alphabetic).parse().unwrap_or(8)
    }

    fn resized(self, bits: usize) -> Option<Lane> {
        let kind = self.name().trim_end_matches(char::is_numeric).trim_start_matches('b');
        Lane::named(&format!("{kind}{bits}"))
    }

    pub fn wide(self) -> Option<Lane> {
        self.resized(self.bits() * 2)
    }

    pub fn narrow(self) -> Option<Lane> {
        self.resized(self.bits() / 2)
    }

    /// The unsigned integer of the same width.
    pub fn unsigned(self) -> Lane {
        Lane::named(&format!("u{}", self.bits())).unwrap_or(self)
    }

    /// The variant of the runtime's `Lane`.
    pub fn variant(self) -> Ident {
        ident(&if self == Lane::BOOL { "Bool".into() } else { self.name().to_uppercase() })
    }

    /// The name of the Rust type that a meaning sees.
    pub fn carrier(self) -> Ident {
        ident(if matches!(self.name(), "f16" | "bf16") { "u16" } else { self.name() })
    }

    /// `Elem`, `Unsigned`, `Wide` and `Narrow`, as far as they exist and are mentioned.
    pub fn aliases(
        lane: Option<Lane>,
        mentions: &Mentions,
        rust_type: impl Fn(Lane) -> TokenStream,
    ) -> TokenStream {
        let related = [
            ("Elem", lane),
            ("Unsigned", lane.map(Lane::unsigned)),
            ("Wide", lane.and_then(Lane::wide)),
            ("Narrow", lane.and_then(Lane::narrow)),
        ];
        let aliases = related.into_iter().filter_map(|(alias, lane)| {
            let (alias, ty) = (mentions.get(alias)?, rust_type(lane?));
            Some(quote!(type #alias = #ty;))
        });
        concat(aliases)
    }

    pub fn rust_type(self) -> TokenStream {
        let carrier = self.carrier();
        quote!(::core::primitive::#carrier)
    }
}
