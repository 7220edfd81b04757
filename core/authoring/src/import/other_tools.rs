//! Names the files of other tools that a designer may try to open, and that are not imported.

use roxmltree::Node;
use serde_json::{Map, Value};

const TILESET: &str = "a Tiled tileset";
const TILED_WORLD: &str = "a Tiled world";
const TILED_TEMPLATE: &str = "a Tiled object template";
const TILED_PROJECT: &str = "a Tiled project";
const LDTK: &str = "an LDtk project";
const OGMO: &str = "an Ogmo project or level";
const GODOT_SCENE: &str = "a Godot scene";
const GODOT_RESOURCE: &str = "a Godot resource";
const UNITY: &str = "a Unity asset";
const ITEMIS: &str = "an itemis CREATE statechart, which that tool can generate SCXML from";
const BEHAVIOR_3: &str = "a behaviour tree from Behavior3";
const DRAW_IO: &str = "a draw.io diagram";
const IMAGE: &str = "an image";

pub(super) fn by_extension(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "tsx" | "tsj" => TILESET,
        "world" => TILED_WORLD,
        "tx" | "tj" => TILED_TEMPLATE,
        "tiled-project" => TILED_PROJECT,
        "ldtk" | "ldtkl" => LDTK,
        "ogmo" | "oel" => OGMO,
        "tscn" | "scn" => GODOT_SCENE,
        "tres" | "res" => GODOT_RESOURCE,
        "unity" | "prefab" | "asset" | "controller" => UNITY,
        "uasset" | "umap" => "an Unreal Engine asset",
        "sct" | "ysc" => ITEMIS,
        "b3" => BEHAVIOR_3,
        "btproj" => "a Groot project for BehaviorTree.CPP",
        "drawio" => DRAW_IO,
        "scen" => "a list of Moving AI path problems",
        "3dmap" => "a Moving AI voxel map",
        "png" | "jpg" | "jpeg" | "gif" | "bmp" | "webp" | "svg" => IMAGE,
        "pdf" => "a PDF document",
        "zip" | "7z" | "rar" => "an archive",
        _ => return None,
    })
}

pub(super) fn by_xml(root: Node<'_, '_>) -> Option<&'static str> {
    let holds = |name: &str| root.children().any(|child| child.has_tag_name(name));
    Some(match root.tag_name().name() {
        "root" if root.has_attribute("BTCPP_format") || holds("BehaviorTree") || holds("TreeNodesModel") => {
            "a behaviour tree from BehaviorTree.CPP or Groot"
        }
        "behavior" => "a behaviour tree from behaviac",
        "tileset" => TILESET,
        "template" if holds("object") => TILED_TEMPLATE,
        "XMI" if holds("Statechart") => ITEMIS,
        "XMI" => "a UML model",
        "mxfile" | "mxGraphModel" => DRAW_IO,
        "graphml" => "a GraphML diagram",
        "svg" => IMAGE,
        _ => return None,
    })
}

pub(super) fn by_json(keys: &Map<String, Value>) -> Option<&'static str> {
    /// Each kind, with keys that together give it away.
    const SIGNS: [(&[&str], &str); 14] = [
        (&["root", "nodes", "title"], BEHAVIOR_3),
        (&["root", "nodes", "properties"], BEHAVIOR_3),
        (&["trees", "selectedTree"], BEHAVIOR_3),
        (&["trees", "scope"], BEHAVIOR_3),
        (&["trees", "custom_nodes"], BEHAVIOR_3),
        (&["StartAt", "States"], "an AWS Step Functions state machine"),
        (&["states", "initial"], "an XState machine"),
        (&["states", "id"], "an XState machine"),
        (&["tilewidth", "tilecount"], TILESET),
        (&["automappingRulesFile"], TILED_PROJECT),
        (&["jsonVersion", "levels"], LDTK),
        (&["__header__"], LDTK),
        (&["ogmoVersion"], OGMO),
        (&["resourceType", "resourceVersion"], "a GameMaker resource"),
    ];
    match keys.get("type").and_then(Value::as_str) {
        Some("tileset") => Some(TILESET),
        Some("world") => Some(TILED_WORLD),
        Some("template") => Some(TILED_TEMPLATE),
        _ => SIGNS.iter().find(|(signs, _)| signs.iter().all(|&key| keys.contains_key(key))).map(|&(_, what)| what),
    }
}

pub(super) fn by_text(text: &str) -> Option<&'static str> {
    const OPENINGS: [(&str, &str); 7] = [
        ("[gd_resource type=\"BehaviorTree\"", "a behaviour tree from LimboAI, for Godot"),
        ("[gd_resource", GODOT_RESOURCE),
        ("[gd_scene", GODOT_SCENE),
        ("%YAML 1.1\n%TAG !u!", UNITY),
        ("@startuml", "a PlantUML diagram"),
        ("stateDiagram", "a Mermaid diagram"),
        ("digraph", "a Graphviz diagram"),
    ];
    let opening = OPENINGS.iter().find(|(opening, _)| text.trim_start().starts_with(opening));
    opening.map(|&(_, what)| what).or(text.contains("\"classname\" \"worldspawn\"").then_some("a Quake map"))
}
