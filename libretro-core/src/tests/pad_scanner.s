; Reads the four rows of both pads into $8000, over and over.

        .include "lib/jaguar.inc"

scan:   lea     rows,a0
        lea     $8000,a1
        moveq   #7,d0
.row:   move.w  (a0)+,JOYSTICK
        move.l  JOYSTICK,(a1)+
        dbra    d0,.row
        bra     scan

rows:   dc.w    $81FE,$81FD,$81FB,$81F7,$817F,$81BF,$81DF,$81EF
