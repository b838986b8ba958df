//! The procedural macros of [`node-catalog`](https://docs.rs/node-catalog). Depend on that crate:
//! its wrappers tell these macros where the runtime is.
//!
//! Only this file touches `proc_macro`, so every stage can be tested as ordinary code.

mod catalog;
mod checks;
mod collections;
mod derive;
mod docs;
mod errors;
mod field;
mod for_each;
mod invisible;
mod invocation;
mod lane;
mod name;
mod rules;
#[cfg(test)]
mod tests;
mod tokens;

use proc_macro::TokenStream;

#[doc(hidden)]
#[proc_macro]
pub fn catalog(input: TokenStream) -> TokenStream {
    invocation::run(input.into(), catalog::expand).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn rules(input: TokenStream) -> TokenStream {
    invocation::run(input.into(), rules::expand).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn for_each(input: TokenStream) -> TokenStream {
    invocation::run(input.into(), for_each::expand).into()
}

#[doc(hidden)]
#[proc_macro_derive(Configure, attributes(resume))]
pub fn configure(input: TokenStream) -> TokenStream {
    invocation::resume_configured(input.into()).into()
}

/// Makes a struct or enum usable as an attribute, and implements `PartialEq`, `Eq` and `Hash` by the
/// same key. The type must also be `Clone` and `Debug`.
///
/// | On a field | Means |
/// |---|---|
/// | `#[merge(min)]`, `max`, `and`, `or`, `keep`, `with = path` | Not in the key; two requests for one node combine this way. |
/// | `#[unique_if]`, `#[unique_if(path)]` | A node is never shared if the field is true, or if the function says so. |
/// | `#[opaque]` | Any `Clone + Eq + Hash + Debug` type. It has no text or stored form. |
/// | `#[attribute(default)]`, `#[attribute(default = value)]` | The value when text or a stored graph leaves it out. |
///
/// If the dependency is not called `node_catalog`, put `#[attribute(crate = path)]` on the type.
#[proc_macro_derive(Attribute, attributes(attribute, merge, unique_if, opaque))]
pub fn attribute(input: TokenStream) -> TokenStream {
    derive::expand(input.into()).into()
}
