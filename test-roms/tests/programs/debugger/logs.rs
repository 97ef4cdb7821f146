//! The trace, the blitter log, the object list, the profiler, the watchdog and the development boards.

use onca_core::debug::objects::Kind;
use onca_core::debug::profile::{Track, Wait};
use onca_core::debug::{Chip, Owner, Processor, Stride, Verdict, Watchdog};
use onca_core::options::Board;
use onca_core::{Jaguar, Options, Outcome};
use onca_test_roms::DEMO;

use super::{COUNTERS, console, console_with, go, value};
use crate::engines::state;

fn run(jaguar: &mut Jaguar, frames: u32) {
    (0..frames).for_each(|_| assert_eq!(jaguar.run_frame(), Outcome::Done));
}

#[test]
fn a_trace_has_each_instruction_once_whatever_the_halts() {
    let [mut calm, mut ours] = [(); 2].map(|()| console(COUNTERS));
    for jaguar in [&mut calm, &mut ours] {
        jaguar.set_trace(Some("cpu again to double if d0 < 50")).unwrap();
    }
    ours.add_breakpoint("store if d0 == 20").unwrap();
    let back = Verdict::StepBack(Processor::Cpu);
    for verdict in [Verdict::Continue, back, back, Verdict::Step(Processor::Gpu, Stride::Instruction)] {
        go(&mut ours, verdict);
    }
    ours.debugger().breakpoints().remove(|_| true);
    ours.resume(Owner::User, Verdict::Continue).unwrap();
    let [calm, ours] = [calm, ours].map(|mut jaguar| {
        run(&mut jaguar, 1);
        jaguar.debugger().logs().take_trace()
    });
    assert_eq!(calm.lines().count(), 4 * 50 - 3);
    assert!(
        calm.lines()
            .next()
            .unwrap()
            .ends_with("again                addq.l  #1,d0                    d0=1 sr=2000"),
        "{calm}"
    );
    assert_eq!(ours, calm);
}

#[test]
fn the_demos_blits_are_numbered_and_its_list_is_caught_whole() {
    let mut jaguar = Jaguar::new(DEMO.build().unwrap().content(), Options::default());
    run(&mut jaguar, 60);
    jaguar.debugger().logs().record_blits(true);
    jaguar.debugger().logs().objects().arm(None);
    run(&mut jaguar, 4);
    let logs = jaguar.debugger().logs();
    let blits = logs.take_blits();
    assert!(blits.len() == 256 && blits[0].number > 0 && blits.is_sorted_by(|a, b| a.number + 1 == b.number));
    assert!(blits.iter().any(|blit| blit.by == Processor::Gpu && blit.registers.command().contains("GOURD")));
    let list = logs.objects().list().unwrap();
    assert!(list.half_line.abs_diff(list.first_half_line) <= 2);
    assert!(
        list.objects.iter().any(|object| matches!(&object.kind, Kind::Bitmap(bitmap) if bitmap.height > 100))
    );
    assert!(list.objects.iter().any(|object| matches!(object.kind, Kind::Stop { .. })));
}

