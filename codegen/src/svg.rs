//! Diagrams as SVG pictures, drawn by the code that draws the canvas, in colours for paper.

use std::fmt::Write;

use ethogram_authoring::layout;
use ethogram_authoring::layout::{CardShape, Curve, Diagram, Face, Ink, Line, Pen, Pos2, Rect, pos2, vec2};
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Graph, Id, Project};

const MARGIN: f32 = 24.0;
const HEADING_HEIGHT: f32 = 32.0;

/// A picture of a tree, or of one level of a machine with every level inside it underneath.
pub fn to_svg(project: &Project, behaviour: &Behaviour, level: Option<Id>) -> String {
    let vocabulary = Vocabulary::new(project);
    let (mut pen, mut size) = (SvgPen::default(), vec2(0.0, MARGIN));
    for (level, heading) in levels(behaviour, level) {
        let diagram = Diagram::of(behaviour, level, Words::new(&vocabulary));
        let bounds = Some(diagram.bounds()).filter(Rect::is_positive).unwrap_or(Rect::ZERO);
        pen.label(pos2(MARGIN, size.y + 8.0), "start", &heading, Face::Title, Ink::SoftText);
        let shift = (pos2(MARGIN, size.y + HEADING_HEIGHT) - bounds.min).round();
        pen.element(format_args!(r#"<g transform="translate({} {})">"#, shift.x, shift.y));
        pen.diagram(&diagram);
        pen.element(format_args!("</g>"));
        size.x = size.x.max(bounds.width()).max(Face::Title.width(&heading));
        size.y += HEADING_HEIGHT + bounds.height() + MARGIN;
    }
    let (width, height) = ((size.x + 2.0 * MARGIN).ceil(), size.y.ceil());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Inter, 'Segoe UI', Helvetica, Arial, sans-serif\">\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{}\"/>\n{}</svg>\n",
        escaped(&behaviour.name),
        colour(Some(Ink::Background)),
        pen.0
    )
}

/// Each with its heading: "Guard › Alert".
fn levels(behaviour: &Behaviour, outermost: Option<Id>) -> Vec<(Option<Id>, String)> {
    let machine = match &behaviour.graph {
        Graph::Machine(machine) => machine,
        Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => return vec![(None, behaviour.name.clone())],
    };
    let within = machine.with_insides(machine.children(outermost));
    let is_level = |id: &Id| within.contains(id) && !machine.children(Some(*id)).is_empty();
    let heading = |level: Option<Id>| {
        let path = level.into_iter().flat_map(|id| machine.ancestors(id).into_iter().chain([id]));
        path.filter_map(|id| machine.states.get(&id))
            .fold(behaviour.name.clone(), |text, state| text + " › " + &state.name)
    };
    let inner = machine.document_order().into_iter().filter(is_level).map(Some);
    [outermost].into_iter().chain(inner).map(|level| (level, heading(level))).collect()
}

#[derive(Default)]
struct SvgPen(String);

impl SvgPen {
    fn element(&mut self, text: std::fmt::Arguments<'_>) {
        _ = writeln!(self.0, "{text}");
    }

    fn diagram(&mut self, diagram: &Diagram) {
        let (frames, cards): (Vec<_>, Vec<_>) = diagram.cards.iter().partition(|card| card.shape == CardShape::Frame);
        frames.into_iter().for_each(|frame| self.card(frame));
        diagram.links.iter().for_each(|link| layout::draw_link(self, link, None));
        diagram.links.iter().for_each(|link| layout::draw_label(self, link, None));
        cards.into_iter().for_each(|card| self.card(card));
    }

    /// The title keeps a name whole where the card wraps or shortens it.
    fn card(&mut self, card: &layout::Card) {
        self.element(format_args!("<g><title>{}</title>", escaped(&card.name)));
        layout::draw_card(self, card, &|_| None);
        self.element(format_args!("</g>"));
    }

    fn label(&mut self, at: Pos2, anchor: &str, text: &str, face: Face, ink: Ink) {
        let (size, weight) = (face.size(), if face.is_strong() { 600 } else { 400 });
        // Not every viewer can centre text vertically, so the baseline is worked out here.
        self.element(format_args!(
            r#"<text x="{:.1}" y="{:.1}" text-anchor="{anchor}" font-size="{size}" font-weight="{weight}" fill="{}">{}</text>"#,
            at.x,
            at.y + size * 0.35,
            colour(Some(ink)),
            escaped(text)
        ));
    }
}

impl Pen for SvgPen {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Ink>, outline: Option<Line>) {
        let (Pos2 { x, y }, width, height) = (rect.min, rect.width(), rect.height());
        let (fill, stroke) = (colour(fill), outline.map(stroke).unwrap_or_default());
        self.element(format_args!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius:.1}" fill="{fill}"{stroke}/>"#
        ));
    }

    fn curve(&mut self, curve: Curve, line: Line) {
        let (start, rest) = (points(&curve.0[..1]), points(&curve.0[1..]));
        self.element(format_args!(r#"<path d="M{start} C{rest}" fill="none"{}/>"#, stroke(line)));
    }

    fn triangle(&mut self, corners: [Pos2; 3], ink: Ink) {
        self.element(format_args!(r#"<polygon points="{}" fill="{}"/>"#, points(&corners), colour(Some(ink))));
    }

    fn text(&mut self, centre: Pos2, _: f32, text: &str, face: Face, ink: Ink) {
        self.label(centre, "middle", text, face, ink);
    }
}

fn points(points: &[Pos2]) -> String {
    points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect::<Vec<_>>().join(" ")
}

fn stroke(line: Line) -> String {
    let dashes = if line.dashed { r#" stroke-dasharray="5 3.5""# } else { "" };
    format!(r#" stroke="{}" stroke-width="{}"{dashes}"#, colour(Some(line.ink)), line.width)
}

fn colour(ink: Option<Ink>) -> &'static str {
    match ink {
        None | Some(Ink::FrameWash) => "none",
        Some(Ink::Background) => "#ffffff",
        Some(Ink::Card) => "#f3f5f8",
        Some(Ink::NotePaper) => "#fdf3d0",
        Some(Ink::Outline) => "#8791a3",
        Some(Ink::SoftText) => "#424a5a",
        Some(Ink::FaintText) => "#626b7d",
        // Nothing is lit or selected in a picture.
        Some(Ink::Text | Ink::Accent | Ink::Running | Ink::True | Ink::False) => "#171b24",
    }
}

/// XML has no way to write most control characters, so they become the replacement character.
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\t' | '\n' | '\r' => escaped.push(' '),
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(letter),
        }
    }
    escaped
}
