//! Searching, going back, problems, the keyboard, and what is remembered.

use std::time::Duration;

use egui::{Key, Modifiers, Theme, ViewportId};
use ethogram_core::project::Trigger;

use super::driver::Driver;
use super::sentry::{at_the_condition, sentry};

fn open_behaviour(driver: &Driver) -> &str {
    &driver.editor().workspace.behaviour().unwrap().name
}

#[test]
fn search_uses_and_history_lead_around_the_project() {
    let mut driver = Driver::with_project(sentry());
    driver.go_to("after 2 s");
    assert_eq!(open_behaviour(&driver), "Sentry");
    assert!(driver.editor().workspace.selection.contains(&driver.state("Roused").transitions[0].id));
    driver.keys(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(open_behaviour(&driver), "Round");
    driver.keys(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(open_behaviour(&driver), "Sentry");

    driver.click("Round");
    driver.keys(Modifiers::SHIFT, Key::F12);
    assert!(driver.has("Sentry › Watching"));
    driver.go_to("Test");
    driver.keys(Modifiers::SHIFT, Key::F12);
    assert!(driver.value("What to look for") == "night" && driver.has("Round › Test"));
    driver.choose("What to look for", "Round");
    driver.click("Sentry › Watching");
    assert!(driver.editor().workspace.selection.contains(&driver.state("Watching").id));
}

#[test]
fn the_sidebar_renames_copies_makes_main_and_deletes() {
    let mut driver = Driver::with_project(sentry());
    driver.right_click("Round");
    driver.click("Rename…");
    driver.enter("Sentry");
    assert!(driver.has("New name"), "a name that is taken keeps the question open");
    driver.fill("New name", "Beat");
    driver.right_click("Sentry");
    driver.click("Make it the main behaviour");
    assert_eq!(driver.project().main_behaviour().unwrap().name, "Sentry");
    assert_eq!(driver.errors(), [""; 0]);

    let before = driver.project();
    driver.right_click("Beat");
    driver.click("Delete…");
    assert!(driver.has("Sentry › Watching"));
    driver.click("Delete");
    assert_eq!((open_behaviour(&driver), driver.errors().len()), ("Sentry", 1));
    driver.ctrl(Key::Z);
    assert_eq!(driver.project(), before);

    driver.right_click("Beat");
    driver.click("Duplicate");
    driver.key(Key::Enter);
    assert_eq!(
        (open_behaviour(&driver), &driver.project().behaviours[2].graph),
        ("Beat 2", &before.behaviours[0].graph)
    );
}

#[test]
fn a_problem_leads_to_its_place_and_is_silenced_or_fixed() {
    let mut project = sentry();
    project.variables.clear();
    project.behaviours[0].formerly.push("Round".into());
    project.behaviours[0].name = "Beat".into();
    let states = &mut project.behaviours[1].machine_mut().unwrap().states;
    states.values_mut().for_each(|state| state.transitions.retain(|it| !matches!(it.trigger, Trigger::After(_))));
    let mut driver = Driver::with_project(project);
    let codes = |driver: &Driver| driver.editor().workspace.findings.all().iter().map(|it| it.code).collect::<Vec<_>>();
    let all = driver.editor().workspace.findings.all().to_vec();
    let renamed = all.iter().find(|finding| finding.code == "former-name").unwrap();
    driver.click(renamed.fix.as_ref().unwrap().label());
    assert!(!codes(&driver).contains(&"former-name"));

    let roused = driver.state("Roused").id;
    let stuck = all.iter().find(|finding| finding.site.part == Some(roused)).unwrap();
    driver.click(&format!("Go to the problem: {}", stuck.message));
    assert!(driver.editor().workspace.selection.contains(&roused));
    driver.click("Silence");
    assert_eq!(driver.state("Roused").silenced, [stuck.code]);
    assert!(!codes(&driver).contains(&stuck.code));
}

fn choose_by_keyboard(driver: &mut Driver, label: &str, item: &str) {
    driver.ctrl(Key::Num2);
    driver.tab_to(label);
    driver.key(Key::Enter);
    driver.enter(item);
    driver.ctrl(Key::Num1);
}

#[test]
fn the_main_job_needs_no_pointer() {
    let mut driver = Driver::new();
    driver.ctrl(Key::N);
    let add = |driver: &mut Driver, search| {
        driver.key(Key::Space);
        driver.enter(search);
    };
    add(&mut driver, "sequence");
    for (action, target) in [("move to", "nearest Food"), ("consume", "nearest Food")] {
        add(&mut driver, action);
        choose_by_keyboard(&mut driver, "Target", target);
        driver.key(Key::ArrowUp);
    }
    assert_eq!(driver.errors(), [""; 0]);

    driver.key(Key::F5);
    driver.wait_until("a meal", |driver| driver.editor().workspace.run.world().unwrap().measures()[0].1 > 0.0);
    driver.key(Key::F5);
    driver.ctrl(Key::S);
    assert_eq!(ethogram_core::file::load(&driver.give_path("keys.ethogram.json")).unwrap(), *driver.project());
    driver.command("export as rust");
    assert!(std::fs::read_to_string(driver.give_path("keys.rs")).unwrap().contains("fn move_to"));
}

#[test]
fn the_theme_scale_panels_and_recent_files_are_remembered() {
    let home = tempfile::tempdir().unwrap();
    let mut first = Driver::with_data_folder(Some(home.path()));
    first.click("Xman");
    first.ctrl(Key::S);
    first.give_path("remembered");
    first.command("light theme");
    first.drag(first.rect("Problems tab").center(), first.rect("Inspector tab").right_center() + egui::vec2(20.0, 0.0));
    assert_eq!(first.rect("Problems tab").top(), first.rect("Inspector tab").top());
    first.ctrl(Key::Minus);

    let mut second = Driver::with_data_folder(Some(home.path()));
    assert_eq!((second.harness.ctx.theme(), second.harness.ctx.zoom_factor()), (Theme::Light, 0.9));
    second.ctrl(Key::Num0);
    second.click("remembered");
    assert_eq!(second.project(), first.project());
    assert_eq!(second.rect("Problems tab").top(), second.rect("Inspector tab").top());

    std::fs::write(home.path().join("preferences.json"), "{\"scale\": 0, \"dock\": 7").unwrap();
    assert_eq!(Driver::with_data_folder(Some(home.path())).harness.ctx.zoom_factor(), 1.0);
}

#[test]
fn an_idle_paused_editor_asks_for_no_frames() {
    let delay = |driver: &Driver| driver.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay;
    let mut driver = at_the_condition();
    driver.click("Play");
    assert_eq!(delay(&driver), Duration::ZERO);
    driver.click("Pause");
    driver.click("Note");
    driver.harness.run_steps(40);
    assert_eq!(delay(&driver), Duration::MAX, "{:?}", driver.harness.ctx.repaint_causes());
}
