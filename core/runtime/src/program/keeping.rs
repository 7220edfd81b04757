//! What the interpreter needs of a program only to save and restore. It is derived when that first happens.

use std::collections::HashMap;

use super::Linked;
use super::outlined::Outlined;
use crate::definition::Declaration;
use crate::portable::basics::call_path;

pub(crate) struct Keeping {
    pub outlined: Outlined,
    /// For each call path, the place of its behaviour and where its slots begin.
    pub frames: HashMap<u64, (usize, usize)>,
    pub agent_variables: Vec<Declaration>,
    /// For each behaviour.
    pub variables: Vec<Vec<Declaration>>,
}

impl Linked {
    pub fn keeping(&self) -> &Keeping {
        self.keeping.get_or_init(|| {
            let definition = &self.definition;
            Keeping {
                outlined: Outlined::of(definition),
                frames: self.frames(),
                agent_variables: definition.declarations(None),
                variables: definition.behaviours.iter().map(|each| definition.declarations(Some(each))).collect(),
            }
        })
    }

    fn frames(&self) -> HashMap<u64, (usize, usize)> {
        let mut frames = HashMap::new();
        let mut pending = vec![(0, 0, self.agent.size)];
        while let Some((path, behaviour, base)) = pending.pop() {
            frames.insert(path, (behaviour, base));
            for (node, place) in self.definition.behaviours[behaviour].nodes.iter().zip(&self.plans[behaviour].nodes) {
                let called = node.kind.called();
                pending.extend(called.map(|called| (call_path(path, place.key), called as usize, base + place.slot)));
            }
        }
        frames
    }
}
