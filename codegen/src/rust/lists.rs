//! Going through a list of things, as Rust: to count them, or to find the best.

use ethogram_runtime::internal::definition::{ExprIx, Op, ScoreRow};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::unit::Unit;

/// The name of the thing that a survey further out is considering.
pub(super) fn outer_thing(surveys_between: u32) -> Ident {
    format_ident!("outer_{surveys_between}")
}

impl Unit<'_> {
    pub(super) fn count_or_best(&mut self, list: ExprIx, filter: Option<ExprIx>, score: Option<ExprIx>) -> TokenStream {
        let list = self.expr(list);
        let filter = self.filtering(filter);
        let Some(score) = score else { return quote!(count_of(#list #filter)) };
        let code = self.expr(score);
        let score = self.closure(None, &[score], code);
        quote!(best_of(#list #filter, #score))
    }

    pub(super) fn rank(&mut self, list: ExprIx, filter: Option<ExprIx>, rows: &[ScoreRow]) -> TokenStream {
        let list = self.expr(list);
        let filter = self.filtering(filter);
        let weights: Vec<TokenStream> = rows.iter().map(|row| self.expr(row.weight)).collect();
        let values: Vec<ExprIx> = rows.iter().map(|row| row.value).collect();
        let code: Vec<TokenStream> = values.iter().map(|&value| self.expr(value)).collect();
        let values = self.closure(None, &values, quote!([#(#code),*]));
        quote!(top_ranked(|| #list #filter, [#(#weights),*], #values))
    }

    pub(super) fn filtering(&mut self, filter: Option<ExprIx>) -> Option<TokenStream> {
        let code = self.expr(filter?);
        let test = self.closure(Some(quote!(&)), &[filter?], code);
        Some(quote!(.filter(#test)))
    }

    /// Its `it` hides the one around it, so the things that its parts ask for by [`Op::Outer`] first move one out.
    fn closure(&self, reference: Option<TokenStream>, parts: &[ExprIx], body: TokenStream) -> TokenStream {
        let mut wanted = Vec::new();
        parts.iter().for_each(|&part| self.find_outer(part, 0, &mut wanted));
        if wanted.is_empty() {
            return quote!(|#reference it| #body);
        }
        wanted.sort_unstable();
        wanted.dedup();
        let inside = wanted.iter().map(|&between| outer_thing(between));
        let outside = wanted.iter().map(|between| between.checked_sub(1).map_or(format_ident!("it"), outer_thing));
        quote!(|#reference inner| { let (it, #(#inside),*) = (inner, #(#outside),*); let _ = it; #body })
    }

    /// Adds each outer thing that an expression asks for, as the closure `depth` surveys around it counts them.
    fn find_outer(&self, expr: ExprIx, depth: u32, found: &mut Vec<u32>) {
        let op = &self.scope.expressions[expr as usize].op;
        if let Op::Outer(between) = op {
            found.extend(between.checked_sub(depth));
        }
        let about_it = op.operands_about_it();
        for operand in op.operands() {
            self.find_outer(operand, depth + u32::from(about_it.contains(&operand)), found);
        }
    }
}

/// It is pruned afterwards if no query needs it.
pub(super) fn items() -> TokenStream {
    quote! {
        /// The first of those with the highest sum of weighted scores.
        fn top_ranked<I: Iterator<Item = Thing>, const N: usize>(
            things: impl Fn() -> I,
            weights: [f32; N],
            values: impl Fn(Thing) -> [f32; N],
        ) -> Option<Thing> {
            let mut spreads = [ranking::Spread::NONE_SEEN; N];
            things().for_each(|thing| ranking::Spread::widen_all(&mut spreads, &values(thing)));
            let scored = things().map(|thing| (ranking::Spread::weighted_sum(&spreads, &weights, &values(thing)), thing));
            scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, thing)| thing)
        }
    }
}
