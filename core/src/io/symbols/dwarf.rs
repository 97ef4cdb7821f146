//! An ELF file's symbols, and from its DWARF the lines, frames, variables and types.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use gimli::{AttributeValue as Value, BigEndian, EndianSlice, Operation, UnwindSection};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind, SymbolSection};

use super::{Cause, add_absolute, add_placed};
use crate::debug::frames::{Compiled, Home, Member, Type, Unwinding, Variable};
use crate::debug::{SourceLine, Symbols};

type Bytes<'a> = EndianSlice<'a, BigEndian>;
type Unit<'a> = gimli::UnitRef<'a, Bytes<'a>>;
type Entry<'a> = gimli::DebuggingInformationEntry<Bytes<'a>>;

const EVERYWHERE: Range<u32> = 0..u32::MAX;
/// DWARF numbers D0 to A7 as we do. Those beyond are a coprocessor's, and the return address.
const REGISTERS: u16 = 16;

pub fn elf(symbols: &mut Symbols, bytes: &[u8]) -> Result<(), Cause> {
    let file = object::read::elf::ElfFile32::<object::BigEndian>::parse(bytes)?;
    for symbol in
        file.symbols().filter(|symbol| !matches!(symbol.kind(), SymbolKind::File | SymbolKind::Section))
    {
        match symbol.section() {
            SymbolSection::Absolute => add_absolute(symbols, symbol.name()?, symbol.address() as u32),
            SymbolSection::Section(_) => add_placed(symbols, symbol.name()?, symbol.address() as u32),
            _ => {}
        }
    }

    let section = |name: &str| -> Result<_, Cause> {
        let data = file.section_by_name(name).map(|section| section.uncompressed_data()).transpose()?;
        Ok(match data {
            Some(std::borrow::Cow::Borrowed(data)) => Bytes::new(data, BigEndian),
            _ => Bytes::new(&[], BigEndian),
        })
    };
    let dwarf = gimli::Dwarf::load(|id| section(id.name()))?;
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        lines(symbols, unit.unit_ref(&dwarf))?;
        entries(&mut symbols.compiled, unit.unit_ref(&dwarf))?;
    }

    let eh_address = file.section_by_name(".eh_frame").map_or(0, |section| section.address());
    let bases = gimli::BaseAddresses::default().set_eh_frame(eh_address);
    let (mut eh, mut debug) =
        (gimli::EhFrame::from(section(".eh_frame")?), gimli::DebugFrame::from(section(".debug_frame")?));
    eh.set_address_size(4);
    debug.set_address_size(4);
    frames(&mut symbols.compiled, &eh, &bases)?;
    Ok(frames(&mut symbols.compiled, &debug, &bases)?)
}

fn lines(symbols: &mut Symbols, unit: Unit) -> gimli::Result<()> {
    let Some(program) = unit.line_program.clone() else { return Ok(()) };
    let (mut rows, mut files, mut last) = (program.rows(), HashMap::new(), None);
    while let Some((header, row)) = rows.next_row()? {
        if let Some((start, line)) = last.take() {
            symbols.add_line(start..row.address() as u32, line, None);
        }
        let Some((file, number)) = row.file(header).zip(row.line()).filter(|_| !row.end_sequence()) else {
            continue;
        };
        let parts = [unit.comp_dir.map(Value::String), file.directory(header), Some(file.path_name())];
        let file = *files.entry(row.file_index()).or_insert_with(|| {
            let parts = parts.into_iter().flatten().filter_map(|part| unit.attr_string(part).ok());
            symbols.add_file(&parts.map(|part| part.to_string_lossy().into_owned()).collect::<PathBuf>())
        });
        last = Some((row.address() as u32, SourceLine { file, number: number.get() as u32 }));
    }
    Ok(())
}

fn frames<'a, S: UnwindSection<Bytes<'a>>>(
    compiled: &mut Compiled,
    section: &S,
    bases: &gimli::BaseAddresses,
) -> gimli::Result<()> {
    let (mut entries, mut context) = (section.entries(bases), gimli::UnwindContext::new());
    while let Some(entry) = entries.next()? {
        let gimli::CieOrFde::Fde(entry) = entry else { continue };
        let entry = entry.parse(S::cie_from_offset)?;
        let mut rows = entry.rows(section, bases, &mut context)?;
        while let Some(row) = rows.next_row()? {
            let &gimli::CfaRule::RegisterAndOffset { register, offset } = row.cfa() else { continue };
            let saved = row.registers().filter_map(|(register, rule)| match rule {
                gimli::RegisterRule::Offset(offset) if register.0 < REGISTERS => {
                    Some((register.0 as u8, *offset as i32))
                }
                _ => None,
            });
            let (end, base) = (row.end_address() as u32, (register.0 as u8, offset as i32));
            compiled
                .unwinding
                .insert(row.start_address() as u32, Unwinding { end, base, saved: saved.collect() });
        }
    }
    Ok(())
}

