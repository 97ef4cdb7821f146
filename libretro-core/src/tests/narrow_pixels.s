; Asks for pixels of two clocks, half the usual width, so that the picture has twice the columns.

        .include "lib/jaguar.inc"

        move.w  #VIDEN|CSYNC|BGEN|$0200,VMODE
wait:   bra     wait
