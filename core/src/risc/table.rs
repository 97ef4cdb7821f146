//! The GPU's and the DSP's one instruction table, for the decoder and the assembler.
//!
//! An instruction is 16 bits: a 6-bit opcode, then two 5-bit fields, the source and the destination.

/// Which of the two processors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Gpu,
    Dsp,
}

/// How an instruction is written, and so what its two fields hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `nop`
    Bare,
    /// `add r1,r2`
    Registers,
    /// `neg r2`. The source field holds this constant.
    Single(u8),
    /// `addq #n,r2`
    Quick(Quick),
    /// `movei #n,r2`. Two more words follow: the low half of n, then the high half.
    Immediate,
    /// `move pc,r2`
    ProgramCounter,
    /// `load (r1),r2`
    Load(Address),
    /// `store r2,(r1)`
    Store(Address),
    /// `jump cc,(r1)`. The destination field holds the condition.
    Jump,
    /// `jr cc,label`. The source field counts words from the next instruction, as [`Quick::Signed`].
    Relative,
}

/// How a number is held in the source field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quick {
    /// 0 to 31.
    Unsigned,
    /// 1 to 32, with 32 held as 0.
    Count,
    /// 1 to 32, held as 32 less the number.
    Negated,
    /// -16 to 15.
    Signed,
}

impl Quick {
    pub const fn value(self, field: u8) -> i8 {
        let field = (field & 31) as i8;
        match self {
            Self::Unsigned => field,
            Self::Count => ((field - 1) & 31) + 1,
            Self::Negated => 32 - field,
            Self::Signed => field << 3 >> 3,
        }
    }

    /// The field that holds `value`, if it is in range.
    pub fn field(self, value: i64) -> Option<u8> {
        (0..32).find(|&field| i64::from(self.value(field)) == value)
    }
}

/// Where a load or a store goes. The number is the base register, 14 or 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    /// `(r1)`
    Register,
    /// `(r14+n)`, where n counts longs, as [`Quick::Count`].
    Offset(u8),
    /// `(r14+r1)`
    Indexed(u8),
}

/// The names of a jump's conditions. Bits 0 and 1 ask for Z clear and set; bits 2 and 3 ask the same of C, or
/// of N if bit 4 is set.
pub const CONDITIONS: &[(&str, u8)] = &[
    ("t", 0x00),
    ("ne", 0x01),
    ("eq", 0x02),
    ("cc", 0x04),
    ("hi", 0x05),
    ("cs", 0x08),
    ("pl", 0x14),
    ("mi", 0x18),
    ("f", 0x1F),
    ("nz", 0x01),
    ("z", 0x02),
    ("nc", 0x04),
    ("hs", 0x04),
    ("c", 0x08),
    ("lo", 0x08),
    ("nn", 0x14),
    ("n", 0x18),
];

/// What an instruction asks of the pipeline, from the "Register Usage" and "Flags" lines of the manual.
pub(super) mod uses {
    /// Reads a register on the source port.
    pub const SOURCE: u8 = 1 << 0;
    /// Reads a register on the destination port.
    pub const TARGET: u8 = 1 << 1;
    /// The ALU writes the destination, two ticks later.
    pub const COMPUTES: u8 = 1 << 2;
    /// The destination is written directly, one tick later.
    pub const MOVES: u8 = 1 << 3;
    pub const SETS_FLAGS: u8 = 1 << 4;
    pub const NEEDS_FLAGS: u8 = 1 << 5;
    /// No interrupt comes between this instruction and the next.
    pub const ATOMIC: u8 = 1 << 6;

    pub const UNARY: u8 = TARGET | COMPUTES | SETS_FLAGS;
    pub const BINARY: u8 = SOURCE | UNARY;
}

pub struct Definition {
    pub op: Op,
    pub mnemonic: &'static str,
    pub opcode: u8,
    /// The one processor that has it, unless both do.
    pub only: Option<Unit>,
    pub form: Form,
    pub(super) uses: u8,
}

impl Definition {
    pub const fn is_on(&self, unit: Unit) -> bool {
        match self.only {
            Some(only) => only as u8 == unit as u8,
            None => true,
        }
    }

