//! An intention table's planning, and its team. The algorithms are the interpreter's own, and here is their data.

pub(super) mod coordinator;

use std::fmt::Debug;

use ethogram_runtime::Type;
use ethogram_runtime::internal::key_of;
use ethogram_runtime::internal::keys::{DOSSIER_NODE, THOUGHT_NODE};
use ethogram_runtime::internal::table::{Dossier, Heading, Table, TableLayout, Team, TeamTable, Thought};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::fields::{Contents, Stored};
use super::interface::{Interface, count};
use super::size::Size;
use super::unit::{Owner, Unit, context, hex};

/// Plain data prints as the Rust that makes it.
fn literal(data: &impl Debug) -> TokenStream {
    format!("{data:?}").parse().unwrap_or_default()
}

impl Unit<'_> {
    pub fn pursues(&mut self, goal: u32) -> TokenStream {
        let (thought, number) = (self.thought(), Literal::u32_unsuffixed(goal.saturating_add(1)));
        quote!(#thought.final_goal() == #number)
    }

    /// A field that saves itself, under the key of a node.
    fn own_state(&mut self, node: u32, role: &str, ty: TokenStream, size: Size) -> TokenStream {
        let contents = Contents::new(ty.clone(), quote!(#ty::BLANK), size);
        let stored = Stored::Called(self.label(Owner::Node(node)));
        self.named_field(Owner::Node(node), role, stored, contents)
    }

    pub(super) fn thought(&mut self) -> TokenStream {
        self.own_state(THOUGHT_NODE, "thought", quote!(intend::Thought), Size::of::<Thought>())
    }

    pub fn table(&mut self, table: &Table) -> TokenStream {
        let layout = TableLayout::of(self.behaviour, table);
        let TableLayout { intentions, levels, queues, study, ripostes } = &layout;
        let [intentions, levels, queues] = [literal(intentions), literal(levels), literal(queues)];
        let (context, thought, beliefs) = (context(), self.thought(), self.beliefs(table));
        let dossier =
            study.map(|_| self.own_state(DOSSIER_NODE, "dossier", quote!(pattern::Dossier), Size::of::<Dossier>()));
        let study = study.zip(dossier.as_ref()).map(|(study, dossier)| {
            let (study, ripostes) = (literal(&study), literal(ripostes));
            let stay_awake = self.interface.adapter.then(|| {
                quote!(if dossier.is_timing() {
                    cx.keep_awake();
                })
            });
            quote! {
                const STUDY: (pattern::Study, &[pattern::Riposte]) = { use pattern::*; (#study, &#ripostes) };
                let (mut dossier, now) = (#dossier, cx.now);
                thought.counter = dossier.study(&STUDY.0, STUDY.1, now, &mut |belief| self.belief(cx, belief));
                #dossier = dossier;
                #stay_awake
            }
        });
        let member = table.team.as_ref().filter(|_| self.index == 0).map(|team| self.member(team));
        quote! {
            const GRID: intend::Grid<'static> = {
                use intend::*;
                Grid { intentions: &#intentions, levels: &#levels, queues: &#queues }
            };

            /// Chooses the goal, and says whether there is one.
            fn plan(&mut self, #context) -> bool {
                let mut thought = #thought;
                thought.deliberate(Self::GRID, &mut |belief| self.belief(cx, belief));
                #study
                #thought = thought;
                thought.final_goal() != 0
            }

            /// The table's conditions and values, by the numbers that its constants give them.
            fn belief(&self, #context, belief: u32) -> f32 {
                match belief { #(#beliefs)* _ => 0.0 }
            }

            #member
        }
    }

    fn beliefs(&mut self, table: &Table) -> Vec<TokenStream> {
        let arm = |expr: u32| {
            let (number, code) = (Literal::u32_unsuffixed(expr), self.expr(expr));
            let row = table.intentions.iter().find(|row| row.when == Some(expr));
            if let Some(listener) = row.and_then(|row| self.listener_of_intention(row)) {
                let test = self.listened(expr);
                return quote!(#number => { #listener listener.judge(cx, #test) });
            }
            match self.scope.expressions[expr as usize].ty {
                Type::YesNo => quote!(#number => f32::from(#code),),
                Type::Number => quote!(#number => #code,),
                Type::Whole => quote!(#number => maths::to_number(#code),),
                Type::Choice(_) => quote!(#number => (#code) as u32 as f32,),
                _ => quote!(),
            }
        };
        table.expressions().into_iter().map(arm).collect()
    }

    fn listener_of_intention(&self, row: &Heading) -> Option<TokenStream> {
        let key = hex(key_of(&row.id));
        self.listener(row.when, quote!(#key))
    }

    /// Runs statements that bind `status` under the chosen row, which keeps the events that made it hold.
    pub(super) fn under_intention(&mut self, table: &Table, run: TokenStream) -> TokenStream {
        let mut arms = TokenStream::new();
        for (row, number) in table.intentions.iter().zip(1_u32..) {
            if let Some((listener, when)) = self.listener_of_intention(row).zip(row.when) {
                let test = self.listened(when);
                arms.extend(quote!(#number => { #listener listener.attend(cx, #test); Some(listener.holder) }));
            }
        }
        if arms.is_empty() {
            return run;
        }
        let thought = self.thought();
        quote! {
            let holder = match #thought.intention { #arms _ => None };
            #run
            if let Some(holder) = holder { reaction::Reacting::come_out(cx, holder, status == Status::Running); }
        }
    }

    /// How the main behaviour reports to its team and is told by it.
    fn member(&mut self, team: &Team) -> TokenStream {
        let (context, thought, length) = (context(), self.thought(), count(team.shared.len()));
        let shared: Vec<_> = team.shared.iter().map(|&variable| self.variable(variable)).collect();
        let values = shared.iter().map(|(place, _)| place);
        let contributions: Vec<_> =
            team.shared.iter().map(|&variable| super::variables::contribution(variable)).collect();
        let takes = shared.iter().enumerate().map(|(index, (place, variable))| {
            let (index, value) = (count(index), self.interface.clamped(quote!(value), variable.ty, variable.range));
            quote! {
                if let Some(value) = council.shared[asked.shared_places[#index]].filter(|_| seat.is_some()).and_then(Words::from_words) {
                    #place = #value;
                }
            }
        });
        let roles = team.roles.iter().enumerate().map(|(index, role)| {
            let (place, _) = self.variable(role.variable);
            let index = count(index);
            quote!(#place = seat.is_some_and(|seat| seat.role == asked.role_questions[#index].role);)
        });
        quote! {
            /// It plans on a copy of itself, so nothing changes.
            fn report(mut self, #context, council: &mut team::Council, asked: &charter::Questionnaire<'_>, member: Thing) -> bool {
                self.plan(cx);
                let shared = self.shared_copies(cx);
                council.hear(asked, member.0, (Self::GRID, &#thought), shared, &mut |belief| self.belief(cx, belief))
            }

            fn shared_copies<G, O>(&self, cx: &Tick<'_, G, O>) -> [sharing::MembersCopy; #length] {
                [#((#values.to_words(), #contributions)),*]
            }

            fn obey<G, O>(&mut self, cx: &mut Tick<'_, G, O>, council: &team::Council, asked: &charter::Questionnaire<'_>, member: Thing) {
                let seat = council.seat_of(member.0).map(|(_, seat)| seat);
                #thought.pending = seat.unwrap_or_default().directive;
                #(#roles)*
                #(#contributions = sharing::Contribution::UNTOUCHED;)*
                #(#takes)*
            }
        }
    }
}

/// What a `Coordinator` calls on an `Agent`. `tick_values` fill a `Tick` from an agent that is `self`.
pub(super) fn coordinator(interface: &Interface<'_>, tick_values: &[TokenStream]) -> Option<TokenStream> {
    let table = TeamTable::of(interface.definition)?;
    // A cast has one coordinator for all its behaviours, outside their modules.
    let visibility = interface.is_cast.then(|| quote!(pub(in super::super)));
    let coordinator = (!interface.is_cast).then(|| coordinator::of_one(table));
    let asked = quote!(asked: &charter::Questionnaire<'_>);
    Some(quote! {
        #coordinator

        impl Agent {
            #visibility fn report_to(&mut self, council: &mut team::Council, #asked, member: Thing, events: &[Message], game: &mut impl Game) -> bool {
                self.main.report(&mut Tick { game, observer: &mut (), events, #(#tick_values,)* }, council, asked, member)
            }

            #[allow(unused_mut)]
            #visibility fn leave_team(mut self, council: &mut team::Council, #asked, member: Thing) {
                let cx = &Tick { game: &mut (), observer: &mut (), events: &[], #(#tick_values,)* };
                council.hear_changes(asked, member.0, self.main.shared_copies(cx));
            }

            #visibility fn take_orders(&mut self, council: &team::Council, #asked, member: Thing) {
                self.main.obey(&mut Tick { game: &mut (), observer: &mut (), events: &[], #(#tick_values,)* }, council, asked, member);
            }
        }
    })
}
