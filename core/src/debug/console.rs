//! The debugger's commands, as they are typed in the app, on its command line, and after gdb's `monitor`.

use super::breakpoints::{range, take_word};
use super::expression::Expression;
use super::{DebugError, Edit, Inspector, Owner, Processor, Stride, Verdict};
use crate::Jaguar;

const HELP: &str = "\
break [P] PLACE [if COND]      Halt at an address, a label or FILE:LINE. P is cpu, gpu or dsp.
break read|write|access RANGE [by MASTER] [if COND]
break exception [N] | interrupt [P] | blit | line VC | fault
list, delete [N], disable N, enable N
step|next|finish|back [P]      One instruction; over calls; out of one; backwards
regs [P], dis [P] [PLACE], dump RANGE, where, locals, objects, blitter
print [P] EXPR                 Such as [table+4*d0].w, or gpu.r14
set [P] REGISTER|[ADDR].SIZE = EXPR
A RANGE is ADDR, ADDR,LENGTH or ADDR to END.";

const ROWS: usize = 12;
const MOST_DUMPED: u32 = 4096;

impl Jaguar {
    /// Carries a command out, and gives its answer. One that moves the machine only says how to [`Self::resume`].
    pub fn command(&mut self, who: Owner, text: &str) -> Result<String, DebugError> {
        let mut rest = text;
        let verb = take_word(&mut rest, |word| Some(word.to_lowercase())).unwrap_or_default();
        if let "break" | "b" = &*verb {
            return self.add_breakpoint(rest).map(|id| format!("Breakpoint {id}: {rest}"));
        }
        let shown = self.stop().map_or(Processor::Cpu, |stop| stop.processor);
        let named = take_word(&mut rest, Processor::named);
        let (processor, machine) = (named.unwrap_or(shown), self.inspect());
        let id =
            || rest.parse().map_err(|_| DebugError::Syntax(format!("{verb} takes a breakpoint's number")));
        let verdict = match &*verb {
            "step" | "s" => Verdict::Step(processor, Stride::Instruction),
            "next" | "n" => Verdict::Step(processor, Stride::OverInstruction),
            "finish" => Verdict::Step(processor, Stride::Out),
            "back" => Verdict::StepBack(processor),
            "set" => return self.edit(assignment(rest, &machine, processor)?).map(|()| String::new()),
            "enable" | "disable" => {
                return self
                    .debugger()
                    .breakpoints()
                    .set_enabled(id()?, verb == "enable")
                    .map(|()| String::new());
            }
            "delete" => {
                let id = (!rest.is_empty()).then(id).transpose()?;
                let is_meant =
                    |each: &super::Breakpoint| each.owner == Owner::User && id.is_none_or(|id| id == each.id);
                let found = self.debugger().breakpoints().remove(is_meant);
                return id
                    .filter(|_| !found)
                    .map_or(Ok(String::new()), |id| Err(DebugError::NoBreakpoint(id)));
            }
            "list" => {
                let rows =
                    self.debugger().breakpoints().list().iter().filter(|each| each.owner == Owner::User);
                return Ok(lines(rows.map(|each| {
                    format!("{:>3} {}{}", each.id, each.text, if each.enabled { "" } else { " (disabled)" })
                })));
            }
            "where" => {
                let stop = self.stop().map(|stop| stop.describe(&machine));
                let calls = machine.call_stack().into_iter().enumerate();
                let calls = calls.map(|(depth, call)| format!("#{depth} {}", machine.describe_code(call.pc)));
                return Ok(lines(stop.into_iter().chain(calls)));
            }
            _ => return show(&verb, rest, &machine, processor, named),
        };
        self.resume(who, verdict).map(|()| String::new())
    }
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

/// The commands that only look.
fn show(
    verb: &str,
    rest: &str,
    machine: &Inspector,
    processor: Processor,
    named: Option<Processor>,
) -> Result<String, DebugError> {
    Ok(match verb {
        "" | "help" => HELP.into(),
        "print" | "p" => {
            let value = machine.evaluate(rest, processor)?;
            let name = machine.symbols.name(value as u32).map(|name| format!(" {name}"));
            format!("${:X} {value}{}", value as u32, name.unwrap_or_default())
        }
        "regs" => {
            let cell = |(name, register)| format!("{name:>6} {:08X}", machine.register(processor, register));
            let cells: Vec<_> = processor.registers().into_iter().map(cell).collect();
            lines(cells.chunks(4).map(|row| row.join(" ")))
        }
        "dis" => {
            let start =
                if rest.is_empty() { machine.pc(processor) } else { machine.locate(rest, processor)? };
            let processor = named.unwrap_or(if rest.is_empty() { processor } else { Processor::at(start) });
            lines(machine.listing(processor, start).take(ROWS).map(|row| {
                let mark = if row.address == machine.pc(processor) { "=>" } else { "" };
                let name = machine.symbols.exactly(row.address).unwrap_or_default();
                let place =
                    machine.line_at(row.address).map(|line| format!("; {}", machine.symbols.place(line)));
                let text = format!(
                    "{mark:2} {:06X} {name:<16} {:<32} {}",
                    row.address,
                    row.text,
                    place.unwrap_or_default()
                );
                text.trim_end().to_owned()
            }))
        }
        "dump" => {
            let range = range(rest, machine, processor)?;
            let end =
                if range.len() == 1 { range.start + 64 } else { range.end.min(range.start + MOST_DUMPED) };
            lines((range.start..end).step_by(16).map(|start| {
                let cell = |byte: Option<u8>| byte.map_or(" ??".into(), |byte| format!(" {byte:02X}"));
                format!(
                    "{start:06X} {}",
                    machine.bytes(start, 16.min(end - start)).map(cell).collect::<String>()
                )
            }))
        }
        "locals" => {
            let variables =
                machine.call_stack().into_iter().take(1).flat_map(|call| machine.variables(&call));
            lines(variables.map(|(name, value)| format!("{name} = {value}")))
        }
        "objects" => lines(
            machine.object_list().objects.iter().map(|each| format!("{:06X} {}", each.address, each.kind)),
        ),
        "blitter" => {
            let registers = super::blits::Registers::of(machine);
            lines(
                registers
                    .named()
                    .map(|(name, value)| format!("{name:<10} {value}"))
                    .chain([registers.command()]),
            )
        }
        _ => return Err(DebugError::Syntax(format!("there is no command {verb:?}; try help"))),
    })
}

/// `REGISTER = EXPR`, or `[ADDRESS].SIZE = EXPR`.
fn assignment(text: &str, machine: &Inspector, processor: Processor) -> Result<Edit, DebugError> {
    let usage = || DebugError::Syntax("write set REGISTER = VALUE, or set [ADDRESS].w = VALUE".into());
    let (place, value) = text.split_once('=').ok_or_else(usage)?;
    let value = machine.evaluate(value, processor)? as u32;
    match Expression::parse(place, processor, machine.symbols)? {
        Expression::Register(processor, register) => Ok(Edit::Register { processor, register, value }),
        Expression::Memory(bytes, address) => {
            let address = address.value(machine, None)? as u32;
            Ok(Edit::Memory { address, bytes: value.to_be_bytes()[4 - bytes as usize..].into() })
        }
        _ => Err(usage()),
    }
}
