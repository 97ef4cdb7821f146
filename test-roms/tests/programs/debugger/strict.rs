//! Each fault is planted in a program of its own, and most are then cured as the manual says.

use std::collections::BTreeSet;

use onca_core::debug::Verdict;
use onca_core::debug::strict::Fault::{self, *};
use onca_core::debug::strict::Report;
use onca_core::{Jaguar, Options};
use onca_test_roms::PROGRAMS;

use super::{console, described, go};

/// Statements are parted by semicolons.
fn cpu(code: &str) -> String {
    format!("start: lea $200000,sp\n {}\nidle: bra idle\n", code.replace(';', "\n"))
}

/// r0 is 3, r14 points to local RAM, and r15 to main RAM that has been written.
fn risc_after(before: &str, unit: &str, code: &str) -> String {
    let (ram, code) = (format!("{}_RAM", unit[..1].to_uppercase()), code.replace(';', "\n"));
    cpu(&format!("{before}; start_risc {},{ram}", ram.replace("RAM", "FLAGS")))
        + &format!(
            " risc_code {unit},{ram}\n moveq #3,r0\n movei #{ram}+$800,r14\n movei #$100,r15\n {code}\n"
        )
        + "spin: jr spin\n nop\n end_risc_code\n"
}

fn gpu(code: &str) -> String {
    risc_after("", "gpu", code)
}

fn dsp(code: &str) -> String {
    risc_after("", "dsp", code)
}

/// A blit of 16 pixels, from `$100` to `$8000`.
fn blit_code(flags: &str, more: &str, command: &str) -> String {
    format!(
        "move.l #$8000,A1_BASE; move.l #$100,A2_BASE; move.l #WID320|{flags},A1_FLAGS; move.l #WID320|{flags},A2_FLAGS; \
         move.l #$10010,B_COUNT; {more}; move.l #{command},B_CMD"
    )
}

fn blit(flags: &str, more: &str, command: &str) -> String {
    cpu(&blit_code(flags, more, command))
}

/// A bitmap of 16-bit pixels that is always due. The object after it is 32 bytes on.
fn bitmap(address: u64, scale: Option<u64>, second: u64) -> String {
    let first = 0x100 << 40 | ((address & !31) + 32) << 21 | 1023 << 14 | u64::from(scale.is_some());
    let phrases = [first, 1 << 28 | 1 << 15 | 4 << 12 | second].into_iter().chain(scale);
    let longs = phrases.flat_map(|phrase| [phrase >> 32, phrase & 0xFFFF_FFFF]).zip((address..).step_by(4));
    longs.map(|(long, at)| format!("move.l #${long:X},${at:X}; ")).collect()
}

fn list_code(start: u32, objects: &str, stop: u32) -> String {
    format!("{objects} move.l #0,${stop:X}; move.l #4,${stop:X}+4; move.l #${start:X}<<16,OLP")
}

fn list(start: u32, objects: &str, stop: u32) -> String {
    cpu(&list_code(start, objects, stop))
}

fn reports(mut jaguar: Jaguar, frames: u32) -> Vec<Report> {
    jaguar.set_strict(true);
    (0..frames).for_each(|_| _ = jaguar.run_frame());
    jaguar.debugger().logs().take_reports()
}

fn faults(source: &str) -> BTreeSet<Fault> {
    reports(console(source), 2).iter().map(|report| report.fault).collect()
}

