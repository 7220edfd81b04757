//! The system's file dialogs, and being ended by the system.

use std::cell::RefCell;
use std::fs;
use std::rc::Rc;
use std::task::Poll;

use egui::{Event, Key};
use ethogram::editor::{Answer, PathRequest, PendingAnswer, Surroundings, SystemDialogs};
use ethogram_core::file;

use super::driver::Driver;
use super::sentry::sentry;

/// Its dialog stays open until the test answers it.
#[derive(Clone, Debug, Default)]
struct Desktop(Rc<RefCell<Option<Answer>>>);

impl SystemDialogs for Desktop {
    fn ask(&self, _: &PathRequest) -> PendingAnswer {
        let answer = self.0.clone();
        Box::pin(std::future::poll_fn(move |_| answer.take().map_or(Poll::Pending, Poll::Ready)))
    }
}

impl Desktop {
    fn answer(&self, driver: &mut Driver, answer: Answer) {
        self.0.replace(Some(answer));
        driver.settle();
    }
}

fn start_unsaved(driver: &mut Driver) {
    driver.editor_mut().start(sentry());
    driver.editor_mut().workspace.document.mark_unsaved();
    driver.settle();
}

/// The designer has closed an unsaved project and answered Save.
fn waiting_to_save() -> (Driver, Desktop) {
    let desktop = Desktop::default();
    let system_dialogs = Some(Rc::new(desktop.clone()) as _);
    let mut driver = Driver::with_surroundings(Surroundings { system_dialogs, ..Default::default() });
    start_unsaved(&mut driver);
    driver.ctrl(Key::W);
    driver.click("Save");
    assert!(is_waiting(&driver));
    (driver, desktop)
}

fn is_waiting(driver: &Driver) -> bool {
    driver.has("Choose here instead")
}

fn is_closed(driver: &Driver) -> bool {
    driver.has("New project for my game")
}

#[test]
fn the_project_stays_as_it_is_until_the_dialog_answers() {
    let (mut driver, desktop) = waiting_to_save();
    driver.ctrl(Key::N);
    assert!(is_waiting(&driver) && !driver.has("Don’t save"));
    let path = driver.path("sentry.ethogram.json");
    desktop.answer(&mut driver, Answer::Chosen(path.clone()));
    assert_eq!(file::load(&path).unwrap(), sentry());
    assert!(is_closed(&driver) && !is_waiting(&driver));
}

#[test]
fn a_name_that_the_dialog_did_not_see_is_asked_about() {
    let (mut driver, desktop) = waiting_to_save();
    let (typed, whole) = (driver.path("sentry"), driver.path("sentry.ethogram.json"));
    fs::write(&whole, "precious").unwrap();
    desktop.answer(&mut driver, Answer::Chosen(typed));
    assert!(driver.has("Replace"));
    assert_eq!(fs::read_to_string(whole).unwrap(), "precious");
}

#[test]
fn a_dialog_that_fails_or_never_comes_gives_way_to_the_editors_own() {
    for answer in [Some(Answer::Failed), Some(Answer::Ended), None] {
        let (mut driver, desktop) = waiting_to_save();
        match answer {
            Some(answer) => desktop.answer(&mut driver, answer),
            None => driver.click("Choose here instead"),
        }
        let path = driver.give_path("sentry.ethogram.json");
        assert_eq!(file::load(&path).unwrap(), sentry());
        assert!(is_closed(&driver));
    }
}

#[test]
fn a_save_is_given_up_only_if_the_system_says_that_it_was_cancelled() {
    for answer in [Answer::Cancelled, Answer::Ended] {
        let (mut driver, desktop) = waiting_to_save();
        driver.harness.event(Event::WindowFocused(false));
        driver.settle();
        desktop.answer(&mut driver, answer.clone());
        assert!(!is_waiting(&driver) && !is_closed(&driver));
        assert_eq!(driver.has("File path"), answer == Answer::Ended);
    }
}

#[test]
fn the_last_edit_is_offered_back_when_the_system_ends_the_editor() {
    let home = tempfile::tempdir().unwrap();
    let mut driver = Driver::with_data_folder(Some(home.path()));
    start_unsaved(&mut driver);
    driver.editor_mut().workspace.document.edit("change the queues", |project, _| project.queue_capacity = 7);
    let ctx = driver.harness.ctx.clone();
    driver.editor_mut().finish_recovery_copy(&ctx);
    drop(driver);

    let mut driver = Driver::with_data_folder(Some(home.path()));
    driver.click("Recover");
    assert_eq!(driver.project().queue_capacity, 7);
}
