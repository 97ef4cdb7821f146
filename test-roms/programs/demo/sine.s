; Sines for the geometry, the scenery and the music. An angle is a word with 65536 to the turn, and a fraction
; has 14 bits after its point.

ONE_BITS        equ 14
ONE             equ 1<<ONE_BITS
QUARTER_TURN    equ $4000
SINE_BITS       equ 10
SINE_ENTRIES    equ 1<<SINE_BITS

        variables
sine_table:     ds.w SINE_ENTRIES
        end_variables

; Multiplies a data register's word by a fraction, and leaves it sign-extended.
        .macro  scale fraction,register
        muls    \fraction,\register
        asl.l   #16-ONE_BITS,\register
        swap    \register
        ext.l   \register
        .endm

; Bhaskara's formula, which is within 0.2%: for t = x(H-x) over a half turn H, the sine is 4t / (5H^2/4 - t).
make_sine_table:
.HALF   equ     SINE_ENTRIES/2
        lea     sine_table,a0
        moveq   #0,d0
.entry: move.w  #.HALF,d1
        sub.w   d0,d1
        mulu    d0,d1
        move.l  #5*.HALF*.HALF/4,d2
        sub.l   d1,d2
        lsr.l   #3,d2                   ; to fit a word
        moveq   #ONE_BITS+2-3,d3
        lsl.l   d3,d1
        divu    d2,d1
        move.w  d1,(a0)+
        neg.w   d1
        move.w  d1,.HALF-1*2(a0)
        addq.w  #1,d0
        cmp.w   #.HALF,d0
        blo     .entry
        rts

; Gives the sine of d0 in d0, and its cosine in d1.
sine_and_cosine:
        move.w  d0,d1
        add.w   #QUARTER_TURN,d0
        bsr.s   sine
        exg     d0,d1
sine:   move.l  a0,-(sp)
        lea     sine_table,a0
        lsr.w   #16-SINE_BITS,d0
        add.w   d0,d0
        move.w  (a0,d0.w),d0
        move.l  (sp)+,a0
        rts

; Gives in d0 a swing of +-`size`, which goes `speed` of a turn further each frame.
        .macro  sway speed,size
        move.w  frames+2,d0
        mulu    #\speed,d0
        bsr     sine
        scale   #\size,d0
        .endm
