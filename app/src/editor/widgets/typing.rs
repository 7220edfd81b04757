//! Text that is still being typed. It is not in the project yet, but it is work that must not be lost.

use egui::Context;
use ethogram_core::references::Subject as Name;
use ethogram_core::{Project, Refusal, names};

#[derive(Clone, Default, PartialEq)]
pub struct Draft {
    pub text: String,
    /// What it is the name or the text of, where that is known.
    pub of: Option<Name>,
}

impl Draft {
    /// A field calls this in each frame in which it holds text that differs from the project's.
    pub fn report(ctx: &Context, text: &str, of: Option<Name>) {
        ctx.data_mut(|data| _ = data.insert_temp(egui::Id::NULL, Self { text: text.trim().to_owned(), of }));
    }

    pub fn take(ctx: &Context) -> Option<Self> {
        ctx.data_mut(|data| data.remove_temp(egui::Id::NULL))
    }

    /// Shows a field, and says what any text that it reports is for.
    pub fn naming<R>(ctx: &Context, of: &Name, field: impl FnOnce() -> R) -> R {
        let (earlier, result) = (Self::take(ctx), field());
        if let Some(draft) = Self::take(ctx).map(|own| Self { of: Some(of.clone()), ..own }).or(earlier) {
            Self::report(ctx, &draft.text, draft.of);
        }
        result
    }

    pub fn is_for_model(&self) -> bool {
        matches!(self.of, Some(Name::Sensor(_) | Name::Action(_) | Name::Event(_) | Name::Choice(_)))
    }

    pub fn apply(&self, project: &mut Project) -> Result<(), Refusal> {
        let of = self.of.as_ref().ok_or_else(Refusal::gone)?;
        if let Name::Part { behaviour, id } = of
            && let Some(remark) = project.behaviour_mut(*behaviour).and_then(|it| it.markup.remarks.get_mut(id))
        {
            remark.text.clone_from(&self.text);
            return Ok(());
        }
        names::rename(project, of, &self.text)
    }
}
