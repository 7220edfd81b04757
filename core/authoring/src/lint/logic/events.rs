//! What becomes of a condition when events stay heard, or when none comes.

use ethogram_model::project::offer::Sense;

use super::terms::{Form, Term};
use super::{Logic, Proposition};

impl Logic<'_> {
    /// The proposition in a tick with no news: no event is heard, and nothing is noticed.
    pub fn in_a_quiet_tick(&self, proposition: &Proposition) -> Proposition {
        let mut parts = vec![proposition.clone()];
        let mut pin = |term, form: &Form| {
            let is_news = match *form {
                Form::Sensor(place) => self.vocabulary.sense(place) == Some(Sense::Notices),
                _ => matches!(form, Form::Event(_, None)),
            };
            parts.extend(is_news.then_some(Proposition::AtMost(term, 0.0)));
        };
        proposition.each_term(&mut |term| self.terms.each_form(term, &mut pin));
        Proposition::all(parts)
    }

    /// Whether an event can make it hold, and nothing can make it false while that event stays heard.
    pub fn is_kept_by_an_event(&self, proposition: &Proposition) -> bool {
        self.reads(proposition, |form| matches!(form, Form::Event(_, None))) && self.stays(proposition, true)
    }

    fn stays(&self, proposition: &Proposition, truth: bool) -> bool {
        match proposition {
            Proposition::Not(inner) => self.stays(inner, !truth),
            Proposition::All(parts) if truth => parts.iter().all(|part| self.stays(part, true)),
            Proposition::All(parts) => parts.iter().any(|part| self.stays(part, false)),
            // An event that is heard is above 0.
            Proposition::AtMost(term, _) if matches!(self.terms[*term].form, Form::Event(_, None)) => !truth,
            Proposition::AtMost(term, _) => self.reads_only_events(*term),
        }
    }

    fn reads_only_events(&self, term: Term) -> bool {
        use Form::*;
        let mut only = true;
        self.terms.each_form(term, &mut |_, form| {
            only &= !matches!(form, Sensor(_) | Stored(_) | InState(_) | TimeIn(_) | Unique(_));
        });
        only
    }
}
