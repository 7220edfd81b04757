//! The welcome view, templates, what to watch for, and the panels that wait until they are wanted.

use egui::{Key, vec2};
use ethogram_core::words::titled;
use ethogram_samples::{ALL, Sample, TEMPLATES};

use super::driver::Driver;

fn title(sample: &Sample) -> String {
    titled(&sample.name.replace('-', " "))
}

#[test]
fn a_small_window_shows_every_first_sample_and_template_and_keeps_the_rest_for_later() {
    let mut driver = Driver::new();
    driver.harness.set_size(vec2(1280.0, 720.0));
    driver.settle();
    for sample in ALL.iter().chain(TEMPLATES) {
        assert_eq!(driver.has(&title(sample)), !sample.is_advanced, "{}", sample.name);
        if !sample.is_advanced {
            let card = driver.rect(&title(sample));
            assert!(driver.harness.ctx.content_rect().contains_rect(card), "{}", sample.name);
            assert!(card.contains_rect(driver.painted(sample.description)[0]), "{}", sample.name);
        }
    }
    driver.click("More samples");
    driver.click("Village");
    assert!(driver.editor().workspace.behaviour().unwrap().drives().is_some());
}

#[test]
fn each_sample_and_template_says_what_to_watch_for_and_plays_at_once() {
    let mut driver = Driver::new();
    driver.click("More samples");
    for sample in ALL.iter().chain(TEMPLATES) {
        driver.click(&title(sample));
        let project = driver.project();
        assert!(project.scenarios.iter().all(|scenario| !scenario.note.is_empty()), "{}", sample.name);
        let note = project.scenarios.first().map_or(&project.main_behaviour().unwrap().note, |first| &first.note);
        driver.key(Key::F5);
        assert!(driver.editor().workspace.run.tick() > 0, "{}", sample.name);
        assert!(driver.has(&format!("What to watch for: {note}")), "{}", sample.name);
        driver.ctrl(Key::W);
    }
}

#[test]
fn what_to_watch_for_follows_the_scenario_and_can_be_hidden() {
    let mut driver = Driver::new();
    driver.click("Guard");
    driver.choose("Where to run", "stealth");
    assert!(driver.shows("What to watch for: You are the thief"));
    driver.click("Hide what to watch for");
    assert!(!driver.shows("What to watch for:"));
    driver.click("Help");
    driver.click("Show or hide what to watch for");
    assert!(driver.shows("What to watch for: You are the thief"));
}

#[test]
fn a_panel_gets_its_tab_when_it_is_asked_for() {
    let mut driver = Driver::new();
    driver.click("New project");
    assert!(!driver.has("Library tab") && !driver.has("Experiments tab"));
    driver.click("Library");
    assert!(driver.has("Library tab"));
    driver.click("More panels: Experiments");
    driver.click("Experiments");
    assert!(driver.has("Experiments tab"));
    driver.command("Reset the panels");
    assert!(!driver.has("Library tab"));
}
