//! The timers, the word strobe's interrupts, and J_INT.

use super::*;

#[test]
fn the_timers_are_read_back_at_their_own_addresses() {
    let mut bench = Bench::new(Region::Ntsc);
    bench.write(100, &[(JPIT1, 9), (JPIT2, 50), (JPIT3, 1), (JPIT4, 0xFFFF)]);
    let counts = [0x36, 0x38, 0x3A, 0x3C].map(|offset| bench.jerry.read(offset, 123));
    assert_eq!(counts, [6, 48, 0, 0xFFFF - 11]);
    assert_eq!(bench.jerry.next_pulse(Source::Timer1, 123), 610);
    assert_eq!(bench.jerry.next_pulse(Source::Timer2, 123), 100 + 0x2_0000);
}

#[test]
fn the_first_sound_interrupt_comes_a_word_after_sclk_is_written() {
    let pulses = |mode| {
        let mut bench = Bench::new(Region::Ntsc);
        bench.write(1000, &[(SCLK, 9), (SMODE, mode)]);
        let first = bench.jerry.next_pulse(Source::I2s, 1000);
        [first, bench.jerry.next_pulse(Source::I2s, first)]
    };
    assert_eq!(pulses(0x0D), [1331, 1971], "rising");
    assert_eq!(pulses(USUAL_MODE), [1651, 2291], "falling");
    assert_eq!([0x1D, 0x25, 0x23].map(pulses), [[1331, 1651]; 3], "both edges, or every word");
    assert_eq!([0x14, 0x11, 0x05].map(pulses), [[NEVER; 2]; 3], "no clock, no strobe, or no edge chosen");
}

#[test]
fn sstat_shows_the_strobe() {
    let mut bench = Bench::new(Region::Ntsc);
    bench.write(0, &[(SCLK, 9), (SMODE, USUAL_MODE)]);
    assert_eq!([319, 320, 639, 640].map(|now| bench.jerry.read(SSTAT, now) & 1), [0, 1, 1, 0]);
}

#[test]
fn a_source_latches_only_while_enabled_and_is_quiet_until_cleared() {
    let mut bench = Bench::new(Region::Ntsc);
    bench.write(0, &[(JPIT1, 9), (JPIT2, 9)]);
    assert_eq!((bench.jerry.next_cpu_event(), bench.jerry.read(J_INT, 500)), (NEVER, 0));
    bench.write(550, &[(J_INT, 0x0004)]);
    assert_eq!(bench.jerry.next_cpu_event(), 600);
    assert!(bench.jerry.run_cpu_event());
    assert_eq!((bench.jerry.next_cpu_event(), bench.jerry.read(J_INT, 900)), (NEVER, 4));
    bench.write(950, &[(J_INT, 0x0404)]);
    assert_eq!((bench.jerry.next_cpu_event(), bench.jerry.read(J_INT, 950)), (1000, 0));
}

#[test]
fn a_processor_that_is_behind_does_not_repeat_a_pulse() {
    let mut bench = Bench::new(Region::Ntsc);
    bench.write(0, &[(JPIT3, 9), (JPIT4, 99)]);
    bench.write(10, &[(J_INT, 0x0008)]);
    assert!(bench.jerry.run_cpu_event());
    bench.write(700, &[(J_INT, 0x0808)]);
    assert_eq!(bench.jerry.next_cpu_event(), 2000);
}

#[test]
fn the_line_rises_only_when_nothing_was_pending() {
    let mut bench = Bench::new(Region::Ntsc);
    assert!(!bench.jerry.dsp_interrupt());
    bench.write(0, &[(J_INT, 0x0022), (SCLK, 9), (SMODE, USUAL_MODE)]);
    assert!(bench.jerry.dsp_interrupt());
    assert_eq!(bench.jerry.next_cpu_event(), 651);
    assert!(!bench.jerry.run_cpu_event());
    assert_eq!(bench.jerry.read(J_INT, 700), 0x22);
    bench.write(700, &[(J_INT, 0x2202)]);
    assert!(bench.jerry.dsp_interrupt());
}
