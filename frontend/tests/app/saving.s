; Writes $CA75 to the EEPROM's first word, and then does nothing.

EEPROM_DATA     equ $F14800
EEPROM_SELECT   equ $F15000

        move.l  #%100110000<<23,d0      ; enable writes
        moveq   #9-1,d1
        bsr.s   command
        move.l  #(%101000000<<16|$CA75)<<7,d0
        moveq   #25-1,d1
        bsr.s   command
idle:   bra.s   idle

; Sends the top d1+1 bits of d0.
command:
        tst.w   EEPROM_SELECT
.bit:   rol.l   #1,d0
        move.w  d0,EEPROM_DATA
        dbra    d1,.bit
        tst.w   EEPROM_SELECT
        rts