    pub fn encode(&self, source: u8, destination: u8) -> u16 {
        u16::from(self.opcode) << 10 | u16::from(source & 31) << 5 | u16::from(destination & 31)
    }

    /// The instruction that `word` is on `unit`.
    #[inline]
    pub fn of(unit: Unit, word: u16) -> &'static Self {
        const BY_OPCODE: [[Op; 64]; 2] = [by_opcode(Unit::Gpu), by_opcode(Unit::Dsp)];
        match BY_OPCODE[unit as usize][usize::from(word >> 10)] {
            Op::Pack if word >> 5 & 1 != 0 => Op::Unpack.definition(),
            op => op.definition(),
        }
    }
}

/// The DSP's one unused opcode does nothing here, which is a guess.
const fn by_opcode(unit: Unit) -> [Op; 64] {
    let mut ops = [Op::Nop; 64];
    let mut index = DEFINITIONS.len();
    while index > 0 {
        index -= 1;
        if DEFINITIONS[index].is_on(unit) {
            ops[DEFINITIONS[index].opcode as usize] = DEFINITIONS[index].op;
        }
    }
    ops
}

macro_rules! instructions {
    ($($opcode:literal $op:ident $mnemonic:literal $only:ident $form:expr, $uses:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op {
            $($op),*
        }

        /// Evaluates one copy of `$body` for each [`Op`], in which the constant `$number` is that one's place in
        /// [`DEFINITIONS`]. So everything that the table says of it is known while compiling.
        macro_rules! match_op {
            ($which:expr, $number:ident => $body:expr) => {
                match $which {
                    $($crate::risc::table::Op::$op => {
                        const $number: usize = $crate::risc::table::Op::$op as usize;
                        $body
                    })*
                }
            };
        }
        pub(super) use match_op;

        pub const DEFINITIONS: &[Definition] = {
            use {Address::*, Form::*, uses::*, self::Quick::{Count, Negated, Signed, Unsigned}};
            const BOTH: Option<Unit> = None;
            const GPU: Option<Unit> = Some(Unit::Gpu);
            const DSP: Option<Unit> = Some(Unit::Dsp);
            &[$(Definition { op: Op::$op, mnemonic: $mnemonic, opcode: $opcode, only: $only, form: $form, uses: $uses }),*]
        };
    };
}

impl Op {
    #[inline]
    pub const fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }
}

