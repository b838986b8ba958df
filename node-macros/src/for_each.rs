//! `for_each_opcode!` and `for_each_class!`: a table's rows as the input of a user's macro.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Token, parse::ParseStream};

use crate::catalog::model::{Catalog, Layout};
use crate::errors::Errors;
use crate::invocation::Invocation;
use crate::name::{Name, ident};
use crate::tokens::{concat, take_word};

/// `opcodes path::to::table: Class, path::to::callback`.
struct Request {
    wants_classes: bool,
    module: TokenStream,
    within: Option<Name>,
    callback: syn::Path,
}

pub fn expand(invocation: &mut Invocation) -> TokenStream {
    let Some(row) = invocation.rows.first() else { return quote!() };
    let request = match row.parse(Request::parse) {
        Ok(request) => request,
        Err(error) => return error.to_compile_error(),
    };
    let Some(table) = &invocation.base else {
        return invocation.fetch("for_each", &request.module);
    };
    crate::catalog::with_exported(table, |catalog| request.call(catalog, &mut invocation.errors))
}

impl Request {
    fn parse(input: ParseStream) -> syn::Result<Request> {
        let wants_classes =
            take_word(input, "opcodes").is_none() && take_word(input, "classes").is_some();
        let module = input.call(syn::Path::parse_mod_style)?.into_token_stream();
        let within = input
            .parse::<Option<Token![:]>>()?
            .map(|_| Name::parse(input, "a class", false))
            .transpose()?;
        input
            .parse::<Token![,]>()
            .map_err(|_| input.error("expected `,` and the name of a macro"))?;
        let callback = input.call(syn::Path::parse_mod_style)?;
        input.parse::<Option<Token![,]>>()?;
        Ok(Request { wants_classes, module, within, callback })
    }

    fn call(&self, catalog: &Catalog, errors: &mut Errors) -> TokenStream {
        let (mut classes, mut opcodes) = (0..catalog.classes.len(), 0..catalog.opcodes.len());
        if let Some(within) = &self.within {
            let names = || catalog.classes.iter().map(|class| class.row.name.text.as_str());
            let Some(class) = names().position(|name| within == name) else {
                errors.unknown("class", within, names());
                return quote!();
            };
            (classes, opcodes) =
                (class..catalog.classes[class].end, catalog.classes[class].opcodes.clone());
        }
        // The names belong to the caller, so its own code can use what its macro binds to them.
        let span =
            self.callback.segments.last().map_or_else(Span::call_site, |last| last.ident.span());
        let fields = |parent: Option<usize>, layout: &Layout| {
            let parent = parent.map(|class| catalog.classes[class].row.name.with_span(span));
            let operands = layout.operands().map(|operand| operand.name.with_span(span));
            let attributes = layout.fields.iter().map(|field| field.name.with_span(span));
            quote!(parent: [#parent], operands: [#(#operands)*], attributes: [#(#attributes)*])
        };
        let rows: TokenStream = if self.wants_classes {
            let rows = catalog.classes[classes].iter().map(|class| {
                let (name, fields) =
                    (class.row.name.with_span(span), fields(class.parent, &class.traits.layout));
                quote!(#name { #fields })
            });
            concat(rows)
        } else {
            let rows = catalog.opcodes[opcodes].iter().map(|opcode| {
                let (name, fields) =
                    (opcode.name.with_span(span), fields(opcode.parent, opcode.layout()));
                let (lanes, constructor) = (
                    opcode.lanes.iter().map(|lane| ident(lane.name())),
                    ident(&opcode.name.snake()),
                );
                quote!(#name { #fields, lanes: [#(#lanes)*], constructor: #constructor })
            });
            concat(rows)
        };
        let callback = &self.callback;
        quote!(#callback! { #rows })
    }
}
