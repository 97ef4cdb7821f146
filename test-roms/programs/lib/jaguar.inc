; The Jaguar's registers and their bits, under the names that its programmers know.

RAM_END         equ $200000
ROW_BYTES       equ 2048                ; of DRAM
CARTRIDGE       equ $800000
TOM_VECTOR      equ $100                ; Tom answers every interrupt with vector 64
TOM_LEVEL       equ 2
SR_UNMASKED     equ $2000
SR_MASKED       equ $2700

; Memory controller
MEMCON1         equ $F00000
ROMSPEED        equ 3<<3
DRAMSPEED       equ 3<<5
MEMCON2         equ $F00002
REFRATE         equ 15<<8

; Video
HC              equ $F00004
SECOND_HALF_BIT equ 10
VC              equ $F00006
LPH             equ $F00008
FIELD           equ 1<<11
OB0             equ $F00010
OLP             equ $F00020
OBF             equ $F00026
VMODE           equ $F00028
VIDEN           equ 1<<0
CRY16           equ 0<<1
CSYNC           equ 1<<6
BGEN            equ 1<<7
PWIDTH4         equ 3<<9
BORD1           equ $F0002A
HP              equ $F0002E
HDB1            equ $F00038
HDB2            equ $F0003A
HDE             equ $F0003C
VP              equ $F0003E
VDB             equ $F00046
VDE             equ $F00048
VI              equ $F0004E
PIT0            equ $F00050
PIT1            equ $F00052
BG              equ $F00058
CLUT            equ $F00400
LBUF            equ $F01800             ; the line buffer that is being written

; The 68000's interrupts. Each enable is cleared by the same bit in the upper byte.
INT1            equ $F000E0
C_VIDENA        equ 1<<0
C_GPUENA        equ 1<<1
C_OPENA         equ 1<<2
C_PITENA        equ 1<<3
C_JERENA        equ 1<<4
C_ALL           equ $1F
INT2            equ $F000E2

; The GPU and the DSP. The bits and the offsets of the registers are the same in both.
G_FLAGS         equ $F02100
G_RAM           equ $F03000
G_ENDRAM        equ $F04000
D_FLAGS         equ $F1A100
D_RAM           equ $F1B000
D_ENDRAM        equ $F1D000
ZERO_FLAG       equ 1<<0
CARRY_FLAG      equ 1<<1
NEGA_FLAG       equ 1<<2
IMASK_BIT       equ 3
ENABLE_BIT      equ 4                   ; plus the interrupt's number
CLEAR_BIT       equ 9                   ; likewise
REGPAGE         equ 1<<14
DMAEN           equ 1<<15
RISC_MTXC       equ $04
MATCOL          equ 1<<4
RISC_MTXA       equ $08
RISC_END        equ $0C
BIG_ENDIAN      equ $70007
RISC_PC         equ $10
RISC_CTRL       equ $14
RISCGO_BIT      equ 0
RISCGO          equ 1<<RISCGO_BIT
CPUINT          equ 1<<1
FORCEINT0       equ 1<<2
SINGLE_STEP     equ 1<<3
SINGLE_GO       equ 1<<4
LATCH_BIT       equ 6                   ; plus the interrupt's number
RISC_DIVIDE     equ $1C                 ; written: the divider's control; read: the remainder
DIV_OFFSET      equ 1<<0
G_CTRL          equ G_FLAGS+RISC_CTRL
G_HIDATA        equ G_FLAGS+$18
D_CTRL          equ D_FLAGS+RISC_CTRL
D_MOD           equ D_FLAGS+$18
D_MACHI         equ D_FLAGS+$20
VECTOR_BYTES    equ 16
CPU_INTERRUPT   equ 0
G_PIT_INTERRUPT equ 2
G_OP_INTERRUPT  equ 3
G_BLIT_INTERRUPT equ 4
D_I2S_INTERRUPT equ 1
D_TIMER1_INTERRUPT equ 2
D_TIMER2_INTERRUPT equ 3