/// An entry whose children are being read.
struct Parent {
    depth: isize,
    key: u64,
    /// Its code, or that of its own parent. Outside every function there is none.
    scope: Option<Vec<Range<u32>>>,
    frame_base: Option<Home>,
}

fn key(unit: Unit, offset: gimli::UnitOffset) -> u64 {
    offset.to_unit_section_offset(&unit.header).0 as u64
}

/// An attribute of an entry, or of the declaration that it completes.
fn attribute<'a>(unit: Unit<'a>, entry: &Entry<'a>, name: gimli::DwAt) -> Option<Value<Bytes<'a>>> {
    entry.attr_value(name).or_else(|| {
        match entry
            .attr_value(gimli::DW_AT_abstract_origin)
            .or(entry.attr_value(gimli::DW_AT_specification))?
        {
            Value::UnitRef(origin) => unit.entry(origin).ok()?.attr_value(name),
            _ => None,
        }
    })
}

fn name_of<'a>(unit: Unit<'a>, entry: &Entry<'a>) -> String {
    let name = attribute(unit, entry, gimli::DW_AT_name).and_then(|name| unit.attr_string(name).ok());
    name.map(|name| name.to_string_lossy().into_owned()).unwrap_or_default()
}

fn type_of<'a>(unit: Unit<'a>, entry: &Entry<'a>) -> Option<u64> {
    if let Value::UnitRef(offset) = attribute(unit, entry, gimli::DW_AT_type)? {
        Some(key(unit, offset))
    } else {
        None
    }
}

fn number(entry: &Entry, name: gimli::DwAt) -> Option<u32> {
    entry.attr_value(name)?.udata_value().map(|number| number as u32)
}

fn entries(compiled: &mut Compiled, unit: Unit) -> gimli::Result<()> {
    let (mut cursor, mut parents) = (unit.unit.entries(), Vec::<Parent>::new());
    while let Some(entry) = cursor.next_dfs()? {
        while parents.pop_if(|parent| parent.depth >= entry.depth()).is_some() {}
        let (mut scope, mut frame_base) =
            parents.last().map_or((None, None), |it| (it.scope.clone(), it.frame_base));
        let own_key = key(unit, entry.offset());
        match entry.tag() {
            gimli::DW_TAG_subprogram | gimli::DW_TAG_lexical_block | gimli::DW_TAG_inlined_subroutine => {
                let (mut ranges, code) = (unit.die_ranges(entry)?, scope.insert(Vec::new()));
                while let Some(range) = ranges.next()? {
                    code.push(range.begin as u32..range.end as u32);
                }
                let base = entry.attr_value(gimli::DW_AT_frame_base).and_then(|value| value.exprloc_value());
                frame_base = base.and_then(|base| home(unit, base, None)).or(frame_base);
            }
            gimli::DW_TAG_variable | gimli::DW_TAG_formal_parameter => {
                let (name, homes) = (name_of(unit, entry), homes(unit, entry, frame_base)?);
                let is_real =
                    scope.as_ref().map_or(!homes.is_empty(), |code| !code.is_empty()) && !name.is_empty();
                if let Some(kind) = type_of(unit, entry).filter(|_| is_real) {
                    compiled.variables.push(Variable {
                        name,
                        kind,
                        scope: scope.clone().unwrap_or_default(),
                        homes,
                    });
                }
            }
            gimli::DW_TAG_member | gimli::DW_TAG_enumerator | gimli::DW_TAG_subrange_type => {
                parents.last().and_then(|parent| add_part(compiled, unit, entry, parent.key));
            }
            _ => compiled.types.extend(new_type(unit, entry).map(|kind| (own_key, kind))),
        }
        if entry.has_children() {
            parents.push(Parent { depth: entry.depth(), key: own_key, scope, frame_base });
        }
    }
    Ok(())
}