/// A fault, a program that has it, and one that is as like it as can be without.
fn cases() -> Vec<(Fault, String, String)> {
    let plain = bitmap(0x6000, None, 0);
    let picture = list_code(0x6000, &plain, 0x6020);
    let mid_picture = format!("{picture}; .wait: cmp.w #200,VC; bne .wait").replace("; .wait", ";.wait");
    let wide: String = (0..12).map(|object| bitmap(0x6000 + 32 * object, None, 180 << 28)).collect();
    let dma = "movei #D_FLAGS,r1; movei #DMAEN,r2; store r2,(r1); nop; nop";
    let in_main = |control: &str, code: &str| {
        cpu(&format!("move.l #main,G_FLAGS+RISC_PC; move.l #{control},G_CTRL"))
            + &format!(" .long\n .gpu\nmain: {}\n .68000\n dcb.l 4,0\n", code.replace(';', "\n"))
    };
    let stop_self = "movei #G_CTRL,r1; moveq #0,r2; store r2,(r1); nop; nop";
    let fill = blit_code("PIXEL16", "move.l #$100100,B_COUNT", "PATDSEL|NOGO")
        .replace("PATDSEL|NOGO,B_CMD", "0,B_STOP");
    let launch = "movei #B_CMD,r1; movei #PATDSEL,r2; store r2,(r1)";
    let bank = "movei #G_FLAGS,r1; movei #REGPAGE,r2; store r2,(r1)";
    let pixels = "PIXEL16|XADDPIX";
    vec![
        (RomWrite, cpu("move.w d0,$802000"), cpu("move.w d0,$2000")),
        (RomWrite, blit("PIXEL16", "move.l #$900000,A1_BASE", "0"), blit("PIXEL16", "", "0")),
        (LostWrite, cpu("move.w d0,$500000"), cpu("move.w d0,$200100")),
        (UnwrittenRam, cpu("move.l $8000,d0"), cpu("clr.l $8000; move.l $8000,d0")),
        (
            UnwrittenRam,
            gpu("movei #$8000,r1; load (r1),r2"),
            risc_after(&blit_code("PIXEL16", "", "0"), "gpu", "movei #$8000,r1; load (r1),r2"),
        ),
        (HalfLong, cpu("clr.l G_RAM"), cpu("move.l #0,G_RAM")),
        (Unaligned, gpu("addq #2,r15; load (r15),r1"), gpu("addq #2,r15; loadw (r15),r1")),
        (NarrowLocal, dsp("storew r0,(r14)"), dsp("store r0,(r14)")),
        (IndexedStore, gpu("div r0,r1; store r1,(r14+2)"), gpu("div r0,r1; or r1,r1; store r1,(r14+2)")),
        (Overwritten, gpu("div r0,r1; moveq #4,r1"), gpu("div r0,r1; or r1,r1; moveq #4,r1")),
        (Overwritten, dsp("load (r15),r1; moveq #4,r1"), dsp("load (r15),r1; addq #4,r1")),
        (Overwritten, gpu("load (r14+1),r1; moveq #4,r1"), gpu("load (r14+1),r1; moveq #4,r2")),
        (SteppedMovei, in_main("RISCGO|SINGLE_STEP", "movei #1,r1"), in_main("RISCGO|SINGLE_STEP", "nop")),
        (OutsideJump, in_main("RISCGO", "jr main; nop"), in_main("RISCGO", stop_self)),
        (
            HighData,
            gpu("loadp (r15),r1; load (r15),r2; storep r1,(r15)"),
            gpu("load (r15),r2; loadp (r15),r1; storep r1,(r15)"),
        ),
        (Divides, gpu("div r0,r1; div r1,r2"), gpu("div r0,r1; or r1,r1; div r1,r2")),
        (DelaySlot, gpu("jr next; dc.w $9801;next: nop; nop"), gpu("jr next; moveq #1,r1;next: nop; nop")),
        (EarlyBank, gpu(&format!("{bank}; moveq #1,r5")), gpu(&format!("{bank}; nop; nop; moveq #1,r5"))),
        (ForeignStop, gpu("").replace("idle:", " move.l #0,G_CTRL\nidle:"), gpu(stop_self)),
        (Outranks, blit("PIXEL16", &mid_picture, "1<<29"), blit("PIXEL16", &mid_picture, "0")),
        (DspPriority, dsp(&format!("{dma}; load (r15),r3")), dsp(&format!("{dma}; load (r14),r3"))),
        (
            DspStore,
            dsp("store r0,(r15); store r0,(r15)"),
            dsp("store r0,(r15); load (r15),r1; or r1,r1; store r0,(r15)"),
        ),
        (DspSpeed, cpu("and.w #$E7FF,MEMCON1; move.l D_RAM,d0"), cpu("move.l D_RAM,d0")),
        (
            DspMatrix,
            cpu("move.l #D_RAM+$1000,D_FLAGS+RISC_MTXA"),
            cpu("move.l #D_RAM+$FF0,D_FLAGS+RISC_MTXA"),
        ),
        (
            BlitterBusy,
            risc_after(&fill, "gpu", &format!("{launch}; store r0,(r1)")),
            risc_after(
                &fill,
                "gpu",
                &format!("{launch};busy: load (r1),r3; btst #0,r3; jr eq,busy; nop; store r2,(r1)"),
            ),
        ),
        (
            BlitterBase,
            blit("PIXEL16", "move.l #$8004,A1_BASE", "0"),
            blit("PIXEL16", "move.l #4,A2_BASE", "0"),
        ),
        (PointerRead, cpu("move.l A1_PIXEL,d0"), cpu("move.l A1_PIXEL_READ,d0")),
        (ShadeAlone, blit("PIXEL16", "", "SRCEN|SRCSHADE"), blit("PIXEL16", "", "SRCEN|SRCSHADE|GOURZ")),
        (
            YAdd,
            blit("PIXEL16", "move.l #1<<18|PIXEL16,A2_FLAGS", "SRCEN"),
            blit("PIXEL16|(1<<18)", "", "SRCEN"),
        ),
        (AddWithZ, blit("PIXEL16", "", "ADDDSEL|DSTWRZ"), blit("PIXEL16", "", "ADDDSEL")),
        (StrayClip, blit("PIXEL16", "move.l #6,A1_CLIP", "0"), blit("PIXEL16", "move.l #8,A1_CLIP", "0")),
        (
            TwoBitShift,
            blit("(1<<3)|XADDPIX", "move.l #1,A1_PIXEL", "SRCEN"),
            blit("(1<<3)|XADDPIX", "", "SRCEN"),
        ),
        (PixelZ, blit(pixels, "", "DSTENZ|ZMODELT"), blit(pixels, "", "1<<28|DSTEN|DSTENZ|ZMODELT")),
        (
            ShiftedZ,
            blit("PIXEL16", "move.l #1,A1_PIXEL", "SRCEN|DSTWRZ"),
            blit("PIXEL16", "", "SRCEN|DSTWRZ"),
        ),
        (
            ClipEdge,
            blit(pixels, "move.l #$80008,A1_CLIP", "CLIP_A1"),
            blit(pixels, "move.l #$80010,A1_CLIP", "CLIP_A1"),
        ),
        (
            ObjectAlignment,
            list(
                0x6010,
                &bitmap(0x6010, Some(0x2020), 0).replace(",$6020;", ",$6100;").replace(",$6024;", ",$6104;"),
                0x6020,
            ),
            list(0x6010, &bitmap(0x6010, None, 0), 0x6020),
        ),
        (
            AddedObject,
            list(0x6000, &(bitmap(0x6000, None, 1 << 46) + &bitmap(0x6020, None, 0)), 0x6040),
            list(0x6000, &(plain.clone() + &bitmap(0x6020, None, 1 << 46)), 0x6040),
        ),
        (
            ObjectScale,
            list(0x6000, &bitmap(0x6000, Some(0x20_F020), 0), 0x6020),
            list(0x6000, &bitmap(0x6000, Some(0x20_E020), 0), 0x6020),
        ),
        (LongLine, list(0x6000, &wide, 0x6180), cpu(&picture)),
    ]
}

