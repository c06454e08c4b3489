use super::scorecard::Histogram;

#[test]
fn percentiles_are_at_most_one_percent_high() {
    let mut times = Histogram::default();
    assert_eq!(times.percentile(50), None);
    (1..=100_000).for_each(|micros| times.add(f64::from(micros) / 1e6));
    for (percent, exact) in [(50, 0.05), (99, 0.099)] {
        assert!((exact..exact * 1.01).contains(&times.percentile(percent).unwrap()));
    }
    assert_eq!(times.percentile(100), Some(0.1));
}
