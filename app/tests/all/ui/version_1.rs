//! The settings and the recovery copy that the release of format version 1 left behind.

use std::fs;
use std::path::Path;

use egui::{Key, Theme};
use ethogram_core::file;
use tempfile::TempDir;

use super::driver::Driver;
use crate::embedding::VERSION_1;

/// The data folder, with the project that it speaks of moved into it.
fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    let place = home.path().display().to_string().replace('\\', "/");
    fs::create_dir(home.path().join("recovery")).unwrap();
    for name in
        ["home/preferences.json", "home/recovery/f25c15c4a69b76c2.json", "castle.ethogram.json", "castle.model.json"]
    {
        let text = fs::read_to_string(Path::new(VERSION_1).join(name)).unwrap();
        fs::write(home.path().join(name.trim_start_matches("home/")), text.replace("/tmp/castle", &place)).unwrap();
    }
    home
}

#[test]
fn the_settings_keep_the_theme_the_scale_the_recent_files_and_the_panels() {
    let home = home();
    fs::remove_dir_all(home.path().join("recovery")).unwrap();
    let mut driver = Driver::with_data_folder(Some(home.path()));
    assert_eq!((driver.harness.ctx.theme(), driver.harness.ctx.zoom_factor()), (Theme::Light, 1.1));
    assert!(driver.shows("castle"));
    // The panels were arranged for a short window, and a tall one would get its own arrangement.
    driver.harness.set_size(egui::vec2(1280.0, 720.0));
    driver.ctrl(Key::N);
    assert!(driver.has("Experiments tab"), "this panel has no tab until it is asked for");
}

#[test]
fn the_recovery_copy_brings_back_its_edit() {
    let home = home();
    fs::remove_file(home.path().join("preferences.json")).unwrap();
    let mut driver = Driver::with_data_folder(Some(home.path()));
    driver.click("Recover");
    let mut expected = file::load(&home.path().join("castle.ethogram.json")).unwrap();
    expected.behaviours[1].note = "Keeps watch at night.".into();
    let mut recovered = (*driver.project()).clone();
    recovered.behaviours[1].note = recovered.behaviours[1].note.trim().into();
    assert_eq!(recovered, expected);
    assert!(driver.editor().workspace.document.is_dirty());
}
