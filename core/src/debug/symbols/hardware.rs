//! The chips' registers, by the names that Atari's include files give them.

/// An address, how far apart the registers are from there on, and their names. A dash is a gap.
const ROWS: &[(u32, u32, &str)] = &[
    (0xF0_0000, 2, "MEMCON1 MEMCON2 HC VC LPH LPV - - OB0 OB1 OB2 OB3"),
    (0xF0_0020, 2, "OLP - - OBF VMODE BORD1 BORD2 HP HBB HBE HS HVS HDB1 HDB2 HDE VP"),
    (0xF0_0040, 2, "VBB VBE VS VDB VDE VEB VEE VI PIT0 PIT1 HEQ - BG"),
    (0xF0_00E0, 2, "INT1 INT2"),
    (0xF0_0400, 0x400, "CLUT LBUFA - LBUFB - LBUFC"),
    (0xF0_2100, 4, "G_FLAGS G_MTXC G_MTXA G_END G_PC G_CTRL G_HIDATA G_DIVCTRL"),
    (0xF0_2200, 4, "A1_BASE A1_FLAGS A1_CLIP A1_PIXEL A1_STEP A1_FSTEP A1_FPIXEL A1_INC A1_FINC"),
    (0xF0_2224, 4, "A2_BASE A2_FLAGS A2_MASK A2_PIXEL A2_STEP B_CMD B_COUNT"),
    (0xF0_2240, 8, "B_SRCD B_DSTD B_DSTZ B_SRCZ1 B_SRCZ2 B_PATD"),
    (0xF0_2270, 4, "B_IINC B_ZINC B_STOP B_I3 B_I2 B_I1 B_I0 B_Z3 B_Z2 B_Z1 B_Z0"),
    (0xF0_3000, 4, "G_RAM"),
    (0xF1_0000, 2, "JPIT1 JPIT2 JPIT3 JPIT4"),
    (0xF1_0020, 2, "J_INT"),
    (0xF1_0030, 2, "ASIDATA ASICTRL ASICLK"),
    (0xF1_4000, 2, "JOYSTICK JOYBUTS"),
    (0xF1_A100, 4, "D_FLAGS D_MTXC D_MTXA D_END D_PC D_CTRL D_MOD D_DIVCTRL D_MACHI"),
    (0xF1_A148, 4, "LTXD RTXD SCLK SMODE"),
    (0xF1_B000, 4, "D_RAM"),
];

pub fn registers() -> impl Iterator<Item = (&'static str, u32)> {
    let named =
        ROWS.iter().flat_map(|&(first, step, names)| names.split(' ').zip((first..).step_by(step as usize)));
    named.filter(|&(name, _)| name != "-")
}
