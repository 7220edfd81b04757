use super::*;

#[test]
fn an_interval_is_students() {
    // The mean is 5 and the sample's deviation 2.138, so the margin is 2.365 × 2.138 / √8.
    let estimate = Estimate::of(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]).unwrap();
    assert_eq!((estimate.mean, format!("{:.3}", estimate.margin.unwrap())), (5.0, "1.788".into()));
    // With 30 degrees of freedom t is 2.042, and this sample's deviation is 1.
    let thirty_one: Vec<f64> = (0..31).map(|n| if n == 30 { 0.0 } else { f64::from(n % 2 * 2 - 1) }).collect();
    assert_eq!(format!("{:.3}", Estimate::of(&thirty_one).unwrap().margin.unwrap() * 31f64.sqrt()), "2.042");
    assert_eq!(Estimate::of(&[3.0]).unwrap().margin, None);
    assert_eq!(Estimate::of(&[]), None);
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let cell = |name: &str| {
        let table = Table { measures: vec!["m".into()], rows: vec![(name.into(), vec![Estimate::of(&[-1.0])])] };
        table.to_csv().split_once("\r\n").unwrap().1.strip_suffix(",\"m\",1,-1,,\r\n").unwrap().to_owned()
    };
    for name in ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "007", "1/2", "TRUE", "March 1"] {
        assert_eq!(cell(name), format!("\"'{name}\""));
    }
    assert_eq!(cell("Say \"hi\",\nthen go"), "\"Say \"\"hi\"\",\nthen go\"");
}

#[test]
fn a_table_of_results_is_known_again() {
    let csv = Table::default().to_csv();
    assert_eq!(ethogram_model::file::Kind::of(csv.as_bytes()), Some(ethogram_model::file::Kind::Results));
}