fn new_type<'a>(unit: Unit<'a>, entry: &Entry<'a>) -> Option<Type> {
    let (bytes, inner) = (number(entry, gimli::DW_AT_byte_size), type_of(unit, entry));
    Some(match entry.tag() {
        gimli::DW_TAG_base_type => match entry.attr_value(gimli::DW_AT_encoding)? {
            Value::Encoding(gimli::DW_ATE_float) => Type::Float { bytes: bytes? },
            Value::Encoding(gimli::DW_ATE_signed | gimli::DW_ATE_signed_char) => {
                Type::Integer { bytes: bytes?, signed: true }
            }
            _ => Type::Integer { bytes: bytes?, signed: false },
        },
        gimli::DW_TAG_pointer_type => Type::Pointer(inner),
        gimli::DW_TAG_enumeration_type => Type::Enumeration { bytes: bytes?, names: Vec::new() },
        gimli::DW_TAG_array_type => Type::Array { element: inner?, count: 0 },
        gimli::DW_TAG_structure_type | gimli::DW_TAG_union_type => {
            Type::Structure { bytes: bytes?, members: Vec::new() }
        }
        gimli::DW_TAG_typedef | gimli::DW_TAG_const_type | gimli::DW_TAG_volatile_type => Type::Alias(inner?),
        _ => return None,
    })
}

/// An array of several dimensions is shown flat.
fn add_part<'a>(compiled: &mut Compiled, unit: Unit<'a>, entry: &Entry<'a>, parent: u64) -> Option<()> {
    match compiled.types.get_mut(&parent)? {
        Type::Structure { members, .. } => {
            let bytes = number(entry, gimli::DW_AT_data_member_location).unwrap_or(0);
            let bits = number(entry, gimli::DW_AT_data_bit_offset).or(number(entry, gimli::DW_AT_bit_offset));
            let (offset, width) =
                (bytes.checked_mul(8)?.checked_add(bits.unwrap_or(0))?, number(entry, gimli::DW_AT_bit_size));
            members.push(Member { name: name_of(unit, entry), kind: type_of(unit, entry)?, offset, width });
        }
        Type::Enumeration { names, .. } => {
            let value = entry.attr_value(gimli::DW_AT_const_value)?;
            names.push((
                name_of(unit, entry),
                value.udata_value().map(|value| value as i64).or(value.sdata_value())?,
            ));
        }
        Type::Array { count, .. } => {
            let length = number(entry, gimli::DW_AT_count)
                .or_else(|| number(entry, gimli::DW_AT_upper_bound)?.checked_add(1));
            *count = (*count).max(1).checked_mul(length?)?;
        }
        _ => {}
    }
    Some(())
}

fn homes<'a>(
    unit: Unit<'a>,
    entry: &Entry<'a>,
    frame_base: Option<Home>,
) -> gimli::Result<Vec<(Range<u32>, Home)>> {
    let Some(location) = entry.attr_value(gimli::DW_AT_location) else { return Ok(Vec::new()) };
    let mut places = Vec::from_iter(location.exprloc_value().map(|expression| (EVERYWHERE, expression)));
    if let Some(mut list) = unit.attr_locations(location)? {
        while let Some(row) = list.next()? {
            places.push((row.range.begin as u32..row.range.end as u32, row.data));
        }
    }
    Ok(places
        .into_iter()
        .filter_map(|(code, expression)| Some((code, home(unit, expression, frame_base)?)))
        .collect())
}

/// Only places are followed, and no value that has to be worked out.
fn home(unit: Unit, expression: gimli::Expression<Bytes>, frame_base: Option<Home>) -> Option<Home> {
    let mut operations = expression.operations(unit.encoding());
    let first = operations.next().ok()??;
    operations.next().ok()?.is_none().then_some(())?;
    Some(match first {
        Operation::Address { address } => Home::Fixed(address as u32),
        Operation::Register { register } if register.0 < REGISTERS => Home::Register(register.0 as u8),
        Operation::RegisterOffset { register, offset, .. } => {
            Home::Relative(Some(register.0 as u8), offset as i32)
        }
        Operation::CallFrameCFA => Home::Relative(None, 0),
        Operation::FrameOffset { offset } => match frame_base? {
            Home::Register(register) => Home::Relative(Some(register), offset as i32),
            Home::Relative(register, base) => Home::Relative(register, base.wrapping_add(offset as i32)),
            Home::Fixed(_) => return None,
        },
        _ => return None,
    })
}
