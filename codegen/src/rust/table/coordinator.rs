//! The public `Coordinator`: that of one table, or the one that serves every team of a cast.

use ethogram_runtime::internal::table::{TeamLayout, TeamTable};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::literal;
use crate::rust::interface::count;
use crate::rust::names::doc;
use crate::rust::unit::hex;

const TICK_ADVICE: &str = "In each tick, `consult` every member, `revise`, and then `instruct` and tick each.";

/// A table of a cast, with its variant of the enum `Agent`.
pub(in crate::rust) type CastTable<'a> = (TeamTable<'a>, &'a Ident);

pub(super) fn of_one(table: TeamTable<'_>) -> TokenStream {
    let layouts = Vec::from_iter(TeamLayout::of(&[table]));
    let summary = format!("The state of one team whose members run “{}”. It is plain data.", table.behaviour.name);
    let common = common(&layouts, &summary, |call, _| quote!(let asked = &rulebooks::ALL[0].questionnaires[0]; #call));
    quote! {
        #common

        impl Coordinator {
            /// A team with no members, and the experience that was exported.
            pub fn new() -> Self { Self::of_team(0) }

            /// A team that carries on as the saved one would have. If the table has changed, what still exists is kept.
            pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> { Self::new().carry_on_from(bytes) }
        }

        impl Default for Coordinator {
            fn default() -> Self { Self::new() }
        }
    }
}

/// There is none if no table has a team.
pub(in crate::rust) fn of_cast(mut tables: Vec<CastTable<'_>>) -> Option<TokenStream> {
    tables.sort_by_key(|(table, _)| &table.behaviour.id);
    let mut teams: Vec<Vec<CastTable<'_>>> = Vec::new();
    for table in tables {
        match teams.iter_mut().find(|team| team[0].0.teams_up_with(table.0)) {
            Some(team) => team.push(table),
            None => teams.push(vec![table]),
        }
    }
    let layout = |team: &Vec<CastTable<'_>>| TeamLayout::of(&Vec::from_iter(team.iter().map(|table| table.0)));
    let layouts = teams.iter().map(layout).collect::<Option<Vec<_>>>().filter(|layouts| !layouts.is_empty())?;
    let each_table = || {
        let numbered =
            teams.iter().enumerate().flat_map(|(team, tables)| tables.iter().enumerate().map(move |it| (team, it)));
        numbered.map(|(team, (place, table))| (count(team), count(place), table))
    };
    let for_member = |call: TokenStream, otherwise: TokenStream| {
        let arms = each_table().map(|(team, place, (_, variant))| {
            quote!((#team, Agent::#variant(agent)) => { let asked = &rulebooks::ALL[#team].questionnaires[#place]; #call })
        });
        quote!(match (self.team, agent) { #(#arms)* _ => #otherwise })
    };
    let summary = "The state of one team, whose members run one table or several that team up. It is plain data.";
    let common = common(&layouts, summary, for_member);
    let named = each_table().map(|(team, _, (table, _))| {
        let name = &table.behaviour.name;
        quote!(#name => Some(Self::of_team(#team)),)
    });
    Some(quote! {
        #common

        impl Coordinator {
            /// A team for a table and all those that it teams up with. There is none if the behaviour has no team.
            ///
            /// It has no members, and the experience that was exported.
            pub fn new(behaviour: &str) -> Option<Self> {
                match behaviour { #(#named)* _ => None }
            }

            /// The same team, carrying on as the saved one would have. If its tables have changed, what still exists is kept.
            pub fn restore(behaviour: &str, bytes: &[u8]) -> Result<Self, RestoreError> {
                Self::new(behaviour).ok_or(RestoreError::Changed)?.carry_on_from(bytes)
            }
        }
    })
}

/// `for_member` wraps a call in what gives it `agent` and `asked`, or else gives its second argument.
fn common(
    layouts: &[TeamLayout],
    summary: &str,
    for_member: impl Fn(TokenStream, TokenStream) -> TokenStream,
) -> TokenStream {
    let longest = |length: fn(&TeamLayout) -> usize| count(layouts.iter().map(length).max().unwrap_or(0));
    let tables = longest(|layout| layout.tables.len());
    let intentions = longest(|layout| layout.intentions.keys.len());
    let means = longest(|layout| layout.mean_count);
    let consult =
        for_member(quote!(agent.report_to(&mut self.state.council, asked, member, events, game)), quote!(false));
    let see_off = for_member(quote!(agent.leave_team(&mut self.state.council, asked, member)), quote!(()));
    let instruct = for_member(quote!(agent.take_orders(&self.state.council, asked, member)), quote!(()));
    let rulebooks = rulebooks(layouts);
    let doc = doc(summary, TICK_ADVICE);
    quote! {
        #doc
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Coordinator {
            team: usize,
            state: coordination::Coordination<
                [lessons::JointRound; #tables],
                [Option<lessons::Lesson>; #intentions],
                [means::GoalMean; #means],
            >,
        }

        #rulebooks

        impl Coordinator {
            fn of_team(team: usize) -> Self {
                let rules = &rulebooks::ALL[team];
                let mut state = coordination::Coordination::with_lists(
                    [lessons::JointRound::UNBEGUN; #tables],
                    [None; #intentions],
                    [means::GoalMean::UNTRIED; #means],
                );
                for &(intention, reward, goals) in rules.shipped_records { state.inherit(&rules.charter, intention, reward, goals); }
                for &(place, mean) in rules.shipped_means { state.means.as_mut_slice()[place] = mean; }
                Self { team, state }
            }

            fn carry_on_from(mut self, bytes: &[u8]) -> Result<Self, RestoreError> {
                let charter = &rulebooks::ALL[self.team].charter;
                Transfer::restore(coordination::COUNCIL_SHAPE, bytes, |from| self.state.transfer_team(charter, from))?;
                Ok(self)
            }

            /// Has the goals that it explores follow from this seed, and not from 0.
            #[must_use]
            pub fn with_seed(mut self, seed: u64) -> Self {
                self.state.random = Random::seeded(seed);
                self
            }

            /// Has a member plan, with the events of its coming tick. A new member joins.
            ///
            /// False if the team is full or the agent runs none of its tables.
            pub fn consult(&mut self, member: Thing, agent: &mut Agent, events: &[Message], game: &mut impl Game) -> bool {
                #consult
            }

            /// Takes what a member did to the shared variables in its last tick, when it will not be consulted again.
            pub fn see_off(&mut self, member: Thing, agent: &Agent) { #see_off }

            /// Revises the plans of those who were consulted since the last time. Any other member has left the team.
            pub fn revise(&mut self, elapsed: impl clock::Elapsed) { self.state.confer(&rulebooks::ALL[self.team].charter, elapsed); }

            /// Gives a member its goal for its next tick, its role and the shared variables.
            pub fn instruct(&self, member: Thing, agent: &mut Agent) { #instruct }

            /// For each intention that has a record: its name, the best reward, and the goal of each seat.
            pub fn experience(&self) -> impl Iterator<Item = (&str, f32, impl Iterator<Item = Option<&str>>)> {
                let rules = &rulebooks::ALL[self.team];
                self.state.each_record(rules.charter).map(move |(table, row, lesson)| {
                    let name = move |&goal: &u8| Some(rules.goals[table.goals.place_of_number(goal.into())?]);
                    (rules.intentions[row], lesson.reward, lesson.seated_goals().iter().map(name))
                })
            }

            /// For each goal that has been tried in a cell: the names of the intention, column and goal, and its mean reward.
            pub fn means(&self) -> impl Iterator<Item = (&str, &str, &str, f32)> {
                let rules = &rulebooks::ALL[self.team];
                self.state.each_mean(rules.charter).map(move |([row, column, goal], mean)| {
                    (rules.intentions[row], rules.levels[column], rules.goals[goal], mean.reward)
                })
            }

            /// Forgets its records and means, and begins the accumulation stage again.
            pub fn clear_experience(&mut self) { self.state.unlearn(); }

            /// Gives its members, and the things that they share, their present numbers. A member with none leaves.
            pub fn map_things(&mut self, map: impl FnMut(Thing) -> Option<Thing>) {
                restoring::map_things_in_team(&mut self.state.council, &rulebooks::ALL[self.team].charter, &mut { map });
            }

            /// Writes its members, roles, shared variables and experience, between two ticks. The JSON export reads them too.
            pub fn save(&self, output: &mut dyn FnMut(&[u8])) {
                let mut copy = self.state;
                Transfer::save(coordination::COUNCIL_SHAPE, output, |to| copy.transfer_team(&rulebooks::ALL[self.team].charter, to));
            }
        }
    }
}

fn rulebooks(layouts: &[TeamLayout]) -> TokenStream {
    let length = count(layouts.len());
    let all = layouts.iter().map(rulebook);
    quote! {
        /// All that the designer has laid down for each team.
        mod rulebooks {
            use super::charter::{Quorum::*, *};
            use super::means::GoalMean;
            use super::sharing::SumBounds;

            pub struct Rulebook {
                pub charter: Charter<'static>,
                pub questionnaires: &'static [Questionnaire<'static>],
                pub intentions: &'static [&'static str],
                pub levels: &'static [&'static str],
                pub goals: &'static [&'static str],
                pub shipped_records: &'static [(usize, f32, &'static [u8])],
                pub shipped_means: &'static [(usize, GoalMean)],
            }

            pub static ALL: [Rulebook; #length] = [#(#all),*];
        }
    }
}

fn rulebook(layout: &TeamLayout) -> TokenStream {
    let TeamLayout { intentions, levels, goals, .. } = layout;
    let [intention_keys, level_keys, goal_keys] =
        [intentions, levels, goals].map(|it| it.keys.iter().copied().map(hex));
    let [intentions, levels, goals] = [intentions, levels, goals].map(|it| &it.names);
    let tables = literal(&layout.tables);
    let candidates = literal(&layout.candidates);
    let shared_rules = literal(&layout.shared_rules);
    let former_shared = literal(&layout.former_shared);
    let strategy_rules = literal(&layout.strategy_rules);
    let role_rules = literal(&layout.role_rules);
    let questionnaires = (0..layout.tables.len()).map(|table| questionnaire(layout, table));
    let shipped_means = literal(&layout.shipped_means);
    let shipped_records = layout.shipped_records.iter().map(|(intention, reward, goals)| {
        let intention = count(*intention);
        let [reward, goals] = [literal(reward), literal(goals)];
        quote!((#intention, #reward, &#goals))
    });
    quote! {
        Rulebook {
            charter: Charter {
                tables: &#tables,
                intention_keys: &[#(#intention_keys),*],
                candidates: &#candidates,
                level_keys: &[#(#level_keys),*],
                goal_keys: &[#(#goal_keys),*],
                shared_rules: &#shared_rules,
                former_shared: &#former_shared,
                strategy_rules: &#strategy_rules,
                role_rules: &#role_rules,
            },
            questionnaires: &[#(#questionnaires),*],
            intentions: &[#(#intentions),*],
            levels: &[#(#levels),*],
            goals: &[#(#goals),*],
            shipped_records: &[#(#shipped_records),*],
            shipped_means: &#shipped_means,
        }
    }
}

fn questionnaire(layout: &TeamLayout, table: usize) -> TokenStream {
    let questions = &layout.questions[table];
    let table = count(table);
    let [reward, only_while] = [&questions.reward, &questions.only_while].map(literal);
    let strategies = literal(&questions.strategies);
    let roles = literal(&questions.roles);
    let shared_places = literal(&questions.shared_places);
    quote! {
        Questionnaire {
            table: #table,
            reward: #reward,
            only_while: #only_while,
            strategy_questions: &#strategies,
            role_questions: &#roles,
            shared_places: &#shared_places,
        }
    }
}
