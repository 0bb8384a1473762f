use std::f64::consts::{E, PI};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use torno::Error;
use torno::formula::Formula;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[test]
fn formulas_read_as_on_paper() {
    let (x, y) = (0.7_f64, -1.3_f64);
    let cases = [
        ("-x^2", -(x * x)),
        ("2^3^2", 512.0),
        ("2**-y", 2_f64.powf(-y)),
        ("z = 2x - 3 sin(pi*y)/2", 2.0 * x - 1.5 * (PI * y).sin()),
        ("F(X, Y) = XY + COS(X)", x * y + x.cos()),
        ("2pix", 2.0 * PI * x),
        ("(x+1)(y-1)", (x + 1.0) * (y - 1.0)),
        ("sin 2x cos y", (2.0 * x).sin() * y.cos()),
        ("sin^2(x) + cos²y", x.sin().powi(2) + y.cos().powi(2)),
        ("sin(x)^3", x.sin().powi(3)),
        ("sinh x", x.sinh()),
        ("x² − 3·√x ÷ π", x * x - 3.0 * x.sqrt() / PI),
        ("||y| - 2*|x||", (y.abs() - 2.0 * x).abs()),
        ("1e-3x + 2e + e^-x^2", 1e-3 * x + 2.0 * E + (-x * x).exp()),
        ("1/2x", x / 2.0),
        ("8 - 3 - 2 + 8/4/2", 4.0),
        ("max(x, y, 2) + hypot(3, 4, 12) + min(x, y)", 15.0 + y),
        ("y % 1 + mod(5, -3)", y + 2.0 - 1.0),
        ("if(y >= 0, sqrt(y), 5) + (x < 1)", 6.0),
        ("atan2(y, x) log10(100) ln(e)", 2.0 * y.atan2(x)),
        ("clamp[y, -1, 1] - -{x}", x - 1.0),
    ];
    for (text, wanted) in cases {
        let got = Formula::parse(text, &["x", "y"]).unwrap_or_else(|fault| panic!("{text}: {fault}")).at(&[x, y]);
        assert!((got - wanted).abs() < 1e-12, "{text} gave {got}, not {wanted}");
    }
}

#[test]
fn a_fault_is_named_at_its_column() {
    let deep = format!("{}x{}", "(".repeat(4000), ")".repeat(4000));
    let cases = [
        ("", 1, "ends"),
        ("x +", 4, "ends"),
        ("1 + sin(x", 8, "`)`"),
        ("x)", 2, "parenthesis"),
        ("z = 2 foo(x)", 7, "`foo`"),
        ("π + erf(x)", 5, "`erf`"),
        ("x2", 2, "operator"),
        ("1,5 x", 2, "point"),
        ("1.2.3", 1, "number"),
        ("sin(x, y)", 1, "1 argument"),
        ("max(x)", 1, "2 or more"),
        ("x * / y", 5, "missing"),
        ("y = x", 3, "equals"),
        ("0 < x < 1", 7, "chain"),
        ("sin^-1(x)", 1, "inverse"),
        ("x $ y", 3, "`$`"),
        (&deep, 101, "deep"),
        (&"x+".repeat(50_000), 10_001, "at most"),
    ];
    for (text, wanted, words) in cases {
        match Formula::parse(text, &["x", "y"]) {
            Err(Error::Formula { column, cause }) => {
                assert!(column == wanted && cause.contains(words), "{text:.20}: {column}: {cause}");
            }
            other => panic!("{text:.20}: {other:?}"),
        }
    }
}

#[test]
fn a_name_inside_a_function_is_not_a_variable() {
    let formula = Formula::parse("sqrt(exp(y)) + tan(y)", &["x", "y", "t"]).unwrap();
    assert_eq!(["x", "y", "t", "w"].map(|name| formula.uses(name)), [false, true, false, false]);
}

#[test]
fn long_slices_give_what_single_points_do() {
    let formula = Formula::parse("sin(x) y + x^3", &["x", "y"]).unwrap();
    let x: Vec<f64> = (0..20_001).map(|i| f64::from(i) / 1000.0).collect();
    let mut z = vec![0.0; x.len() + 1];
    formula.evaluate(&[&x, &[2.0]], &mut z);
    assert!(x.iter().zip(&z).all(|(&x, &z)| z == formula.at(&[x, 2.0])));
    assert!(z[x.len()].is_nan());
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_is_read_or_refused_at_one_of_its_columns(text in r"(x|2|\.|e|sin|max|if|[-+*^(),|<=² ]|\PC){0,12}") {
        match Formula::parse(&text, &["x"]) {
            Ok(formula) => {
                let mut results = [0.0; 3];
                formula.evaluate(&[&[0.5]], &mut results);
                prop_assert!(results[2] == formula.at(&[0.5]) || results[2].is_nan());
            }
            Err(Error::Formula { column, .. }) => prop_assert!((1..=text.chars().count() + 1).contains(&column)),
            Err(other) => prop_assert!(false, "{other}"),
        }
    }
}
