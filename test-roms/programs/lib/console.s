; For programs that repeat a measurement which somebody made on an NTSC console.

        .include "lib/timing.s"
        .include "lib/video.s"
        .include "lib/risc.inc"

NTSC_HP         equ 844
NTSC_VP         equ 523
MARGIN_PERCENT  equ 5

; Checks a long against the console's figure.
        .macro  expect_console got,figure
.margin set     (\figure)*MARGIN_PERCENT/100
        expect_within.l \got,#(\figure)-.margin,#(\figure)+.margin
        .endm

; Shows the list at d1. The raster is NTSC's on a PAL console too, so that the same figures hold there.
start_ntsc_raster:
        move.w  #NTSC_HP,HP
        move.w  #NTSC_VP,VP
        move.w  #0,VMODE
        swap    d1
        move.l  d1,OLP
        st      is_ntsc
        bra     start_video