; Blitter
A1_BASE         equ $F02200
A1_FLAGS        equ $F02204
A1_CLIP         equ $F02208
A1_PIXEL        equ $F0220C
A1_STEP         equ $F02210
A1_FSTEP        equ $F02214
A1_FPIXEL       equ $F02218
A1_INC          equ $F0221C
A1_FINC         equ $F02220
A2_BASE         equ $F02224
A2_FLAGS        equ $F02228
A2_MASK         equ $F0222C
A2_PIXEL        equ $F02230
A2_STEP         equ $F02234
B_CMD           equ $F02238
IDLE_BIT        equ 0
STOPPED_BIT     equ 1
B_COUNT         equ $F0223C
B_SRCD          equ $F02240             ; In these 64-bit registers the first long is the right-hand pixels.
B_DSTD          equ $F02248
B_PATD          equ $F02268
B_IINC          equ $F02270
B_ZINC          equ $F02274
B_STOP          equ $F02278
ABORT           equ 1<<1
STOPEN          equ 1<<2
B_I0            equ $F02288             ; Lane 0 is the left-hand pixel. Lanes 1 to 3 are at lower addresses.
B_Z3            equ $F0228C
B_Z0            equ $F02298
A1_PIXEL_READ   equ A1_FLAGS            ; Tom's bug 10
A2_PIXEL_READ   equ A2_MASK

; In B_CMD
SRCEN           equ 1<<0
SRCENX          equ 1<<2
DSTEN           equ 1<<3
DSTENZ          equ 1<<4
DSTWRZ          equ 1<<5
CLIP_A1         equ 1<<6
UPDA1F          equ 1<<8
UPDA1           equ 1<<9
UPDA2           equ 1<<10
DSTA2           equ 1<<11
GOURD           equ 1<<12
GOURZ           equ 1<<13
TOPBEN          equ 1<<14
TOPNEN          equ 1<<15
PATDSEL         equ 1<<16
ADDDSEL         equ 1<<17
ZMODELT         equ 1<<18
ZMODEEQ         equ 1<<19
ZMODEGT         equ 1<<20
LFU_SHIFT       equ 21
LFU_ZERO        equ 0
LFU_S           equ %1100<<LFU_SHIFT
LFU_SORD        equ %1110<<LFU_SHIFT
CMPDST          equ 1<<25
BCOMPEN         equ 1<<26
DCOMPEN         equ 1<<27
SRCSHADE        equ 1<<30

; In A1_FLAGS and A2_FLAGS
PITCH2          equ 1
PIXEL1          equ 0<<3
PIXEL4          equ 2<<3
PIXEL8          equ 3<<3
PIXEL16         equ 4<<3
PIXEL32         equ 5<<3
ZOFFS1          equ 1<<6
WID8            equ %001100<<9
WID32           equ %010100<<9
WID40           equ %010101<<9
WID160          equ %011101<<9
WID192          equ %011110<<9
WID320          equ %100001<<9
BLITMASK        equ 1<<15
XADDPIX         equ 1<<16
XADDINC         equ 3<<16
XSIGNSUB        equ 1<<19

; Jerry
JPIT1           equ $F10000
JPIT2           equ $F10002
JPIT3           equ $F10004
JPIT4           equ $F10006
J_INT           equ $F10020             ; Laid out like INT1
J_EXTENA        equ 1<<0
J_DSPENA        equ 1<<1
J_TIM1ENA       equ 1<<2
J_TIM2ENA       equ 1<<3
J_SYNENA        equ 1<<5
J_ALL           equ $3F
JPIT1_READ      equ $F10036
JPIT2_READ      equ $F10038
JPIT4_READ      equ $F1003C
JOYSTICK        equ $F14000
JOY_OUTPUTS     equ 1<<15
JOY_SOUND       equ 1<<8
JOYBUTS         equ $F14002
NTSC_BIT        equ 4
GPIO0           equ $F14800
GPIO1           equ $F15000
R_DAC           equ $F1A148
L_DAC           equ $F1A14C
SCLK            equ $F1A150
SSTAT           equ $F1A150
SMODE           equ $F1A154
INTERNAL        equ 1<<0
WSEN            equ 1<<2
RISING          equ 1<<3
FALLING         equ 1<<4
EVERYWORD       equ 1<<5
ROM_TRI         equ $F1D000
ROM_SINE        equ $F1D200
