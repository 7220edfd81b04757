//! Inter and the icons, which are bundled, and the system's fonts for other scripts.

use std::collections::{BTreeSet, HashSet};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontDefinitions, FontFamily, Shape};
use skrifa::{FontRef, MetadataProvider};

use super::theme::STRONG_FAMILY;

/// Inter covers every script up to here: Latin, Greek and Cyrillic.
const FIRST_FOREIGN: char = '\u{530}';
const BUNDLED: [(&str, &[u8]); 2] = [
    ("Inter", include_bytes!("../../../assets/Inter-Regular.otf")),
    ("Inter SemiBold", include_bytes!("../../../assets/Inter-SemiBold.otf")),
];

fn families() -> [FontFamily; 2] {
    [FontFamily::Proportional, FontFamily::Name(STRONG_FAMILY.into())]
}

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    fonts
        .font_data
        .insert("Phosphor".into(), FontData::from_static(egui_phosphor::Variant::Regular.font_bytes()).into());
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    for (family, (name, bytes)) in families().into_iter().zip(BUNDLED) {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
        fonts
            .families
            .insert(family, [name.into(), "Phosphor".into()].into_iter().chain(fallbacks.iter().cloned()).collect());
    }
    ctx.set_fonts(fonts);
    ctx.add_plugin(Fallbacks::default());
}

/// Looks through what each frame paints for letters that no loaded font has, and loads a system font that does.
/// Fonts for every script would take hundreds of megabytes, so none is loaded before it is needed.
#[derive(Default)]
struct Fallbacks {
    seen: HashSet<char>,
    unchecked: Vec<char>,
    search: Option<std::thread::JoinHandle<()>>,
}

impl Fallbacks {
    fn look_at(&mut self, shape: &Shape) {
        match shape {
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                let foreign = text.galley.text().chars().filter(|&letter| letter >= FIRST_FOREIGN);
                self.unchecked.extend(foreign.filter(|&letter| self.seen.insert(letter)));
            }
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.look_at(shape)),
            _ => {}
        }
    }
}

impl egui::Plugin for Fallbacks {
    fn debug_name(&self) -> &'static str {
        "font fallbacks"
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut egui::FullOutput) {
        output.shapes.iter().for_each(|clipped| self.look_at(&clipped.shape));
        if self.unchecked.is_empty() || self.search.as_ref().is_some_and(|search| !search.is_finished()) {
            return;
        }
        let loaded: Vec<_> = ctx.fonts(|fonts| fonts.definitions().font_data.values().cloned().collect());
        let mut missing = std::mem::take(&mut self.unchecked);
        missing.retain(|&letter| !loaded.iter().any(|font| covers(&font.font, font.index, letter)));
        if !missing.is_empty() {
            let ctx = ctx.clone();
            self.search = Some(std::thread::spawn(move || load_system_fonts(&ctx, missing)));
        }
    }
}

fn covers(font: &[u8], index: u32, letter: char) -> bool {
    let has_outline = |font: FontRef<'_>| font.outline_glyphs().get(font.charmap().map(letter)?).map(|_| ());
    FontRef::from_index(font, index).ok().and_then(has_outline).is_some()
}

fn load_system_fonts(ctx: &Context, mut missing: Vec<char>) {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> = system.faces().filter(|face| !face.post_script_name.contains("LastResort")).collect();
    // The plainest first, to sit well beside Inter.
    faces.sort_by_key(|face| {
        let is_sans = face.post_script_name.contains("Sans");
        (
            face.style != fontdb::Style::Normal,
            face.weight.0.abs_diff(400),
            face.monospaced,
            !is_sans,
            face.post_script_name.len(),
        )
    });
    for face in faces {
        let useful = |bytes: &[u8], index| {
            let before = missing.len();
            missing.retain(|&letter| !covers(bytes, index, letter));
            (missing.len() < before).then(|| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
        };
        if let Some(font) = system.with_face_data(face.id, useful).flatten() {
            let last_in = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
            ctx.add_font(FontInsert::new(&face.post_script_name, font, families().map(last_in).into()));
        }
        if missing.is_empty() {
            break;
        }
    }
    ctx.data_mut(|data| data.get_temp_mut_or_default::<MissingFonts>(egui::Id::NULL).letters.extend(missing));
    ctx.request_repaint();
}

/// The letters that no font on this machine has, and the fonts that have already been suggested.
#[derive(Clone, Default)]
struct MissingFonts {
    letters: Vec<char>,
    suggested: BTreeSet<&'static str>,
}

impl MissingFonts {
    fn advice(&mut self) -> Option<String> {
        let fonts = self.letters.drain(..).filter(|letter| letter.is_alphabetic()).map(font_for);
        let fonts: Vec<&str> = fonts.filter(|font| self.suggested.insert(font)).collect();
        (!fonts.is_empty()).then(|| {
            format!(
                "Some letters show as boxes, because no font on this computer has them. Your names are safe. \
                 Install {} (free from Google’s Noto fonts), then start Ethogram again.",
                fonts.join(" and ")
            )
        })
    }
}

/// Which font to install, said once for each script.
pub fn advice(ctx: &Context) -> Option<String> {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<MissingFonts>(egui::Id::NULL).advice())
}

fn font_for(letter: char) -> &'static str {
    match u32::from(letter) {
        0x530..=0x58f => "Noto Sans Armenian",
        0x590..=0x5ff => "Noto Sans Hebrew",
        0x600..=0x6ff | 0x750..=0x77f => "Noto Sans Arabic",
        0x900..=0x97f => "Noto Sans Devanagari",
        0x980..=0x9ff => "Noto Sans Bengali",
        0xb80..=0xbff => "Noto Sans Tamil",
        0xc00..=0xc7f => "Noto Sans Telugu",
        0xe00..=0xe7f => "Noto Sans Thai",
        0x10a0..=0x10ff => "Noto Sans Georgian",
        0x1100..=0x11ff | 0x2e80..=0x9fff | 0xac00..=0xd7af | 0xf900..=0xfaff | 0xff00..=0xffef => "Noto Sans CJK",
        _ => "the Noto Sans font for their script",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_missing_font_is_named_once() {
        let mut missing = MissingFonts::default();
        let mut advice = |text: &str| {
            missing.letters.extend(text.chars());
            missing.advice()
        };
        assert!(advice("見回りपहरा").unwrap().contains("Install Noto Sans CJK and Noto Sans Devanagari ("));
        assert_eq!(advice("敵\u{200b}"), None);
    }
}
