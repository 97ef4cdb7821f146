//! Holds the recompiler and the interpreter to the reference engine, frame by frame, on every program.

use onca_core::options::Engine;
use onca_core::risc::Eagerness;
use onca_core::{Buttons, Jaguar, Options, Region};
use onca_test_roms::{DEMO, PROGRAMS, Program};

use crate::REGIONS;

pub fn state(jaguar: &Jaguar) -> Vec<u8> {
    let mut state = vec![0; jaguar.state_size()];
    jaguar.save_state(&mut state).unwrap();
    state
}

/// Says where two runs of values first differ, since they are far too long to print.
fn first_difference<T: PartialEq>(what: &str, ours: &[T], reference: &[T]) -> Option<String> {
    (ours != reference).then(|| {
        let same = ours.iter().zip(reference).take_while(|(a, b)| a == b).count();
        format!("the {what} differs at index {same:#X}")
    })
}

pub fn difference(ours: &Jaguar, reference: &Jaguar) -> Option<String> {
    first_difference("RAM", ours.ram(), reference.ram())
        .or_else(|| first_difference("picture", ours.picture().pixels, reference.picture().pixels))
        .or_else(|| first_difference("sound", ours.audio(), reference.audio()))
        .or_else(|| first_difference("state", &state(ours), &state(reference)))
}

fn compare(program: &Program, region: Region, frames: u32) {
    let cartridge = program.build().unwrap();
    let mut machines = Engine::ALL
        .map(|engine| Jaguar::new(cartridge.content(), Options { region, engine, ..Options::default() }));
    machines.iter_mut().for_each(|jaguar| jaguar.set_eagerness(Eagerness::after(20)));
    let mut random = fastrand::Rng::with_seed(1993);
    let mut pads = [Buttons::empty(); 2];
    for frame in 0..frames {
        if random.u8(..4) == 0 {
            pads[random.usize(..2)] = Buttons::from_bits_truncate(random.u32(..));
        }
        for jaguar in &mut machines {
            pads.iter().enumerate().for_each(|(port, &buttons)| jaguar.set_pad(port, buttons));
            cartridge.press_asked_buttons(jaguar);
            jaguar.run_frame();
        }
        let [tuned @ .., reference] = &machines;
        for (ours, engine) in tuned.iter().zip(Engine::ALL) {
            assert_eq!(
                difference(ours, reference),
                None,
                "{} on {region:?}, {engine:?}, in frame {frame}",
                program.name
            );
        }
    }
}

#[test]
fn the_engines_agree_on_every_program() {
    for program in PROGRAMS {
        for region in REGIONS {
            let (_, frames) = program.build().unwrap().run(Options { region, ..Options::default() });
            compare(program, region, frames + 2);
        }
    }
}

#[test]
fn the_engines_agree_on_a_long_play_of_the_demo() {
    compare(&DEMO, Region::Ntsc, 240);
}
