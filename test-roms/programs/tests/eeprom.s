; The cartridge's EEPROM, by the 93C46 family's data sheet. The includer defines ADDRESS_BITS.

        .include "lib/start.s"

LAST    equ     1<<ADDRESS_BITS-1

; A start bit and the opcode. Opcode 0 goes on in the top of the address.
READ            equ %110<<ADDRESS_BITS
WRITE           equ %101<<ADDRESS_BITS
ERASE           equ %111<<ADDRESS_BITS
DISABLE_WRITES  equ %10000<<(ADDRESS_BITS-2)
WRITE_ALL       equ %10001<<(ADDRESS_BITS-2)
ERASE_ALL       equ %10010<<(ADDRESS_BITS-2)
ENABLE_WRITES   equ %10011<<(ADDRESS_BITS-2)

        .macro  command code,data
        move.w  #\code,d0
        bsr     send_command
        .if     \?data
        move.w  #\data,d0
        moveq   #16-1,d1
        bsr     send
        .endif
        bsr     finish_command
        .endm

        .macro  expect_word address,value
        move.w  #READ|(\address),d0
        bsr     send_command
        bsr     receive
        expect.w d0,#\value
        .endm

main:   command ENABLE_WRITES
        command WRITE_ALL,$5AA5
        expect_word 0,$5AA5
        expect_word LAST,$5AA5

; A word for each address line, so that no two can be confused.
.bit    set     0
        .rept   ADDRESS_BITS
        command WRITE|(1<<.bit),$1111*.bit+$0123
.bit    set     .bit+1
        .endr
        command WRITE|LAST,$FEDC
        .rept   ADDRESS_BITS
.bit    set     .bit-1
        expect_word 1<<.bit,$1111*.bit+$0123
        .endr
        expect_word 0,$5AA5
        expect_word LAST,$FEDC

        move.w  #READ|LAST,d0           ; A zero comes before the data, and reading it is not a clock.
        bsr     send_command
        .rept   2
        move.w  JOYSTICK,d0
        and.w   #1,d0
        expect.w d0,#0
        .endr
        bsr     receive
        expect.w d0,#$FEDC

        command ERASE|2
        expect_word 2,$FFFF
        expect_word 1,$0123
        command DISABLE_WRITES
        command WRITE|1,0
        command ERASE_ALL
        expect_word 1,$0123
        command ENABLE_WRITES
        command ERASE_ALL
        expect_word 1,$FFFF
        expect_word LAST,$FFFF
        command DISABLE_WRITES
        rts

; Any access to GPIO1 pulses the chip select, and any access to GPIO0 is a clock.
send_command:
        tst.w   GPIO1
        moveq   #3+ADDRESS_BITS-1,d1

; Sends bits d1 down to 0 of d0.
send:   btst    d1,d0
        sne     d2
        and.w   #1,d2
        move.w  d2,GPIO0
        dbra    d1,send
        rts

; The chip holds its output low while it is busy.
finish_command:
        tst.w   GPIO1
.busy:  btst    #0,JOYSTICK+1
        beq     .busy
        rts

receive:
        moveq   #16-1,d1
.bit:   tst.w   GPIO0
        move.w  JOYSTICK,d2
        lsr.w   #1,d2
        addx.w  d0,d0
        dbra    d1,.bit
        rts
