use std::io::Write;

use base64::Engine;

use super::*;

fn rows(map: &Map) -> String {
    map.0.join("/")
}

fn layer(name: &str) -> Blocking {
    Blocking { layers: [name.to_owned()].into(), ..Blocking::default() }
}

fn walls(map: &Layered, typed: &Blocking) -> String {
    rows(&map.to_map(&map.resolve(typed).unwrap()))
}

fn csv_layer(attributes: &str, cells: &str) -> String {
    format!("<layer width='3' height='2' {attributes}><data encoding='csv'>{cells}</data></layer>")
}

fn tmx(map: &str, layers: &str) -> Result<Layered, FileError> {
    tmx::parse(&format!("<map width='3' height='2' {map}><tileset source='absent.tsx'/>{layers}</map>"))
}

fn packed(numbers: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let (mut packed, level) = (Vec::new(), flate2::Compression::fast());
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(&bytes[..], &mut packed, ruzstd::encoding::CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(packed)
}

#[test]
fn a_moving_ai_map_keeps_its_walls() {
    let map = moving_ai::parse("type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.G@T\r\nSWO.\r\n").unwrap();
    assert_eq!(rows(&map), "..##/.##.");
}

#[test]
fn a_bad_moving_ai_map_is_refused_with_its_cause() {
    for (text, cause) in [
        ("", "may be empty"),
        ("type hex\n", "“hex”"),
        ("{\n\"classname\" \"worldspawn\"", "not a Moving AI map"),
        ("height 0\nwidth 3\nmap\n", "no tiles"),
        ("height 99999999999\nwidth 3\nmap\n", "limit is 2048"),
        ("height 2\nwidth 3\nmap\n...\n", "cut off"),
        ("height 1\nwidth 3\nmap\n..\n", "has 2 tiles"),
        ("height 1\nwidth 3\nmap\n.é.\n", "“é”"),
    ] {
        let message = moving_ai::parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn every_encoding_of_a_layer_gives_the_same_map() {
    let numbers = [7, 0, 0x8000_0007, 0, 2, 0];
    let listed = numbers.map(|number| number.to_string()).join(",");
    let mut data = vec![
        format!("<data encoding='csv'>\n{listed}\n</data>"),
        format!("<data>{}</data>", numbers.map(|number| format!("<tile gid='{number}'/>")).join("")),
    ];
    let mut json = vec![format!("\"data\": [{listed}]")];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let text = packed(&numbers, compression);
        data.push(format!("<data encoding='base64' compression='{compression}'> {text} </data>"));
        json.push(format!("\"compression\": \"{compression}\", \"data\": \"{text}\""));
    }
    let from_xml = data
        .iter()
        .map(|data| tmx("", &format!("<group><layer name='Walls' width='3' height='2'>{data}</layer></group>")));
    let from_json = json.iter().map(|data| {
        let layer = format!(r#"{{"type": "tilelayer", "name": "Walls", "width": 3, "height": 2, {data}}}"#);
        let group = format!(r#"{{"type": "group", "layers": [{layer}, {{"type": "objectgroup"}}]}}"#);
        tmj::parse(&format!(
            r#"{{"type": "map", "orientation": "orthogonal", "width": 3, "height": 2, "layers": [{group}]}}"#
        ))
    });
    for map in from_xml.chain(from_json).map(Result::unwrap) {
        assert_eq!(walls(&map, &layer("Walls")), "#.#/.#.");
        assert_eq!(rows(&map.to_map(&Blocking { tiles: [7].into(), ..Blocking::default() })), "#.#/...");
    }
}

#[test]
fn an_infinite_map_is_cut_to_what_it_uses() {
    let chunk = |x: i32, cells: &str| format!("<chunk x='{x}' y='-2' width='2' height='2'>{cells}</chunk>");
    let layers =
        format!("<layer name='A'><data encoding='csv'>{}{}</data></layer>", chunk(-2, "0,1,0,0"), chunk(0, "0,0,0,1"));
    assert_eq!(rows(&tmx("infinite='1'", &layers).unwrap().to_map(&layer("A"))), "#../..#");
}

#[test]
fn a_tiled_map_that_cannot_be_read_is_refused_by_name() {
    let one = |size: &str, data: &str| format!("<layer name='A' {size}><data encoding='csv'>{data}</data></layer>");
    let good = one("width='3' height='2'", "1,0,0,0,0,0");
    for (result, cause) in [
        (tmx("orientation='hexagonal'", &good).map(drop), "“hexagonal”"),
        (tmx("", "").map(drop), "no tile layer"),
        (tmx("", &one("width='3' height='2'", "1,0")).map(drop), "does not hold"),
        (tmx("", &one("width='90000' height='90000'", "1")).map(drop), "limit is 2048"),
        (tmx("", &good).unwrap().resolve(&layer("B")).map(drop), "Its tile layers are “A”"),
        (tmx("", &good).unwrap().resolve(&Blocking::default()).map(drop), "--blocking LAYER"),
        (tmx("", &good.replace("name", "offsetx='8' name")).map(drop), "offset cannot be measured"),
        (tmx("", &("<group>".repeat(9000) + &"</group>".repeat(9000))).map(drop), "limit of 32 levels"),
        (tmx::parse("<!DOCTYPE map [<!ENTITY a '1'>]><map/>").map(drop), "declarations inside <!DOCTYPE>"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_offsets_of_a_layer_and_its_groups_add_up() {
    for (group, own, expected) in [
        ((16.0, 0.0), (0.0, 8.0), ".../.##"),
        ((10.0, 3.0), (10.0, -3.0), ".##/..."),
        ((-16.0, 0.0), (0.0, 0.0), "#../..."),
        ((0.0, 0.0), (-2.5, 3.0), "##./..."),
    ] {
        let inner = csv_layer(&format!("name='A' offsetx='{}' offsety='{}'", own.0, own.1), "1,1,0,0,0,0");
        let layers = format!("<group offsetx='{}' offsety='{}'><group>{inner}</group></group>", group.0, group.1);
        assert_eq!(walls(&tmx("tilewidth='16' tileheight='8'", &layers).unwrap(), &layer("A")), expected);

        let inner = serde_json::json!({"type": "tilelayer", "name": "A", "width": 3, "height": 2,
            "offsetx": own.0, "offsety": own.1, "data": [1, 1, 0, 0, 0, 0]});
        let json = serde_json::json!({"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16,
            "tileheight": 8, "layers": [{"type": "group", "offsetx": group.0, "offsety": group.1, "layers": [inner]}]});
        assert_eq!(walls(&tmj::parse(&json.to_string()).unwrap(), &layer("A")), expected);
    }
}

#[test]
fn layers_of_one_name_are_told_apart() {
    let named = |cells| csv_layer("name='Walls'", cells);
    let layers = format!(
        "<group name='Keep'><group name='Cellar'>{}</group></group><group name='Attic'>{}{}</group>",
        named("1,0,0,0,0,0"),
        named("0,1,0,0,0,0"),
        named("0,0,1,0,0,0")
    );
    let map = tmx("", &layers).unwrap();
    for (name, expected) in [
        ("Keep/Cellar/Walls", "#../..."),
        ("Cellar/Walls", "#../..."),
        ("Attic/Walls (1)", ".#./..."),
        ("Attic/Walls (2)", "..#/..."),
    ] {
        assert_eq!(walls(&map, &layer(name)), expected);
    }
    let cause = map.resolve(&layer("Walls")).unwrap_err().cause;
    assert!(cause.ends_with("“Keep/Cellar/Walls”, “Attic/Walls (1)”, “Attic/Walls (2)”."), "{cause}");
    assert!(map.resolve(&layer("lar/Walls")).unwrap_err().cause.contains("no tile layer called"));
}

#[test]
fn a_flipped_number_names_its_tile() {
    let map = tmx("", &csv_layer("name='A'", "2147483655,7,1,1073741831,0,0")).unwrap();
    assert_eq!(walls(&map, &Blocking { tiles: [0x8000_0007].into(), ..Blocking::default() }), "##./#..");
}

#[test]
fn a_doctype_is_passed_over() {
    let inner = csv_layer("name='A'", "1,0,0,<!-- row 2 -->0,0,1");
    let map = tmx::parse(&format!("<!DOCTYPE map SYSTEM 'map.dtd'><map width='3' height='2'>{inner}</map>"));
    assert_eq!(walls(&map.unwrap(), &layer("A")), "#../..#");
}

#[test]
fn an_infinite_map_can_hold_plain_data() {
    let floor = csv_layer("name='Floor'", "<chunk x='-1' y='0' width='1' height='1'>2</chunk>");
    let layers = floor + &csv_layer("name='A'", "1,0,0,0,0,1") + &csv_layer("name='Empty'", "");
    assert_eq!(walls(&tmx("infinite='1'", &layers).unwrap(), &layer("A")), ".#../...#");

    let json = r#"{"orientation": "orthogonal", "infinite": true, "layers": [
        {"type": "tilelayer", "name": "Floor", "chunks": [{"x": 0, "y": 0, "width": 1, "height": 1, "data": [2]}]},
        {"type": "tilelayer", "name": "A", "startx": -2, "starty": 0, "width": 2, "height": 1, "data": [1, 0]}]}"#;
    assert_eq!(walls(&tmj::parse(json).unwrap(), &layer("A")), "#..");
}

#[test]
fn a_layer_outside_the_groups_does_not_hide_its_namesake_inside_one() {
    let named = |cells| csv_layer("name='Walls'", cells);
    let map =
        tmx("", &format!("{}<group name='Attic'>{}</group>", named("1,0,0,0,0,0"), named("0,1,0,0,0,0"))).unwrap();
    let cause = map.resolve(&layer("Walls")).unwrap_err().cause;
    assert!(cause.ends_with("“/Walls”, “Attic/Walls”."), "{cause}");
    assert_eq!(walls(&map, &layer("/Walls")), "#../...");
}