#[test]
fn a_profile_accounts_for_the_frame_and_names_each_wait() {
    let mut jaguar = console(
        "start: start_gpu
idle:   bra.s   idle
        risc_code gpu,G_RAM
        moveq   #3,r0
        moveq   #0,r3
lap:    div     r0,r1
divided: or     r1,r1
chained: or     r1,r1
        load    (r3),r2
loaded: or      r2,r2
        jr      lap
slot:   nop
        end_risc_code",
    );
    run(&mut jaguar, 2);
    jaguar.debugger().logs().start_profile(2);
    run(&mut jaguar, 2);
    let profile = jaguar.debugger().logs().take_profile().unwrap();
    assert_eq!(profile.ticks, 2 * jaguar.region().ticks_per_frame());
    for processor in [Processor::Cpu, Processor::Gpu] {
        let ticks: u64 = profile.ranking(processor, None).iter().map(|(_, cost)| cost.ticks).sum();
        assert!(ticks.abs_diff(profile.ticks) < 200, "{processor:?} has {ticks} of {}", profile.ticks);
    }
    for (label, cause) in
        [("divided", Wait::Divider), ("chained", Wait::Pipeline), ("loaded", Wait::Bus), ("slot", Wait::Jump)]
    {
        let cost = profile.costs[Processor::Gpu as usize][&(value(&jaguar, label) as u32)];
        assert!(cost.waits[cause as usize] >= cost.runs, "{label}: {cost:?}");
        assert_eq!(cost.ticks, cost.runs + cost.waits.iter().sum::<u64>());
    }
    let tracks =
        [Track::Code(Chip::M68k), Track::Code(Chip::Gpu), Track::Bus(Chip::Gpu), Track::Bus(Chip::Video)];
    assert!(profile.timeline.keys().eq(&tracks));
    assert!(!jaguar.is_debugged());
}

#[test]
fn the_watchdog_says_once_why_a_program_has_crashed() {
    let cases = [
        (
            "start: nop\nbad: illegal",
            "The 68000 is in a loop of exceptions. The first exception was: illegal instruction near $004002 (bad).",
        ),
        ("start: jmp $500000", "$500000"),
        ("start: move.l #1,sp\n trap #0", "The 68000 has halted on a double fault."),
        ("start: move.l #$600000,G_FLAGS+RISC_PC\n move.l #1,G_CTRL\n stop #$2700", "The GPU is lost at $"),
    ];
    let verdicts = |source| {
        let (mut jaguar, mut watchdog) = (console(source), Watchdog::default());
        let frames = (0..70).filter_map(|_| (jaguar.run_frame(), watchdog.check(&mut jaguar)).1);
        frames.collect::<Vec<_>>()
    };
    for (source, wanted) in cases {
        let said = verdicts(source);
        assert!(matches!(&said[..], [only] if only.contains(wanted)), "{said:?}");
    }
    assert_eq!(verdicts(COUNTERS), [""; 0]);
}

#[test]
fn an_alpine_boards_memory_is_written_and_is_part_of_a_state() {
    let source = "start: addq.l #1,$A00000\n stop #$2700";
    let mut jaguar = console_with(source, Options { board: Board::Alpine, ..Options::default() });
    let before = state(&jaguar);
    run(&mut jaguar, 1);
    assert_eq!(value(&jaguar, "[$A00000]"), 0);
    jaguar.load_state(&before).unwrap();
    assert_eq!(value(&jaguar, "[$A00000] == -1"), 1);
    assert!(console(source).load_state(&before).is_err());
}

#[test]
fn the_skunkboards_console_is_heard_once_and_cannot_steer_a_terminal() {
    let mut jaguar = console(
        "start: lea $C00000,a1
        move.w  #$2800+$FEA,(a1)
        cmp.w   #-1,(a1)
        bne     start
        move.w  #$4004,(a1)
        move.w  #$2800,(a1)
        move.w  #'Hi',$800000
        move.w  #$1B0A,$800000
        move.w  #$2800+$FEA,(a1)
        move.w  #4,$800000
sent:   stop    #$2700",
    );
    jaguar.add_breakpoint("sent").unwrap();
    go(&mut jaguar, Verdict::Continue);
    go(&mut jaguar, Verdict::StepBack(Processor::Cpu));
    go(&mut jaguar, Verdict::Continue);
    assert_eq!(jaguar.take_console_text(), "Hi\n");
}

#[test]
fn a_seed_gives_ram_the_same_noise_at_every_reset() {
    let noisy = |seed| console_with(COUNTERS, Options { ram_seed: Some(seed), ..Options::default() });
    let mut jaguar = noisy(5);
    run(&mut jaguar, 2);
    assert!(value(&jaguar, "[count]") > 0);
    jaguar.reset();
    assert!(jaguar.ram() == noisy(5).ram() && jaguar.ram() != noisy(6).ram());
}
