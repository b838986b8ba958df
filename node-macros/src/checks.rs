//! The `#[test]`s that the macros write for their users.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::name::Name;

/// A module with a test for each of `names`. `check` is an expression of the test's `name`, which gives
/// the runtime's verdict.
///
/// Inside a function no test can run, and the compiler's warning about that can only be allowed on a
/// module around them. A module cannot see the function's items, so `check` stays outside in an `impl`.
pub fn test_module(
    runtime: &TokenStream,
    module: &Ident,
    names: &[Name],
    check: &TokenStream,
) -> TokenStream {
    if names.is_empty() {
        return quote!();
    }
    let (tests, texts) = (names.iter().map(Name::local), names.iter().map(|name| &name.text));
    quote! {
        #[cfg(test)]
        #[allow(unnameable_test_items, non_snake_case, unused)]
        mod #module {
            pub(super) enum Checker {}
            #(#[::core::prelude::v1::test] fn #tests() { Checker::run(#texts); })*
        }
        #[cfg(test)]
        #[allow(unused)]
        impl #module::Checker {
            #[track_caller]
            fn run(name: &::core::primitive::str) { #runtime::__private::expect_pass(#check); }
        }
    }
}
