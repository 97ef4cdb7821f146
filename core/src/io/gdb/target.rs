//! The console, as `gdbstub` asks to see it.

use gdbstub::arch::{Arch, Registers};
use gdbstub::common::Signal;
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::reverse_exec::{ReverseCont, ReverseContOps, ReverseStep, ReverseStepOps};
use gdbstub::target::ext::base::singlethread::*;
use gdbstub::target::ext::breakpoints::*;
use gdbstub::target::ext::monitor_cmd::{ConsoleOutput, MonitorCmd, MonitorCmdOps, outputln};
use gdbstub::target::{Target, TargetError, TargetResult};

use crate::Jaguar;
use crate::debug::Processor::Cpu;
use crate::debug::{DebugError, Edit, Owner, Register, Stride, Trigger, Verdict, canonical, span};

const DESCRIPTION: &str = r#"<target version="1.0"><architecture>m68k:68000</architecture>
<feature name="org.gnu.gdb.m68k.core">
<reg name="d0" bitsize="32"/><reg name="d1" bitsize="32"/><reg name="d2" bitsize="32"/><reg name="d3" bitsize="32"/>
<reg name="d4" bitsize="32"/><reg name="d5" bitsize="32"/><reg name="d6" bitsize="32"/><reg name="d7" bitsize="32"/>
<reg name="a0" bitsize="32" type="data_ptr"/><reg name="a1" bitsize="32" type="data_ptr"/>
<reg name="a2" bitsize="32" type="data_ptr"/><reg name="a3" bitsize="32" type="data_ptr"/>
<reg name="a4" bitsize="32" type="data_ptr"/><reg name="a5" bitsize="32" type="data_ptr"/>
<reg name="fp" bitsize="32" type="data_ptr"/><reg name="sp" bitsize="32" type="data_ptr"/>
<reg name="ps" bitsize="32"/><reg name="pc" bitsize="32" type="code_ptr"/>
</feature></target>"#;

/// The register that gdb gives a number.
fn register(number: usize) -> Register {
    match number {
        ..16 => Register::General(number as u8),
        16 => Register::Status,
        _ => Register::Pc,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values([u32; 18]);

impl Registers for Values {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0[17]
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.0.iter().flat_map(|value| value.to_be_bytes()).map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        self.0 = <[_; _]>::try_from(bytes.as_chunks().0).map_err(drop)?.map(u32::from_be_bytes);
        Ok(())
    }
}

pub enum M68000 {}

impl Arch for M68000 {
    type Usize = u32;
    type Registers = Values;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(DESCRIPTION)
    }
}

fn refused(_: DebugError) -> TargetError<DebugError> {
    TargetError::NonFatal
}

impl Target for Jaguar {
    type Arch = M68000;
    type Error = DebugError;

    fn base_ops(&mut self) -> BaseOps<'_, M68000, DebugError> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_monitor_cmd(&mut self) -> Option<MonitorCmdOps<'_, Self>> {
        Some(self)
    }

    /// Small clients do not expand runs.
    fn use_rle(&self) -> bool {
        false
    }
}

impl SingleThreadBase for Jaguar {
    fn read_registers(&mut self, values: &mut Values) -> TargetResult<(), Self> {
        values.0 = std::array::from_fn(|number| self.inspect().register(Cpu, register(number)));
        Ok(())
    }

    /// gdb sends them all. Those that it has not changed stay, as the stack pointer must when the mode changes.
    fn write_registers(&mut self, values: &Values) -> TargetResult<(), Self> {
        let wanted = values.0.into_iter().enumerate().map(|(number, value)| (register(number), value));
        let changed: Vec<_> =
            wanted.filter(|&(register, value)| self.inspect().register(Cpu, register) != value).collect();
        let edit = |(register, value)| self.edit(Edit::Register { processor: Cpu, register, value });
        changed.into_iter().try_for_each(edit).map_err(refused)
    }

