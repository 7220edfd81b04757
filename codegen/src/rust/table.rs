//! An intention table's planning, and its team. The algorithms are the interpreter's own, and here is their data.

use std::fmt::Debug;

use ethogram_runtime::Type;
use ethogram_runtime::internal::key_of;
use ethogram_runtime::internal::keys::{DOSSIER_NODE, THOUGHT_NODE};
use ethogram_runtime::internal::table::{Dossier, Heading, Table, TableLayout, Team, Thought};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::fields::{Contents, Stored};
use super::interface::{Interface, count};
use super::names::doc;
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
        let layout = TableLayout::of(self.interface.definition, self.behaviour, table);
        let TableLayout { intentions, levels, queues, study, ripostes, .. } = &layout;
        let [intentions, levels, queues] = [literal(intentions), literal(levels), literal(queues)];
        let (context, thought, beliefs) = (context(), self.thought(), self.beliefs(table));
        let dossier =
            study.map(|_| self.own_state(DOSSIER_NODE, "dossier", quote!(pattern::Dossier), Size::of::<Dossier>()));
        let study = study.zip(dossier.as_ref()).map(|(study, dossier)| {
            let (study, ripostes) = (literal(&study), literal(ripostes));
            quote! {
                const STUDY: (pattern::Study, &[pattern::Riposte]) = { use pattern::*; (#study, &#ripostes) };
                let (mut dossier, now) = (#dossier, cx.now);
                thought.counter = dossier.study(&STUDY.0, STUDY.1, now, &mut |belief| self.belief(cx, belief));
                #dossier = dossier;
            }
        });
        let member = table.team.as_ref().filter(|_| self.index == 0).map(|team| self.member(team));
        quote! {
            /// Chooses the goal, and says whether there is one.
            fn plan(&mut self, #context) -> bool {
                const GRID: intend::Grid<'static> = {
                    use intend::*;
                    Grid { intentions: &#intentions, levels: &#levels, queues: &#queues }
                };
                let mut thought = #thought;
                thought.deliberate(GRID, &mut |belief| self.belief(cx, belief));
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
                if let Some(value) = council.shared[#index].filter(|_| seat.is_some()).and_then(Words::from_words) {
                    #place = #value;
                }
            }
        });
        let roles = team.roles.iter().zip(1..).map(|(role, number)| {
            let (place, number) = (self.variable(role.variable).0, Literal::u32_unsuffixed(number));
            quote!(#place = seat.is_some_and(|seat| seat.role == #number);)
        });
        quote! {
            /// It plans on a copy of itself, so nothing changes.
            fn report(mut self, #context, council: &mut team::Council, member: Thing) -> bool {
                self.plan(cx);
                let shared = self.shared_copies(cx);
                council.hear(&Coordinator::CHARTER, member.0, &#thought, shared, &mut |belief| self.belief(cx, belief))
            }

            fn shared_copies<G, O>(&self, cx: &Tick<'_, G, O>) -> [sharing::MembersCopy; #length] {
                [#((#values.to_words(), #contributions)),*]
            }

            fn obey<G, O>(&mut self, cx: &mut Tick<'_, G, O>, council: &team::Council, member: Thing) {
                let seat = council.seat_of(member.0).map(|(_, seat)| seat);
                #thought.pending = seat.unwrap_or_default().directive;
                #(#roles)*
                #(#contributions = sharing::Contribution::UNTOUCHED;)*
                #(#takes)*
            }
        }
    }
}

pub(super) fn team_of<'a>(interface: &Interface<'a>) -> Option<&'a Table> {
    interface.definition.behaviours[0].table.as_deref().filter(|table| table.team.is_some())
}

/// The public `Coordinator`. `tick_values` fill a `Tick` from an agent that is `self`.
pub(super) fn coordinator(interface: &Interface<'_>, tick_values: &[TokenStream]) -> Option<TokenStream> {
    let (table, main) = (team_of(interface)?, &interface.definition.behaviours[0]);
    let layout = TableLayout::of(interface.definition, main, table);
    let TableLayout { intention_keys, goal_keys, shared_keys, learning, strategy_rules, role_rules, .. } = &layout;
    let [intention_keys, goal_keys, shared_keys] =
        [intention_keys, goal_keys, shared_keys].map(|keys| keys.iter().copied().map(hex));
    let [learning, strategy_rules, role_rules] = [literal(learning), literal(strategy_rules), literal(role_rules)];
    let shared_bounds = layout.shared_bounds.iter().map(literal);
    let inherit = layout.inheritance.iter().map(|(intention, reward, goals)| {
        let (intention, reward, goals) = (count(*intention), literal(reward), literal(goals));
        quote!(team.0.inherit(&Self::CHARTER, #intention, #reward, &#goals);)
    });
    let first = match layout.inheritance.is_empty() {
        true => quote!(Self(team::Council::BLANK)),
        false => quote!(let mut team = Self(team::Council::BLANK); #(#inherit)* team),
    };
    let (intentions, goals) = (table.intentions.iter().map(|it| &it.name), main.goals().map(|it| &it.name));
    let doc = doc(
        &format!("The state of one team whose members run “{}”. It is plain data.", main.name),
        "In each tick, `consult` every member, `revise`, and then `instruct` and tick each.",
    );
    let glob = (!layout.strategy_rules.is_empty()).then(|| {
        quote!(
            use team::Quorum::*;
        )
    });
    Some(quote! {
        #doc
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Coordinator(team::Council);

        impl Coordinator {
            const CHARTER: team::Charter<'static> = {
                use team::*;
                #glob
                Charter {
                    intention_keys: &[#(#intention_keys),*],
                    goal_keys: &[#(#goal_keys),*],
                    shared_keys: &[#(#shared_keys),*],
                    shared_bounds: &[#(sharing::#shared_bounds),*],
                    learning: #learning,
                    strategy_rules: &#strategy_rules,
                    role_rules: &#role_rules,
                }
            };

            /// A team with no members, and the experience that was exported.
            pub fn new() -> Self {
                #first
            }

            /// Has a member plan, with the events of its coming tick. A new member joins. False if the team is full.
            pub fn consult(&mut self, member: Thing, agent: &mut Agent, events: &[Message], game: &mut impl Game) -> bool {
                agent.report_to(&mut self.0, member, events, game)
            }

            /// Takes what a member did to the shared variables in its last tick, when it will not be consulted again.
            pub fn see_off(&mut self, member: Thing, agent: &Agent) { agent.leave_team(&mut self.0, member); }

            /// Revises the plans of those who were consulted since the last time. Any other member has left the team.
            pub fn revise(&mut self, elapsed: impl clock::Elapsed) { self.0.confer(&Self::CHARTER, elapsed); }

            /// Gives a member its goal for its next tick, its role and the shared variables.
            pub fn instruct(&self, member: Thing, agent: &mut Agent) { agent.take_orders(&self.0, member); }

            /// For each intention that has a record: its name, the best reward, and the goal of each seat.
            pub fn experience(&self) -> impl Iterator<Item = (&str, f32, impl Iterator<Item = Option<&str>>)> {
                const INTENTIONS: &[&str] = &[#(#intentions),*];
                const GOALS: &[&str] = &[#(#goals),*];
                INTENTIONS.iter().zip(&self.0.lessons).filter_map(|(&name, lesson)| {
                    let lesson = lesson.as_ref()?;
                    let goals = lesson.seated_goals().iter().map(|&goal| intend::numbered(GOALS, goal.into()).copied());
                    Some((name, lesson.reward, goals))
                })
            }

            /// Empties the experience table, and begins the accumulation stage again.
            pub fn clear_experience(&mut self) { self.0.unlearn(); }

            /// Writes its members, roles, shared variables and experience, between two ticks. The JSON export reads them too.
            pub fn save(&self, output: &mut dyn FnMut(&[u8])) {
                let mut copy = self.0;
                Transfer::save(team::COUNCIL_SHAPE, output, |transfer| copy.transfer(&Self::CHARTER, transfer));
            }

            /// A team that carries on as the saved one would have. If the table has changed, what still exists is kept.
            pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
                let mut council = team::Council::BLANK;
                Transfer::restore(team::COUNCIL_SHAPE, bytes, |transfer| council.transfer(&Self::CHARTER, transfer))?;
                Ok(Self(council))
            }
        }

        impl Default for Coordinator {
            fn default() -> Self { Self::new() }
        }

        impl Agent {
            fn report_to(&mut self, council: &mut team::Council, member: Thing, events: &[Message], game: &mut impl Game) -> bool {
                self.main.report(&mut Tick { game, observer: &mut (), events, #(#tick_values,)* }, council, member)
            }

            #[allow(unused_mut)]
            fn leave_team(mut self, council: &mut team::Council, member: Thing) {
                let cx = &Tick { game: &mut (), observer: &mut (), events: &[], #(#tick_values,)* };
                council.hear_changes(member.0, self.main.shared_copies(cx));
            }

            fn take_orders(&mut self, council: &team::Council, member: Thing) {
                self.main.obey(&mut Tick { game: &mut (), observer: &mut (), events: &[], #(#tick_values,)* }, council, member);
            }
        }
    })
}
