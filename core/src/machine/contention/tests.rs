//! Single accesses, against the traces.

use super::*;
use crate::cart::Rom;
use crate::clock::Region;

/// As a game finds it, with the 68000 stopped.
fn system() -> System {
    let mut system = System::new(Rom::new(Vec::new()), Region::Ntsc);
    system.board.timing = MemoryTiming::new(0x1865, 0x35CC);
    system.contention.cpu_is_running = false;
    system
}

/// From a load until its data can be used.
fn latency(system: &mut System, unit: Unit, now: Tick, address: u32, bytes: u32) -> Tick {
    system.serve(unit, Request { now, address, bytes }, false).data_ready - now
}

#[test]
fn a_68000_cycle_takes_whole_68000_clocks() {
    let mut system = system();
    let cycles = [
        (0x4000, false),
        (0x4002, false),
        (0x4004, true),
        (0x8000, true),
        (map::CART, false),
        (map::JERRY, false),
    ];
    assert_eq!(cycles.map(|(address, write)| system.cpu_cycle(0, address, write)), [14, 10, 12, 16, 18, 14]);
}

#[test]
fn a_gpu_load_pays_for_the_grant_and_for_opening_its_row() {
    let mut system = system();
    let loads = [(100, 0x4000), (200, 0x4004), (301, 0x4008), (400, map::CART)];
    assert_eq!(
        loads.map(|(now, address)| latency(&mut system, Unit::Gpu, now, address, 4)),
        [18, 15, 14, 23]
    );
}

#[test]
fn the_dsp_moves_a_long_as_two_words() {
    let mut system = system();
    let loads = [(100, 2), (200, 2), (300, 4)];
    assert_eq!(loads.map(|(now, bytes)| latency(&mut system, Unit::Dsp, now, 0x4000, bytes)), [22, 19, 26]);
}

#[test]
fn a_running_68000_closes_a_riscs_row() {
    let mut system = system();
    (system.contention.cpu_is_running, system.contention.cpu_in_ram) = (true, true);
    assert_eq!([100, 200].map(|now| latency(&mut system, Unit::Gpu, now, 0x4000, 4)), [22, 22]);
}

#[test]
fn loads_and_blits_wait_for_the_object_processor() {
    let mut system = system();
    system.book_objects(500, false);
    assert!(latency(&mut system, Unit::Gpu, 100, 0x4000, 4) > 400);
    system.blitter.clock = 100;
    system.admit_blit(100);
    assert!(system.blitter.clock > 500);
}
