//! The tuning table's way to a spreadsheet and back.

use ethogram_core::Project;
use ethogram_core::project::{Ids, Parameter, Range, Type};
use ethogram_core::tuning::{self, Column, DecimalMark, Pasted};
use ethogram_runtime::internal::Random;
use ethogram_tests::draw::id;

use super::{barracks, errors, number, variant};

fn copied(project: &Project, mark: DecimalMark) -> String {
    tuning::copy(project, &project.behaviours[0], mark)
}

fn paste_at(project: &mut Project, text: &str, at: Option<(usize, Column)>) -> Result<Pasted, String> {
    let behaviour = project.behaviours[0].id;
    tuning::paste(project, &mut Ids::seeded(4), behaviour, text, at).map_err(|refusal| refusal.0)
}

fn paste(project: &mut Project, text: &str) -> Pasted {
    paste_at(project, text, None).unwrap()
}

/// What each variant gives itself, as "Elite pace=2".
fn own_values(project: &Project) -> Vec<String> {
    let variants = project.behaviours[0].variants.iter();
    variants.flat_map(|it| it.values.iter().map(|(name, value)| format!("{} {name}={}", it.name, value.0))).collect()
}

fn of_every_type() -> Project {
    let mut project = barracks();
    let typed = |name: &str, ty, default: &str| Parameter { default: default.into(), ..Parameter::new(name, ty) };
    project.behaviours[0].parameters.extend([
        Parameter { range: Some(Range(-1.5, 2.25)), unit: "%".into(), ..number("=lean", "-1.125") },
        typed("shots", Type::Whole, "3"),
        typed("bold", Type::YesNo, "false"),
        typed("gait", Type::Choice("Speed".into()), "Walk"),
        typed("cry", Type::Text, r#""=Halt, \"you\"!""#),
        typed("post", Type::Position, "position(1.5, 2)"),
    ]);
    let values = [("bold", "yes"), ("gait", "Run"), ("cry", "\"'Tis\""), ("=lean", "1.375")];
    project.behaviours[0].variants.push(variant("1-2", Some("Boss"), &values));
    project
}

#[test]
fn a_copy_has_every_value_written_out() {
    let expected = "Parameter\tRange\tUnit\tDefault\tElite\tBoss\nExtends\t\t\t\t\tElite\n\
                    pace\t0 to 2000\tm/s\t1\t2\t2\nnerve\t\t\t10\t10\t99\n";
    assert_eq!(copied(&barracks(), DecimalMark::Point), expected);
}

#[test]
fn no_copied_text_can_be_taken_for_a_formula() {
    let text = copied(&of_every_type(), DecimalMark::Comma);
    assert!(
        text.contains("\n'=lean\t'-1,5 to 2,25\t%\t-1,125\t") && text.contains("\t\"'=Halt, \"\"you\"\"!\"\t"),
        "{text}"
    );
}

#[test]
fn a_copy_pastes_back_with_no_change_and_rebuilds_the_variants() {
    let original = of_every_type();
    assert_eq!(errors(&original), [""; 0]);
    for mark in [DecimalMark::Point, DecimalMark::Comma] {
        let text = copied(&original, mark).replace('\n', "\r\n");
        let mut project = original.clone();
        assert_eq!(paste(&mut project, &text), Pasted::default());
        assert_eq!(project, original);

        project.behaviours[0].variants.clear();
        assert_eq!(paste(&mut project, &text).new_variants, ["Elite", "Boss", "1-2"]);
        assert_eq!(own_values(&project), own_values(&original));
        assert_eq!(copied(&project, mark), copied(&original, mark));
    }
}

#[test]
fn rows_and_columns_go_by_name_and_what_is_left_out_is_told() {
    let mut project = barracks();
    let text = "\u{feff}\tBOSS\tNotes\tScout\telite\r\n\
                Nerve\t\t\"two\r\nlines\"\t5\tplenty\r\n\
                damage\t1\t\t2\t3\r\n\
                \r\n\
                pace\t2,5 m/s\tquick\t3000\t\"4\"\r\n";
    let pasted = paste(&mut project, text);
    assert_eq!(own_values(&project), ["Elite pace=4", "Boss pace=2.5", "Scout nerve=5"]);
    assert_eq!((pasted.changed_cells, &pasted.new_variants[..]), (4, &["Scout".to_owned()][..]));
    assert_eq!(
        pasted.left_out,
        [
            "“Watch” has no parameter called “damage”.",
            "There is no variant called “Notes”, and that column has too few values to make one.",
            "Elite, nerve: “plenty” is not a number.",
            "Scout, pace: “3000” is not from 0 to 2000.",
        ]
    );
}

#[test]
fn numbers_are_read_as_any_country_writes_them() {
    let read = |cell: &str, beside: &str| {
        let mut project = barracks();
        let pasted = paste(&mut project, &format!("Parameter\tDefault\nnerve\t{cell}\npace\t{beside}"));
        pasted.left_out.first().cloned().unwrap_or_else(|| project.behaviours[0].parameters[1].default.0.clone())
    };
    let plain =
        [("1,5", "1.5"), ("0,125", "0.125"), ("1.234,5", "1234.5"), ("1,234.5", "1234.5"), ("1\u{a0}234,5", "1234.5")];
    let odd = [("1'234", "1234"), ("−3", "-3"), ("25%", "0.25"), ("1,5E+03", "1500"), (" 7 ", "7"), ("1.500", "1.5")];
    for (cell, expected) in plain.into_iter().chain(odd) {
        assert_eq!(read(cell, "1"), expected, "{cell}");
    }
    assert_eq!([read("1,500", "0.5"), read("1,500", "0,5"), read("1.500", "0,5")], ["1500", "1.5", "1500"]);
    assert_eq!(read("1,500", "1"), "Default, nerve: “1,500” could be 1500 or 1.5. Write it as one of those.");
    for cell in ["NaN", "inf", "#DIV/0!", "1e99", "1,2,3", "-"] {
        assert!(read(cell, "1").starts_with("Default, nerve: "), "{cell}");
    }
}

#[test]
fn a_sideways_table_and_the_text_of_a_csv_file_will_do() {
    for text in
        ["Variant\tpace\tnerve\nElite\t2.5\t10\n", "Parameter;Elite\npace;2,5\n", "Parameter,Elite\npace,\"2,5\"\n"]
    {
        let mut project = barracks();
        assert_eq!(paste(&mut project, text), Pasted { changed_cells: 1, ..Pasted::default() }, "{text}");
        assert_eq!(own_values(&project), ["Elite pace=2.5", "Boss nerve=99"]);
    }
}

#[test]
fn bare_cells_go_from_the_chosen_one() {
    let mut project = barracks();
    assert!(paste_at(&mut project, "3\t4\n", None).unwrap_err().starts_with("Those cells do not say where"));
    let pasted = paste_at(&mut project, "\n30\n40\n", Some((0, Column::Variant(id("Elite"))))).unwrap();
    assert_eq!(own_values(&project), ["Elite nerve=30", "Boss nerve=99"]);
    assert_eq!(pasted.left_out, ["1 row went past the edge of the table."]);
}

#[test]
fn a_paste_makes_no_circle() {
    let mut project = barracks();
    let pasted = paste(&mut project, "Parameter\tElite\nExtends\tBoss");
    assert_eq!(pasted.left_out, ["Elite, extends: “Boss” would lead back to it."]);
    assert_eq!(paste(&mut project, "Parameter\tElite\tBoss\nExtends\tBoss\t").left_out, [""; 0]);
    assert_eq!(project.behaviours[0].variants[0].extends.as_deref(), Some("Boss"));
}

#[test]
fn no_paste_leaves_an_error() {
    let pieces = [
        "\t",
        "\t",
        "\t",
        "\n",
        "\n",
        "\r",
        "\"",
        "'",
        ";",
        ",",
        "Parameter",
        "Default",
        "Range",
        "Extends",
        "Elite",
        "Boss",
        "pace",
        "shots",
        "cry",
        "gait",
        "post",
        "1",
        "0.5",
        " to ",
        "-",
        "é",
        "`",
        "\\",
        "2147483648",
    ];
    let original = of_every_type();
    let mut random = Random::seeded(19);
    for round in 0..400 {
        let text: String = (0..round % 24).map(|_| pieces[random.bits() as usize % pieces.len()]).collect();
        let at = (round % 2 == 0).then_some((round % 7, Column::all(&original.behaviours[0])[round % 5]));
        let mut project = original.clone();
        if paste_at(&mut project, &text, at).is_ok_and(|pasted| pasted.changed_cells > 0) {
            assert_eq!(ethogram_core::compile(&project, None).err(), None, "{text:?} at {at:?}");
        }
    }
}
