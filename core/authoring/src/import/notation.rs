//! Chooses the reader for a file: first by its name, and if that reader fails, by what it holds.

use std::path::Path;

use ethogram_model::file;
use ethogram_model::file::{FileError, quoted};
use ethogram_model::project::Project;
use serde_json::{Map, Value};

use super::map::{MapFile, moving_ai, tmj, tmx};
use super::{from_gobt, from_scxml, other_tools, xml};

const IMPORTED: &str = "Ethogram imports goal trees (.gobt), SCXML state machines (.scxml), \
                        Tiled maps (.tmx, .tmj, .json) and Moving AI maps (.map).";

pub(super) enum Content {
    /// With no game model yet, if that is in a file of its own.
    Project(Project),
    Behaviour(Project),
    Map(MapFile),
}

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Project,
    Gobt,
    Scxml,
    TiledXml,
    TiledJson,
    MovingAi,
}

/// What a file is, by what it holds.
enum Verdict {
    Readable(Notation),
    OtherTool(&'static str),
    /// It is well formed, and nothing that is known.
    Unknown(&'static str),
    /// It may be damaged, so its name has the last word.
    Unclear,
}

impl Notation {
    fn by_extension(extension: &str) -> Option<Self> {
        match extension {
            "json" => Some(Self::Project),
            "gobt" => Some(Self::Gobt),
            "scxml" => Some(Self::Scxml),
            "tmx" => Some(Self::TiledXml),
            "tmj" => Some(Self::TiledJson),
            "map" => Some(Self::MovingAi),
            _ => None,
        }
    }

    fn by_opening(text: &str) -> Option<Self> {
        let first_line = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))?;
        match first_line.chars().next()? {
            '{' => Some(Self::Project),
            '<' => Some(Self::Scxml),
            '(' => Some(Self::Gobt),
            _ => (first_line == "type octile").then_some(Self::MovingAi),
        }
    }

    fn read(self, text: &str) -> Result<Content, FileError> {
        match self {
            Self::Project => file::from_text(text).map(Content::Project),
            Self::Gobt => from_gobt(text).map(Content::Behaviour),
            Self::Scxml => from_scxml(text).map(Content::Behaviour),
            Self::TiledXml => tmx::parse(text).map(MapFile::Layered).map(Content::Map),
            Self::TiledJson => tmj::parse(text).map(MapFile::Layered).map(Content::Map),
            Self::MovingAi => moving_ai::parse(text).map(MapFile::Ready).map(Content::Map),
        }
    }
}

pub(super) fn read(path: &Path) -> Result<Content, FileError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let text = file::read_bytes(path).and_then(|bytes| file::decode(bytes).map_err(|it| not_text(it, &extension)));
    text.and_then(|text| read_text(&text, &extension)).map_err(|error| error.in_file(path))
}

fn not_text(error: FileError, extension: &str) -> FileError {
    match other_tools::by_extension(extension) {
        Some(what) => refusal(what),
        None if Notation::by_extension(extension).is_some() => error,
        None => FileError { cause: format!("{} {IMPORTED}", error.cause), ..error },
    }
}

fn read_text(text: &str, extension: &str) -> Result<Content, FileError> {
    file::refuse_unreadable(text)?;
    let expected = Notation::by_extension(extension).or_else(|| Notation::by_opening(text));
    let error = match expected.map(|notation| notation.read(text)) {
        Some(Ok(content)) => return Ok(content),
        Some(Err(error)) => Some(error),
        None => None,
    };
    match (judge(text), other_tools::by_extension(extension), error) {
        (Verdict::Readable(notation), _, Some(error)) if Some(notation) == expected => Err(error),
        (Verdict::Readable(notation), ..) => notation.read(text),
        (Verdict::OtherTool(what), ..) | (_, Some(what), _) | (Verdict::Unknown(what), ..) => Err(refusal(what)),
        (Verdict::Unclear, None, Some(error)) => Err(error),
        (Verdict::Unclear, None, None) if extension.is_empty() => Err(refusal("text of another kind")),
        (Verdict::Unclear, None, None) => Err(refusal(&format!("a {} file", quoted(&format!(".{extension}"))))),
    }
}

fn refusal(what: &str) -> FileError {
    FileError::new(format!("This is {what}. It is not an Ethogram project, and cannot be imported. {IMPORTED}"))
}

fn judge(text: &str) -> Verdict {
    if let Ok(document) = xml::parse(text) {
        let root = document.root_element();
        return match (root.tag_name().name(), other_tools::by_xml(root)) {
            (_, Some(what)) => Verdict::OtherTool(what),
            ("scxml", _) => Verdict::Readable(Notation::Scxml),
            ("map", _) if root.has_attribute("width") => Verdict::Readable(Notation::TiledXml),
            _ => Verdict::Unknown("XML of another kind"),
        };
    }
    // Ours even if it is damaged, and its own reader can say how.
    if text.contains("\"ethogram-") {
        return Verdict::Readable(Notation::Project);
    }
    match serde_json::from_str(text) {
        Ok(Value::Object(keys)) => judge_json(&keys),
        Ok(_) => Verdict::Unknown("JSON of another kind"),
        Err(_) => other_tools::by_text(text).map_or(Verdict::Unclear, Verdict::OtherTool),
    }
}

fn judge_json(keys: &Map<String, Value>) -> Verdict {
    let is_typed_as_map = keys.get("type").is_some_and(|kind| kind == "map");
    if keys.contains_key("layers") && (is_typed_as_map || keys.contains_key("orientation")) {
        Verdict::Readable(Notation::TiledJson)
    } else if keys.contains_key("behaviours") && keys.contains_key("model") {
        Verdict::Readable(Notation::Project)
    } else {
        other_tools::by_json(keys).map_or(Verdict::Unknown("JSON of another kind"), Verdict::OtherTool)
    }
}
