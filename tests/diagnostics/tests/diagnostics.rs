//! Each case has several independent mistakes, and uses its good rows afterwards. Its `.stderr` has
//! one error for each mistake and nothing else. `TRYBUILD=overwrite` writes those files anew.

#[test]
fn each_mistake_is_reported_once_on_its_own_token() {
    trybuild::TestCases::new().compile_fail("tests/cases/*.rs");
}
