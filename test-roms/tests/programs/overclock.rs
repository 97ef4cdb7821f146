//! Overclocking gets more work into a frame, and leaves real time alone.

use onca_core::clock::Speed;
use onca_core::options::{Engine, Overclock};
use onca_core::{Jaguar, Options};
use onca_test_roms::SATURATED;

use crate::engines::{difference, state};

fn console(overclock: Overclock, engine: Engine) -> Jaguar {
    Jaguar::new(SATURATED.build().unwrap().content(), Options { overclock, engine, ..Options::default() })
}

fn all(all: Speed) -> Overclock {
    Overclock { all, ..Overclock::default() }
}

/// In a second: the GPU's pictures, the 68000's turns, samples, and ticks.
fn work(overclock: Overclock) -> [f64; 4] {
    let (cartridge, mut jaguar) = (SATURATED.build().unwrap(), console(overclock, Engine::default()));
    let mut heard = 0;
    let [before, after] = [30, 60].map(|frames| {
        for _ in 0..frames {
            jaguar.run_frame();
            heard += jaguar.audio().len();
        }
        let long = |name| {
            u32::from_be_bytes(jaguar.ram().as_chunks().0[cartridge.symbol(name).unwrap() as usize / 4])
        };
        let [pictures, turns] = ["pictures_drawn", "turns_played"].map(long);
        [pictures.into(), turns.into(), heard as f64, jaguar.now() as f64]
    });
    std::array::from_fn(|index| after[index] - before[index])
}

#[test]
fn each_chip_does_as_much_more_as_it_is_asked_to() {
    let (stock, fast) = (work(Overclock::default()), Speed::Quadruple);
    for (overclock, wanted) in [
        // They gain more than their share, as the object processor's part of the bus shrinks.
        (all(fast), [4.0..8.0, 4.0..10.0]),
        (all(Speed::HalfAgain), [1.5..2.5, 1.5..3.0]),
        (Overclock { m68000: Some(Speed::Stock), ..all(fast) }, [4.0..8.0, 0.5..2.5]),
        (Overclock { m68000: Some(fast), ..Overclock::default() }, [0.8..2.0, 4.0..16.0]),
    ] {
        let work = work(overclock);
        let gains: [_; 4] = std::array::from_fn(|index| work[index] / stock[index]);
        assert!(wanted[0].contains(&gains[0]) && wanted[1].contains(&gains[1]), "{overclock:?}: {gains:?}");
        assert_eq!(gains[2..], [1.0; 2], "{overclock:?}");
    }
}

#[test]
fn the_engines_agree_while_the_speeds_change() {
    let mut machines = Engine::ALL.map(|engine| console(all(Speed::Quadruple), engine));
    let mut random = fastrand::Rng::with_seed(4);
    for frame in 0..20 {
        let mut speed =
            || [None, Some(Speed::Stock), Some(Speed::HalfAgain), Some(Speed::Triple)][random.usize(..4)];
        let overclock =
            Overclock { m68000: speed(), riscs: speed(), blitter: speed(), ..Overclock::default() };
        for jaguar in &mut machines {
            if frame >= 8 {
                jaguar.set_options(Options { overclock, ..jaguar.options() });
            }
            jaguar.run_frame();
        }
        let [tuned @ .., reference] = &machines;
        tuned.iter().for_each(|ours| assert_eq!(difference(ours, reference), None, "frame {frame}"));
    }
}

#[test]
fn a_state_brings_its_speeds_until_a_reset() {
    let [mut fast, mut stock] =
        [Speed::Triple, Speed::Stock].map(|speed| console(all(speed), Engine::default()));
    (0..10).for_each(|_| _ = fast.run_frame());
    stock.load_state(&state(&fast)).unwrap();
    stock.set_options(stock.options());
    [&mut fast, &mut stock].into_iter().for_each(|jaguar| _ = jaguar.run_frame());
    assert_eq!(difference(&stock, &fast), None);
    stock.reset();
    assert_eq!(stock.speeds().riscs, Speed::Stock);
}
