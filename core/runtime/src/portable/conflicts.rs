//! Which of the transitions that parallel regions chose are taken together.

/// A state and all inside it, as the first and the last of their numbers in document order.
pub type Span = (u32, u32);

/// What a transition touches.
#[derive(Clone, Copy)]
pub struct Reach {
    /// The state that it belongs to.
    pub source: Span,
    /// The state whose inside it leaves, unless it has no target.
    pub domain: Option<Span>,
}

fn overlap(a: Option<Span>, b: Option<Span>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
}

/// Clears repeats, and the loser of each conflict: an inner state's transition wins, and otherwise the earlier.
pub fn resolve<T: Copy + PartialEq>(chosen: &mut [Option<T>], reach: impl Fn(T) -> Reach) {
    for index in (0..chosen.len()).rev() {
        if chosen[index].is_some() && chosen[..index].contains(&chosen[index]) {
            chosen[index] = None;
        }
    }
    for index in 0..chosen.len() {
        let Some(new) = chosen[index].map(&reach) else { continue };
        let rival = |earlier: &Option<T>| earlier.map(&reach).filter(|old| overlap(old.domain, new.domain));
        let inside = |old: Reach| old.source.0 < new.source.0 && new.source.0 <= old.source.1;
        if chosen[..index].iter().filter_map(rival).all(inside) {
            chosen[..index].iter_mut().filter(|earlier| rival(earlier).is_some()).for_each(|loser| *loser = None);
        } else {
            chosen[index] = None;
        }
    }
}
