; The DSP's quirks: those that it shares with the GPU, then its own.

        .include "lib/start.s"

FLAGS   equ     D_FLAGS
LOCAL   equ     D_RAM
        .macro  risc_mode
        .dsp
        .endm
        .include "tests/risc_quirks.s"

UPPER_HALF      equ $1000

main:   bsr     common_quirks

        copy    matrix,local_data,3*4   ; Jerry's bug 6: the matrix is always in the lower half of memory.
        move.l  #0,local_data+UPPER_HALF
        risc
        set_vector
        poke    FLAGS+RISC_MTXA,local_data+UPPER_HALF
        mmult   r4,r0
        nop
        end_risc
        expect_register 0,MATRIX_PRODUCT
        bra     stopped_latches