    fn read_addrs(&mut self, address: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        let machine = self.inspect();
        let found = machine.bytes(address, bytes.len() as u32).map_while(|byte| byte);
        let count = bytes.iter_mut().zip(found).map(|(place, byte)| *place = byte).count();
        if count > 0 || bytes.is_empty() { Ok(count) } else { Err(TargetError::NonFatal) }
    }

    fn write_addrs(&mut self, address: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        self.edit(Edit::Memory { address, bytes: bytes.into() }).map_err(refused)
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadResume for Jaguar {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), DebugError> {
        self.resume(Owner::Gdb, Verdict::Continue)
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }

    fn support_reverse_step(&mut self) -> Option<ReverseStepOps<'_, (), Self>> {
        Some(self)
    }

    fn support_reverse_cont(&mut self) -> Option<ReverseContOps<'_, (), Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Jaguar {
    fn step(&mut self, _: Option<Signal>) -> Result<(), DebugError> {
        self.resume(Owner::Gdb, Verdict::Step(Cpu, Stride::Instruction)).map(|()| self.run_to_halt())
    }
}

impl ReverseStep<()> for Jaguar {
    fn reverse_step(&mut self, (): ()) -> Result<(), DebugError> {
        self.resume(Owner::Gdb, Verdict::StepBack(Cpu)).map(|()| self.run_to_halt())
    }
}

impl ReverseCont<()> for Jaguar {
    fn reverse_cont(&mut self) -> Result<(), DebugError> {
        self.resume(Owner::Gdb, Verdict::RunBack)
    }
}

impl Breakpoints for Jaguar {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_breakpoint(&mut self) -> Option<HwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

/// The protocol asks that setting one twice do no harm.
fn set(jaguar: &mut Jaguar, trigger: Trigger, is_wanted: bool) -> TargetResult<bool, Jaguar> {
    let breakpoints = jaguar.debugger().breakpoints();
    breakpoints.remove(|each| each.owner == Owner::Gdb && each.trigger == trigger);
    if is_wanted {
        breakpoints.add(Owner::Gdb, trigger);
    }
    Ok(true)
}

fn watch(address: u32, length: u32, kind: WatchKind) -> TargetResult<Trigger, Jaguar> {
    let range = span(address, length.into()).map_err(refused)?;
    Ok(Trigger::Memory { range, reads: kind != WatchKind::Write, writes: kind != WatchKind::Read, by: None })
}

impl SwBreakpoint for Jaguar {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        set(self, Trigger::Code(Cpu, canonical(address)), true)
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        set(self, Trigger::Code(Cpu, canonical(address)), false)
    }
}

impl HwBreakpoint for Jaguar {
    fn add_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.add_sw_breakpoint(address, kind)
    }

    fn remove_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.remove_sw_breakpoint(address, kind)
    }
}

impl HwWatchpoint for Jaguar {
    fn add_hw_watchpoint(&mut self, address: u32, length: u32, kind: WatchKind) -> TargetResult<bool, Self> {
        set(self, watch(address, length, kind)?, true)
    }

    fn remove_hw_watchpoint(
        &mut self,
        address: u32,
        length: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        set(self, watch(address, length, kind)?, false)
    }
}

impl MonitorCmd for Jaguar {
    fn handle_monitor_cmd(&mut self, command: &[u8], mut out: ConsoleOutput<'_>) -> Result<(), DebugError> {
        let was_halted = self.stop().is_some();
        let answer = self.command(Owner::Gdb, &String::from_utf8_lossy(command));
        let mut answer = answer.unwrap_or_else(|error| error.to_string());
        if was_halted && self.stop().is_none() {
            // gdb believes that the machine is halted, so a step that does not end soon is cut short.
            self.run_to_halt();
            self.halt_now(Owner::Gdb);
            answer = self.stop().map(|stop| stop.describe(&self.inspect())).unwrap_or_default();
        }
        answer.lines().for_each(|line| outputln!(out, "{line}"));
        Ok(())
    }
}