instructions! {
     0 Add            "add"     BOTH Registers,          BINARY;
     1 Addc           "addc"    BOTH Registers,          BINARY | NEEDS_FLAGS;
     2 Addq           "addq"    BOTH Quick(Count),       UNARY;
     3 Addqt          "addqt"   BOTH Quick(Count),       TARGET | COMPUTES;
     4 Sub            "sub"     BOTH Registers,          BINARY;
     5 Subc           "subc"    BOTH Registers,          BINARY | NEEDS_FLAGS;
     6 Subq           "subq"    BOTH Quick(Count),       UNARY;
     7 Subqt          "subqt"   BOTH Quick(Count),       TARGET | COMPUTES;
     8 Neg            "neg"     BOTH Single(0),          UNARY;
     9 And            "and"     BOTH Registers,          BINARY;
    10 Or             "or"      BOTH Registers,          BINARY;
    11 Xor            "xor"     BOTH Registers,          BINARY;
    12 Not            "not"     BOTH Single(0),          UNARY;
    13 Btst           "btst"    BOTH Quick(Unsigned),    TARGET | SETS_FLAGS;
    14 Bset           "bset"    BOTH Quick(Unsigned),    UNARY;
    15 Bclr           "bclr"    BOTH Quick(Unsigned),    UNARY;
    16 Mult           "mult"    BOTH Registers,          BINARY;
    17 Imult          "imult"   BOTH Registers,          BINARY;
    18 Imultn         "imultn"  BOTH Registers,          SOURCE | TARGET | SETS_FLAGS | ATOMIC;
    19 Resmac         "resmac"  BOTH Single(0),          SOURCE | COMPUTES;
    20 Imacn          "imacn"   BOTH Registers,          SOURCE | TARGET | ATOMIC;
    21 Div            "div"     BOTH Registers,          SOURCE | TARGET;
    22 Abs            "abs"     BOTH Single(0),          UNARY;
    23 Sh             "sh"      BOTH Registers,          BINARY;
    24 Shlq           "shlq"    BOTH Quick(Negated),     UNARY;
    25 Shrq           "shrq"    BOTH Quick(Count),       UNARY;
    26 Sha            "sha"     BOTH Registers,          BINARY;
    27 Sharq          "sharq"   BOTH Quick(Count),       UNARY;
    28 Ror            "ror"     BOTH Registers,          BINARY;
    29 Rorq           "rorq"    BOTH Quick(Count),       UNARY;
    30 Cmp            "cmp"     BOTH Registers,          SOURCE | TARGET | SETS_FLAGS;
    31 Cmpq           "cmpq"    BOTH Quick(Signed),      TARGET | SETS_FLAGS;
    32 Sat8           "sat8"    GPU  Single(0),          UNARY;
    32 Subqmod        "subqmod" DSP  Quick(Count),       UNARY;
    33 Sat16          "sat16"   GPU  Single(0),          UNARY;
    33 Sat16s         "sat16s"  DSP  Single(0),          UNARY;
    34 Move           "move"    BOTH Registers,          SOURCE | MOVES;
    35 Moveq          "moveq"   BOTH Quick(Unsigned),    MOVES;
    36 Moveta         "moveta"  BOTH Registers,          SOURCE | MOVES;
    37 Movefa         "movefa"  BOTH Registers,          SOURCE | MOVES;
    38 Movei          "movei"   BOTH Immediate,          0;
    39 Loadb          "loadb"   BOTH Load(Register),     SOURCE;
    40 Loadw          "loadw"   BOTH Load(Register),     SOURCE;
    41 Load           "load"    BOTH Load(Register),     SOURCE;
    42 Loadp          "loadp"   GPU  Load(Register),     SOURCE;
    42 Sat32s         "sat32s"  DSP  Single(0),          UNARY;
    43 Load14         "load"    BOTH Load(Offset(14)),   TARGET;
    44 Load15         "load"    BOTH Load(Offset(15)),   TARGET;
    45 Storeb         "storeb"  BOTH Store(Register),    SOURCE | TARGET;
    46 Storew         "storew"  BOTH Store(Register),    SOURCE | TARGET;
    47 Store          "store"   BOTH Store(Register),    SOURCE | TARGET;
    48 Storep         "storep"  GPU  Store(Register),    SOURCE | TARGET;
    48 Mirror         "mirror"  DSP  Single(0),          UNARY;
    49 Store14        "store"   BOTH Store(Offset(14)),  TARGET;
    50 Store15        "store"   BOTH Store(Offset(15)),  TARGET;
    51 MovePc         "move"    BOTH ProgramCounter,     MOVES;
    52 Jump           "jump"    BOTH Jump,               SOURCE | NEEDS_FLAGS | ATOMIC;
    53 Jr             "jr"      BOTH Relative,           NEEDS_FLAGS | ATOMIC;
    54 Mmult          "mmult"   BOTH Registers,          COMPUTES;
    55 Mtoi           "mtoi"    BOTH Registers,          SOURCE | COMPUTES | SETS_FLAGS;
    56 Normi          "normi"   BOTH Registers,          SOURCE | COMPUTES | SETS_FLAGS;
    57 Nop            "nop"     BOTH Bare,               0;
    58 Load14Indexed  "load"    BOTH Load(Indexed(14)),  SOURCE | TARGET;
    59 Load15Indexed  "load"    BOTH Load(Indexed(15)),  SOURCE | TARGET;
    60 Store14Indexed "store"   BOTH Store(Indexed(14)), SOURCE | TARGET;
    61 Store15Indexed "store"   BOTH Store(Indexed(15)), SOURCE | TARGET;
    62 Sat24          "sat24"   GPU  Single(0),          UNARY;
    63 Pack           "pack"    GPU  Single(0),          UNARY;
    63 Unpack         "unpack"  GPU  Single(1),          UNARY;
    63 Addqmod        "addqmod" DSP  Quick(Count),       UNARY;
}
