//! A sine for tables that are built while compiling, and so are the same on every host.

/// The sine of an angle in whole turns.
pub const fn sine(turns: f64) -> f64 {
    // Folding into the first quarter keeps the peaks and the zeros exact.
    let turn = turns - turns.floor();
    let (sign, half) = if turn < 0.5 { (1.0, turn) } else { (-1.0, turn - 0.5) };
    let quarter = half.min(0.5 - half);
    if quarter == 0.25 {
        return sign;
    }
    let angle = quarter * std::f64::consts::TAU;
    // Taylor's series, from its last term back.
    let (mut sum, mut power) = (1.0, 19.0);
    while power > 1.0 {
        sum = 1.0 - sum * angle * angle / (power * (power - 1.0));
        power -= 2.0;
    }
    sign * angle * sum
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_library() {
        for turns in (-500..500).map(|step| f64::from(step) / 200.0) {
            assert!((super::sine(turns) - (turns * std::f64::consts::TAU).sin()).abs() < 1e-12, "{turns}");
        }
    }
}
