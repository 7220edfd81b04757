//! Priority: a chain of `if`s where its rows are no more than conditions, and otherwise a search among them.

use ethogram_runtime::internal::definition::{ExprIx, NodeIx, Row};
use ethogram_runtime::internal::table::GOALS_NODE;
use ethogram_runtime::internal::{NodeTraits, heard_in};
use proc_macro2::TokenStream;
use quote::quote;

use super::giving_way::trial_rows;
use super::groups::{by_place, switch};
use super::interface::count;
use super::tree::Body;
use super::unit::{Owner, Unit, context};

/// Whether `place` is one of some places. There is no test if none is.
pub(super) fn is_among(place: &TokenStream, places: impl IntoIterator<Item = usize>) -> Option<TokenStream> {
    let places: Vec<_> = places.into_iter().map(count).collect();
    (!places.is_empty()).then(|| quote!([#(#places),*].contains(&#place)))
}

fn row_type(rows: &[Row]) -> TokenStream {
    if rows.len() < 256 { quote!(u8) } else { quote!(u32) }
}

impl Unit<'_> {
    fn is_plain(&self, index: NodeIx) -> bool {
        self.behaviour.has_plain_rows(index, &self.traits.nodes[index as usize])
    }

    pub(super) fn priority(&mut self, body: &Body, rows: &[Row]) -> TokenStream {
        if rows.is_empty() {
            return body.end(false);
        }
        if self.is_plain(body.index) {
            return self.plain_priority(body, rows);
        }
        self.row_methods(body.index, rows);
        let current = self.current(body.owner, rows.len());
        let none = count(rows.len());
        let marks = self.traits.nodes[body.index as usize].has_marks.then(|| self.marks(body.index));
        let clear = marks.as_ref().map(|marks| quote!(#marks.fill(marks::UNMARKED);));
        let age = marks.as_ref().map(|marks| quote!(marks::age_failures(&mut #marks);));
        let search = self.part(body, "try rows of {}", true, quote!(begin), |unit, body| unit.search(body, rows));
        let mut search = quote!(let status = #search;);
        if let Some(table) = self.behaviour.table.as_ref().filter(|_| body.index == GOALS_NODE) {
            search = self.under_intention(table, search);
        }
        let give = body.give(quote!(status));
        quote!(if begin { #current = #none; #clear } #search #age #give)
    }

    fn plain_priority(&mut self, body: &Body, rows: &[Row]) -> TokenStream {
        let change = body.lasts.then(|| {
            let method = self.method(body.owner, "switch {}");
            let current = self.current(body.owner, rows.len());
            let stop = self.stop_plain_row(body.index, rows);
            let context = context();
            let ty = row_type(rows);
            self.methods.push(quote! {
                /// Stops any other row, and says whether this one begins.
                #[inline]
                fn #method(&mut self, #context, row: #ty, begin: bool) -> bool {
                    let changed = !begin && #current != row;
                    if changed { #stop }
                    #current = row;
                    begin || changed
                }
            });
            method
        });
        let mut code = TokenStream::new();
        for (place, &Row { when, child, .. }) in rows.iter().enumerate() {
            let place = count(place);
            let tick = self.child(body, child, quote!(begin));
            let keep = self.lasting[child as usize].then(|| quote!(let begin =));
            let switch = change.as_ref().map(|change| quote!(#keep self.#change(cx, #place, begin);));
            let Some(when) = when.map(|when| self.expr(when)) else {
                let give = body.give_outcome(tick);
                return quote!(#code #switch #give);
            };
            let give = body.return_outcome(tick);
            code.extend(quote!(if #when { #switch #give }));
        }
        let (stop, failure) = self.give_up(body);
        quote!(#code #stop #failure)
    }

    /// A save that was made just after a reload can have no row running.
    fn stop_plain_row(&mut self, index: NodeIx, rows: &[Row]) -> TokenStream {
        let current = self.current(Owner::Node(index), rows.len());
        let stops: Vec<TokenStream> = rows.iter().map(|row| self.stop_node(row.child).unwrap_or_default()).collect();
        if stops.iter().all(TokenStream::is_empty) { quote!() } else { switch(current, by_place(stops)) }
    }

    /// Stops the row that runs, if one does.
    pub(super) fn stop_row(&mut self, index: NodeIx, rows: &[Row]) -> TokenStream {
        if rows.is_empty() || self.is_plain(index) {
            return self.stop_plain_row(index, rows);
        }
        let method = self.method(Owner::Node(index), "stop row of {}");
        quote!(self.#method(cx);)
    }

    /// The `Listener` for a condition that asks about events. `key` is that of its holder.
    pub(super) fn listener(&self, when: Option<ExprIx>, key: TokenStream) -> Option<TokenStream> {
        let kinds = heard_in(self.scope, when);
        (!kinds.is_empty()).then(
            || quote!(let listener = reaction::Listener { holder: cx.path ^ #key, kinds: &[#(#kinds),*], floor: 0.0 };),
        )
    }

    /// A condition as what a `Listener` tests.
    pub(super) fn listened(&mut self, when: ExprIx) -> TokenStream {
        let test = self.expr(when);
        quote!(|cx| f32::from(#test))
    }

    fn listener_of_row(&mut self, row: &Row) -> Option<TokenStream> {
        let label = self.label(Owner::Node(row.child));
        self.listener(row.when, quote!(#label.key))
    }

    fn row_methods(&mut self, index: NodeIx, rows: &[Row]) {
        let owner = Owner::Node(index);
        let context = context();
        let current = self.current(owner, rows.len());
        let ty = row_type(rows);
        let none = count(rows.len());
        let places: Vec<_> = (0..rows.len()).map(count).collect();
        let tests: Vec<TokenStream> = (0..rows.len()).map(|place| self.row_applies(index, rows, place)).collect();
        let ticks: Vec<TokenStream> = rows.iter().map(|row| self.tick_row(row)).collect();
        let stops: Vec<TokenStream> = rows.iter().map(|row| self.stop_under_row(row)).collect();
        let stops = switch(quote!(core::mem::replace(&mut #current, #none)), by_place(stops));
        let first = self.method(owner, "first row of {}");
        let tick = self.method(owner, "row of {}");
        let stop = self.method(owner, "stop row of {}");
        self.methods.push(quote! {
            #[inline]
            fn #first(&mut self, #context, from: #ty) -> Option<#ty> {
                (from..#none).find(|&row| match row { #(#places => { #tests })* _ => false })
            }
            #[inline]
            fn #tick(&mut self, #context, row: #ty, begin: bool) -> Status {
                match row { #(#places => { #ticks })* _ => Status::Failure }
            }
            fn #stop(&mut self, #context) {
                #stops
            }
        });
    }

    fn row_applies(&mut self, index: NodeIx, rows: &[Row], place: usize) -> TokenStream {
        let row = &rows[place];
        let current = self.current(Owner::Node(index), rows.len());
        let number = count(place);
        let listener = self.listener_of_row(row);
        let holds = match row.when {
            None => quote!(true),
            Some(when) if listener.is_none() => self.expr(when),
            Some(when) => {
                let test = self.listened(when);
                quote!(listener.judge(cx, #test) > 0.0)
            }
        };
        let stays = row.stays_while.map(|test| self.expr(test)).map(|test| match listener {
            None => quote!(if holds { true } else { #test }),
            Some(_) => quote! {
                holds || {
                    reaction::Reacting::go_under(cx, listener.holder);
                    let stays = #test;
                    reaction::Reacting::come_out(cx, listener.holder, true);
                    stays
                }
            },
        });
        let marks = self.traits.nodes[index as usize].has_marks.then(|| self.marks(index));
        let passed_over = marks.map(|marks| quote!(!marks::is_passed_over(&mut #marks[#number], holds) &&));
        let unavailable = self.unavailable(row.child);
        if passed_over.is_none() && unavailable.is_empty() && (stays.is_none() || row.finishes) {
            let is_kept = row.finishes.then(|| quote!(if #current == #number { return true; }));
            return quote!(#is_kept #listener #holds);
        }
        let may_begin = quote!(#passed_over holds #(&& !(#unavailable))*);
        if row.finishes {
            return quote!(#current == #number || { #listener let holds = #holds; #may_begin });
        }
        let stays = stays.unwrap_or(quote!(holds));
        quote!(#listener let holds = #holds; if #current == #number { #stays } else { #may_begin })
    }

    fn tick_row(&mut self, row: &Row) -> TokenStream {
        let tick = self.status_of(row.child, quote!(begin));
        let Some((listener, when)) = self.listener_of_row(row).zip(row.when) else { return tick };
        let test = self.listened(when);
        quote! {
            #listener
            listener.attend(cx, #test);
            let status = #tick;
            reaction::Reacting::come_out(cx, listener.holder, status == Status::Running);
            status
        }
    }

    fn stop_under_row(&mut self, row: &Row) -> TokenStream {
        let stop = self.stop_node(row.child).unwrap_or_default();
        let Some(listener) = self.listener_of_row(row) else { return stop };
        quote! {
            #listener
            reaction::Reacting::go_under(cx, listener.holder);
            #stop
            reaction::Reacting::come_out(cx, listener.holder, false);
        }
    }

    fn rows_where(&self, rows: &[Row], test: impl Fn(&NodeTraits) -> bool) -> Option<TokenStream> {
        is_among(&quote!(row), (0..rows.len()).filter(|&row| test(&self.traits.nodes[rows[row].child as usize])))
    }

    /// Gives a protected row its tick while the others wait for it.
    fn wait_for_row(&mut self, body: &Body, rows: &[Row], pass_over: Option<&TokenStream>) -> Option<TokenStream> {
        let is_protected = self.is_protected_inside(body.index)?;
        let current = self.current(body.owner, rows.len());
        let first = self.method(body.owner, "first row of {}");
        let tick = self.method(body.owner, "row of {}");
        let tick = super::protection::blocking(quote!(true), quote!(self.#tick(cx, row, false)));
        let failed =
            pass_over.map(|pass| quote!(Status::Failure => { #pass if cx.is_blocking { return Status::Running; } }));
        let is_served = self.rows_where(rows, |traits| traits.protects && !traits.protects_alone).is_some();
        let (declare, serve) = is_served.then(|| (quote!(let mut served = None;), quote!(served = Some(row);))).unzip();
        Some(quote! {
            #declare
            if #is_protected && self.#first(cx, 0) != Some(#current) {
                let row = #current;
                #tick
                match status {
                    Status::Running if cx.is_blocking || #is_protected => return status,
                    Status::Running => { #serve }
                    #failed
                    _ => return status,
                }
            }
        })
    }

    fn search(&mut self, body: &Body, rows: &[Row]) -> TokenStream {
        let current = self.current(body.owner, rows.len());
        let none = count(rows.len());
        let first = self.method(body.owner, "first row of {}");
        let tick = self.method(body.owner, "row of {}");
        let stop = self.stop_row(body.index, rows);
        let marks = self.traits.nodes[body.index as usize].has_marks.then(|| self.marks(body.index));
        let pass_over = marks.map(|marks| quote!(#current = #none; marks::pass_over(&mut #marks, row as usize);));
        let wait = self.wait_for_row(body, rows, pass_over.as_ref());
        let is_served = self.rows_where(rows, |traits| traits.protects && !traits.protects_alone);
        let is_served =
            is_served.map(|test| quote!(if !is_new && served == Some(row) && #test { return Status::Running; }));
        let choose = quote! {
            let Some(row) = self.#first(cx, from) else { #stop return Status::Failure; };
            let is_new = #current != row;
            #is_served
        };
        let Some(pass_over) = pass_over else {
            return quote!(#wait let from = 0; #choose if is_new { #stop } #current = row; self.#tick(cx, row, is_new));
        };
        let index = body.index;
        let [open, abandon, confirm] = match is_among(&quote!(row), trial_rows(self.behaviour, self.traits, index)) {
            None => [quote!(if is_new { #stop }), quote!(), quote!()],
            Some(may_fail_first) => [
                quote! {
                    let is_trial = row < #current && #current < #none && #may_fail_first;
                    if is_trial { cx.giving_way = Some((cx.path, #index)); } else if is_new { #stop }
                },
                quote!(if is_trial {
                    cx.giving_way = None;
                }),
                quote!(if is_trial {
                    self.give_way(cx);
                }),
            ],
        };
        let flows = self.interface.uses.flow;
        let (keep, restore) =
            flows.then(|| (quote!(let since = cx.scene.flow.since;), quote!(cx.scene.flow.since = since;))).unzip();
        let pause = self.rows_where(rows, |traits| traits.protects);
        let pause = pause.map(|protects| quote!(if cx.is_blocking && #protects { return Status::Running; }));
        quote! {
            #wait
            let mut from = 0;
            loop {
                #choose
                #open
                #keep
                let deeds = cx.deeds;
                let status = self.#tick(cx, row, is_new);
                if is_new && status == Status::Failure && cx.deeds == deeds {
                    #abandon
                    #restore
                    from = row + 1;
                    continue;
                }
                #confirm
                #current = row;
                if status != Status::Failure { return status; }
                #pass_over
                #pause
                from = 0;
            }
        }
    }
}
