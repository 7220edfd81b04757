//! Inter and the icons, which are bundled, and the system's fonts for other scripts.

use egui::{Context, FontData, FontDefinitions, FontFamily};

use super::theme::STRONG_FAMILY;

pub(super) fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    let bundled: [(&str, &[u8]); 3] = [
        ("Inter", include_bytes!("../../assets/Inter-Regular.otf")),
        ("Inter SemiBold", include_bytes!("../../assets/Inter-SemiBold.otf")),
        ("Phosphor", egui_phosphor::Variant::Regular.font_bytes()),
    ];
    for (name, bytes) in bundled {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
    }
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    for (family, first) in
        [(FontFamily::Proportional, "Inter"), (FontFamily::Name(STRONG_FAMILY.into()), "Inter SemiBold")]
    {
        let names = [first.to_owned(), "Phosphor".to_owned()].into_iter().chain(fallbacks.iter().cloned());
        fonts.families.insert(family, names.collect());
    }
    ctx.set_fonts(fonts);
}
