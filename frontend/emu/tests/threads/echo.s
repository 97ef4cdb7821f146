; Fills the screen with the pad's buttons as they were some frames ago, as a game with that much lag would.
; It saves in the EEPROM at the moment when A shows.

        .include "lib/start.s"
        .include "lib/video.s"
        .include "lib/pad.s"

EEPROM_DATA     equ $F14800
EEPROM_SELECT   equ $F15000

        variables
list:   ds.l 2
past:   ds.w 5
        end_variables

main:   bsr     start_video
        move.l  #STOP_OBJECT,list+4
        move.l  #list,d1
        bsr     show_list
        move.l  #vertical_blank,TOM_VECTOR
        move.w  #C_VIDENA,INT1
        move.l  #%100110000<<23,d0      ; enable writes
        moveq   #9-1,d1
        bsr.s   command
.frame: stop    #SR_UNMASKED
        bsr     read_pads
        move.l  past+2,past
        move.l  past+6,past+4
        move.w  d0,past+8
        move.w  past,d0
        move.w  d0,d1
        lsl.b   #2,d1
        move.w  d1,BG
        btst    #PAD_A,d0
        beq.s   .frame
        move.l  #(%101000000<<16|$CA75)<<7,d0
        moveq   #25-1,d1
        bsr.s   command
        bra.s   .frame

vertical_blank:
        move.w  #C_VIDENA<<8|C_VIDENA,INT1
        move.w  d0,INT2
        rte

; Sends the top d1+1 bits of d0 to the EEPROM.
command:
        tst.w   EEPROM_SELECT
.bit:   rol.l   #1,d0
        move.w  d0,EEPROM_DATA
        dbra    d1,.bit
        tst.w   EEPROM_SELECT
        rts