#[test]
fn each_planted_fault_is_reported_and_its_cure_is_not() {
    let cases = cases();
    assert!(Fault::ALL.iter().all(|fault| cases.iter().any(|case| case.0 == *fault)));
    let wrong = cases.iter().filter_map(|(fault, planted, cured)| {
        let found = [planted, cured].map(|source| faults(source));
        (found != [BTreeSet::from([*fault]), BTreeSet::new()]).then(|| format!("{fault:?} gave {found:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_report_names_the_processor_and_the_place_once_and_can_halt() {
    let source = gpu("lap: div r0,r1;slip: moveq #4,r1; or r1,r1; jr lap; nop").replace(" lap:", "lap:");
    let texts: Vec<_> = reports(console(&source), 2).into_iter().map(|report| report.text).collect();
    assert_eq!(texts, [format!("GPU at $F03010 (slip): {} [overwritten]", Overwritten.text())]);

    let mut jaguar = console(&source);
    jaguar.set_strict(true);
    jaguar.add_breakpoint("fault").unwrap();
    go(&mut jaguar, Verdict::Continue);
    assert!(
        described(&jaguar).starts_with("GPU at $F03012") && described(&jaguar).ends_with(Overwritten.text())
    );
}

/// It polls the blitter before every blit, while the DSP's loads push the blit's end about.
#[test]
fn a_program_that_waits_for_the_blitter_is_not_told_that_it_was_busy() {
    let program = PROGRAMS.iter().find(|program| program.name == "saturated").unwrap();
    let reports = reports(Jaguar::new(program.build().unwrap().content(), Options::default()), 40);
    assert_eq!(reports.iter().find(|report| report.fault == BlitterBusy), None);
}

/// The others test the chips' faults on purpose.
#[test]
fn the_clean_programs_get_no_report() {
    const CLEAN: [&str; 7] = ["demo", "video", "jerry", "pads", "devices", "eeprom_128", "gamedrive"];
    let texts = PROGRAMS.iter().filter(|program| CLEAN.contains(&program.name)).flat_map(|program| {
        let jaguar = Jaguar::new(program.build().unwrap().content(), Options::default());
        reports(jaguar, 60).into_iter().map(|report| format!("{}: {}", program.name, report.text))
    });
    assert_eq!(texts.collect::<Vec<_>>(), [""; 0]);
}
