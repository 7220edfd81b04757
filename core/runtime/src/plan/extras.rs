//! The state that only some nodes, states and transitions keep. Both engines lay out and save it from these lists.

use std::collections::HashSet;

use super::traits::{BehaviourTraits, Features};
use crate::definition::keys::Aspect;
use crate::definition::{Behaviour, Drawer, NodeKind, Op, Trigger};

/// What each part keeps besides the state of its kind.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub nodes: Vec<Vec<Aspect>>,
    pub states: Vec<Vec<Aspect>>,
    pub transitions: Vec<Vec<Aspect>>,
}

fn those<const N: usize>(all: [(bool, Aspect); N]) -> Vec<Aspect> {
    all.into_iter().filter_map(|(is_kept, aspect)| is_kept.then_some(aspect)).collect()
}

impl Extras {
    pub fn of(behaviour: &Behaviour, traits: &BehaviourTraits, features: &Features) -> Self {
        let draws = behaviour.scope.expressions.iter();
        let drawers: HashSet<Drawer> =
            draws.filter_map(|expr| if let Op::Draw { by, .. } = expr.op { Some(by) } else { None }).collect();
        let nodes = behaviour.nodes.iter().zip(&traits.nodes).zip(0..).map(|((node, traits), index)| {
            let loops = node.continuous.is_some() || matches!(node.kind, NodeKind::Repeat { .. });
            let is_together = matches!(node.kind, NodeKind::Group { together: true, .. });
            those([
                (loops && traits.has_timer, Aspect::Carry),
                (node.settings.uninterruptible, Aspect::Protected),
                (node.settings.run_limit.is_some(), Aspect::Runs),
                (node.settings.restarts, Aspect::Arguments),
                (drawers.contains(&Drawer::Node(index)), Aspect::Seed),
                (drawers.contains(&Drawer::Round(index)), Aspect::RoundSeed),
                (is_together && traits.protects_inside, Aspect::Closing),
            ])
        });
        let states = behaviour.states.iter().zip(0..).map(|(state, index)| {
            those([
                (state.body.is_some() && features.timers, Aspect::Carry),
                (state.uninterruptible, Aspect::Protected),
                (drawers.contains(&Drawer::State(index)), Aspect::Seed),
            ])
        });
        let transitions = behaviour
            .transitions
            .iter()
            .map(|transition| those([(traits.whole.protects && transition.trigger != Trigger::None, Aspect::Pending)]));
        Self { nodes: nodes.collect(), states: states.collect(), transitions: transitions.collect() }
    }
}

/// Where one part keeps its extras, within its frame.
#[derive(Debug, Default)]
pub(crate) struct ExtraSlots(pub Box<[(Aspect, usize)]>);

impl ExtraSlots {
    #[inline]
    pub fn slot(&self, aspect: Aspect) -> Option<usize> {
        self.0.iter().find(|extra| extra.0 == aspect).map(|extra| extra.1)
    }
}

impl Aspect {
    /// Whether an extra takes two words. Any other takes one.
    pub fn is_long(self) -> bool {
        matches!(self, Self::Carry | Self::Arguments | Self::Seed | Self::RoundSeed)
    }
}
