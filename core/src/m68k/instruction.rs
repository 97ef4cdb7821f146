//! What an opcode means, apart from its extension words.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub operation: Operation,
    pub size: Size,
    pub source: Operand,
    pub destination: Operand,
}

macro_rules! operations {
    ($($name:ident)*) => {
        /// Named as in Motorola's manual. The immediate and quick forms differ only in their source, so ADDI
        /// and ADDQ are `Add` (or `Adda`), and MOVEQ is `Move`. The condition of `Bcc`, `Dbcc` and `Scc`
        /// stays in bits 8 to 11 of the opcode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operation {
            $($name),*
        }

        impl Operation {
            pub(super) const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

operations! {
    Move Movea MovemToMemory MovemToRegisters Movep Lea Pea Exg Swap Ext Link Unlk
    Add Sub Cmp And Or Eor Adda Suba Cmpa Cmpm Addx Subx Abcd Sbcd
    Clr Neg Negx Not Nbcd Tst Tas Scc Mulu Muls Divu Divs
    Asl Asr Lsl Lsr Rol Ror Roxl Roxr Btst Bchg Bclr Bset
    Bra Bcc Bsr Dbcc Jmp Jsr Rts Rtr Rte Nop
    MoveFromSr MoveToStatus AndToStatus OrToStatus EorToStatus MoveFromUsp MoveToUsp
    Reset Stop Trap Trapv Chk LineA LineF Illegal
}

/// For the operations on the status register, a byte is the condition codes and a word is all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Word,
    Long,
}

impl Size {
    pub(super) const ALL: [Self; 3] = [Self::Byte, Self::Word, Self::Long];

    pub const fn bytes(self) -> u32 {
        1 << self as u32
    }

    pub const fn bits(self) -> u32 {
        8 * self.bytes()
    }

    pub const fn mask(self) -> u32 {
        u32::MAX >> self.spare_bits()
    }

    /// The value read as a signed number of this size.
    pub const fn signed(self, value: u32) -> i32 {
        self.to_top(value) as i32 >> self.spare_bits()
    }

    /// Moves a value to the top of 32 bits, where the host's own sign, carry and overflow apply to it.
    pub(super) const fn to_top(self, value: u32) -> u32 {
        value << self.spare_bits()
    }

    const fn spare_bits(self) -> u32 {
        32 - self.bits()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Dn or An
    Register,
    /// A signed byte held in the opcode.
    Quick,
    /// #data
    Immediate,
    /// (An)
    Indirect,
    /// (An)+
    PostIncrement,
    /// -(An)
    PreDecrement,
    /// d16(An)
    Displacement,
    /// d8(An,Xn)
    Indexed,
    /// (address).w
    AbsoluteWord,
    /// (address).l
    AbsoluteLong,
    /// d16(PC)
    PcDisplacement,
    /// d8(PC,Xn)
    PcIndexed,
    /// The instruction has no such operand.
    Absent,
}

impl Mode {
    pub const fn is_memory(self) -> bool {
        !matches!(self, Self::Register | Self::Quick | Self::Immediate | Self::Absent)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub mode: Mode,
    pub(super) field: u8,
}

impl Operand {
    /// The register that the mode names: 0 to 7 for Dn, 8 to 15 for An.
    pub const fn register(self) -> usize {
        self.field as usize % 16
    }

    /// The value of a [`Mode::Quick`] operand.
    pub const fn quick(self) -> u32 {
        self.field as i8 as u32
    }
}
