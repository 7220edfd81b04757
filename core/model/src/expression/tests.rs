use super::*;

#[test]
fn prints_what_it_reads_in_the_usual_spelling() {
    for (text, printed) in [
        ("power<30 && !sees( Monster )", "power < 30 and not sees(Monster)"),
        ("(a or b) and (c and d)", "(a or b) and (c and d)"),
        ("a - (b - c) * -2.50", "a - (b - c) * -2.5"),
        ("((a - b)) - c == -(3)", "a - b - c = -(3)"),
        ("(if a then 1 else .5) + 1e3", "(if a then 1 else 0.5) + 1000.0"),
        ("`Go \\`to\\``(\"a\\n\").x ≥ `it`.力", "`Go \\`to\\``(\"a\\n\").x >= `it`.力"),
        ("true != nothing", "yes != nothing"),
    ] {
        let expr = parse(text).unwrap();
        assert_eq!(expr.to_string(), printed);
        assert_eq!(parse(printed).unwrap(), expr);
    }
}

#[test]
fn errors_point_at_the_place() {
    for (text, span, words) in [
        ("power <", 7..7, "missing at the end"),
        ("a and or b", 6..8, "missing before “or”"),
        ("1 < a < 3", 6..7, "cannot be chained"),
        ("sees(Food", 9..9, "“)” is missing"),
        ("a b", 2..3, "does not follow"),
        ("a # b", 2..3, "means nothing"),
        ("say(\"hi", 4..7, "closing"),
        ("1e99", 0..4, "too large"),
    ] {
        let error = parse(text).unwrap_err();
        assert_eq!(error.span, span, "{text}");
        assert!(error.message.contains(words), "{text}: {}", error.message);
    }
}

#[test]
fn deep_nesting_is_refused_but_long_chains_are_not() {
    for deep in ["(".repeat(100_000), "not ".repeat(100_000), "1+".repeat(100_000), format!("a{}", ".x".repeat(99_999))]
    {
        assert!(parse(&deep).unwrap_err().message.contains("limit of 64"));
    }
    assert_eq!(parse(&vec!["a"; 5000].join(" and ")).unwrap().parts().len(), 5000);
}

#[test]
fn the_table_of_functions_follows_the_enum() {
    for (index, function) in Function::all().enumerate() {
        assert_eq!(function as usize, index);
        assert_eq!(Function::named(function.name()), Some(function));
    }
}
