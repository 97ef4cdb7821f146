; The GameDrive's serial port, and every call of its BIOS, by RetroHQ's published bindings. With a card it also
; checks the calls on files, for which the card must be an empty folder but for an empty folder named Sub.

        .include "lib/start.s"

SPI_STATUS      equ $F16002
SPI_DATA        equ $F16004
SLAVE_SELECT    equ 1<<0
HAVE_DATA_BIT   equ 3
IN_PACKET       equ 1<<4
GET_VERSION     equ 12
GET_BIOS        equ $80

GD_INIT         equ 1
GD_INIT_GPU     equ 2
GD_VERSION      equ 3
GD_WRITABLE     equ 4
GD_SET_PAGE     equ 5
GD_SET_PAGES    equ 6
GD_CART_SERIAL  equ 7
GD_CARD_SERIAL  equ 8
GD_CARD_IN      equ 9
GD_OPEN         equ 10
GD_CLOSE        equ 11
GD_SEEK         equ 12
GD_READ         equ 13
GD_WRITE        equ 14
GD_TELL         equ 15
GD_SIZE         equ 16
GD_ASYNC_POS    equ 17
GD_ASYNC_WAIT   equ 18
GD_ASYNC_ACTIVE equ 19
GD_INFO         equ 20
GD_DIR_OPEN     equ 21
GD_DIR_READ     equ 22
GD_DIR_CLOSE    equ 23
GD_RESET        equ 24
GD_LED          equ 25
GD_DEBUG        equ 26

FOR_READING     equ $01
FOR_WRITING     equ $02
CREATE_NEW      equ $04
CREATE_ALWAYS   equ $08
APPEND          equ $30
FROM_HERE       equ 1
FROM_END        equ 2
BY_GPU_ASYNC    equ 2
LONG_NAME       equ 1
; In the record of a file
ATTRIBUTES      equ 8
SHORT_NAME      equ 9
FULL_NAME       equ 22

MEGABYTE        equ $100000
WINDOW          equ $800000
; A place in each bank that this program leaves erased
SPARE           equ $F0000
; More than the GameDrive sends at once, and odd
FILE_BYTES      equ 5001

        variables
reset_wanted:   ds.l 1                  ; The host sets this once the verdict is in.
bios:           ds.b 4096
                .phrase
buffer:         ds.b FILE_BYTES+9
        end_variables

        .macro  gd call,first
        .iif    \?first,move.l \first,d0
        jsr     4*\call(a6)
        .endm

; A call on the handle in d7, with flags above it.
        .macro  on_handle call,flags
        move.l  #\flags<<16,d0
        move.w  d7,d0
        gd      \call
        .endm

        .macro  open name,mode
        lea     \name,a0
        gd      GD_OPEN,#\mode
        move.w  d0,d7
        .endm

        .macro  transfer call,flags,address,bytes
        lea     \address,a0
        move.l  #\bytes,d1
        on_handle \call,\flags
        .endm

        .macro  seek from,offset,position
        move.l  #\offset,d1
        on_handle GD_SEEK,\from
        on_handle GD_TELL,0
        expect.l d0,#\position
        .endm

        .macro  expect_failure
        expect_within.w d0,#$8000,#$FFFF
        .endm

main:   moveq   #GET_VERSION,d0
        bsr     ask
        bsr     receive_word
        expect_within.w d0,#$111,#$9999
        clr.w   SPI_STATUS

        move.w  #GET_BIOS,d0
        bsr     ask
        bsr     receive_word
        expect_within.w d0,#4*GD_DEBUG+4,#4096
        move.w  d0,d1
        bsr     turn_round
        lea     bios,a6
        move.l  a6,a0
.byte:  move.w  d1,SPI_DATA
        move.b  SPI_DATA+1,(a0)+
        subq.w  #1,d1
        bne     .byte
        clr.w   SPI_STATUS
        expect.w 2(a6),#GD_DEBUG
        gd      GD_INIT
        gd      GD_VERSION
        expect.w d0,(a6)
        expect_within.w d0,#$100,#$9999

        bsr     banks
        lea     buffer,a0
        gd      GD_CART_SERIAL
        expect.w d0,#0
        expect_within.b buffer+15,#1,#$FF
        expect.b buffer+16,#0
        gd      GD_LED,#1
        expect.w d0,#0
        lea     greeting,a0
        gd      GD_DEBUG

        gd      GD_CARD_IN
        move.w  d0,d6
        lea     buffer,a0
        gd      GD_CARD_SERIAL
        tst.w   d6
        beq.s   .no_card
        expect.w d0,#0
        bsr     files
        bsr     folders
        bra.s   .over
.no_card: expect_failure
        open    file_name,FOR_WRITING|CREATE_ALWAYS
        expect_failure
.over:  bsr     give_verdict
.wait:  tst.l   reset_wanted
        beq     .wait
        gd      GD_RESET,#0
        illegal

; Starts a packet with the command in d0, and waits for the reply.
ask:    bsr.s   turn_round
        move.w  d0,SPI_DATA
        .rept   3
        move.w  #0,SPI_DATA
        .endr
turn_round:
        move.w  #IN_PACKET,SPI_STATUS
.low:   btst    #HAVE_DATA_BIT,SPI_STATUS+1
        bne     .low
        move.w  #IN_PACKET|SLAVE_SELECT,SPI_STATUS
.high:  btst    #HAVE_DATA_BIT,SPI_STATUS+1
        beq     .high
        rts

receive_word:
        .rept   2
        lsl.w   #8,d0
        move.w  d0,SPI_DATA
        move.b  SPI_DATA+1,d0
        .endr
        rts

; Signs every bank through page 1, and reads the signatures back through the other pages.
banks:  lea     WINDOW+MEGABYTE+SPARE,a2
        move.w  #1,(a2)
        expect.w (a2),#$FFFF
        gd      GD_WRITABLE,#1
        move.l  #1<<16|15,d2
.sign:  gd      GD_SET_PAGE,d2
        expect.w (a2),#$FFFF
        move.w  d2,(a2)
        dbra    d2,.sign
        gd      GD_WRITABLE,#0
        move.w  #99,(a2)
        gd      GD_SET_PAGES,#$AB7F3C10
        .macro  expect_bank page,bank
        expect.w WINDOW+(\page*MEGABYTE)+SPARE,#\bank
        .endm
        expect_bank 0,0
        expect_bank 1,1
        expect_bank 2,12
        expect_bank 3,3
        expect_bank 4,15
        expect_bank 5,7

; The blitter sees the pages too, in a line that runs from one into the next.
        gd      GD_WRITABLE,#1
        move.l  #'left',WINDOW+(3*MEGABYTE)-4
        move.l  #'more',WINDOW+(3*MEGABYTE)
        move.l  #buffer,A1_BASE
        move.l  #WINDOW+(3*MEGABYTE)-32,A2_BASE
        move.l  #PIXEL16,A1_FLAGS
        move.l  #PIXEL16,A2_FLAGS
        move.l  #0,A1_PIXEL
        move.l  #0,A2_PIXEL
        move.l  #1<<16|32,B_COUNT
        move.l  #SRCEN|LFU_S,B_CMD
        wait_for B_CMD,0,ne
        expect.l buffer+28,#'left'
        expect.l buffer+32,#'more'
        clr.b   buffer+16
        rts

files:  open    file_name,FOR_READING
        expect_failure
        open    file_name,FOR_WRITING|CREATE_NEW
        expect_within.w d7,#0,#$7FFF
        transfer GD_WRITE,0,start,FILE_BYTES-4
        expect.w d0,#0
        transfer GD_READ,0,buffer,1
        expect_failure
        on_handle GD_CLOSE,0
        expect.w d0,#0
        on_handle GD_CLOSE,0
        expect_failure
        open    file_name,FOR_WRITING|CREATE_NEW
        expect_failure
        open    file_name,FOR_WRITING|APPEND
        transfer GD_WRITE,0,greeting+1,4
        on_handle GD_CLOSE,0

        open    other_case,FOR_READING
        on_handle GD_SIZE,0
        expect.l d0,#FILE_BYTES
        transfer GD_WRITE,0,start,1
        expect_failure
; To an odd address, and asking for more than there is.
        transfer GD_READ,0,buffer+1,FILE_BYTES+8
        expect.w d0,#0
        lea     start,a0
        lea     buffer+1,a1
        move.w  #FILE_BYTES-4-1,d0
.same:  cmpm.b  (a0)+,(a1)+
        dbne    d0,.same
        expect.w d0,#-1
        expect.l buffer+1+FILE_BYTES-4,#'ello'
        expect.w buffer+1+FILE_BYTES,#0
        seek    0,10,10
        seek    FROM_HERE,-3,7
        seek    FROM_HERE,-8,7
        seek    FROM_END,-4,FILE_BYTES-4
; Into the GPU's RAM, which takes only longs, and into the cartridge.
        lea     G_RAM+$F00,a0
        gd      GD_INIT_GPU,#0
        transfer GD_READ,BY_GPU_ASYNC,G_RAM,4
        gd      GD_ASYNC_WAIT
        gd      GD_ASYNC_ACTIVE
        expect.w d0,#0
        gd      GD_ASYNC_POS
        expect.l d0,#G_RAM+4
        expect.l G_RAM,#'ello'
        seek    FROM_END,-4,FILE_BYTES-4
        transfer GD_READ,0,WINDOW+MEGABYTE,4
        expect.l WINDOW+MEGABYTE,#'ello'

        open    sub_file,FOR_WRITING|CREATE_ALWAYS
        transfer GD_WRITE,0,greeting,9
        open    sub_file,FOR_WRITING|CREATE_ALWAYS
        transfer GD_WRITE,0,greeting,5
        open    outside,FOR_WRITING|CREATE_ALWAYS
        expect_failure
        rts

folders: lea    other_case,a0
        lea     buffer,a1
        move.w  #'..',buffer+FULL_NAME
        gd      GD_INFO,#0
        expect.l buffer,#FILE_BYTES
        expect.l buffer+SHORT_NAME+1,#'LONG'
        expect.w buffer+FULL_NAME,#'..'
        lea     file_name,a0
        gd      GD_DIR_OPEN
        expect_failure
        lea     root,a0
        gd      GD_DIR_OPEN
        move.w  d0,d7
        transfer GD_DIR_READ,LONG_NAME,buffer,0
        expect.w d0,#0
        expect.l buffer+FULL_NAME,#'A lo'
        transfer GD_DIR_READ,LONG_NAME,buffer,0
        expect.l buffer+FULL_NAME,#'Sub'<<8
        expect.b buffer+ATTRIBUTES,#$10
        transfer GD_DIR_READ,0,buffer,0
        expect_failure
        expect.b buffer+SHORT_NAME,#0
        on_handle GD_DIR_CLOSE,0
        expect.w d0,#0
        rts

greeting:   dc.b "Hello from the Jaguar, in more words than one piece holds",0
file_name:  dc.b "/A long name, of more than one piece.bin",0
other_case: dc.b "a LONG name, of more than one piece.BIN",0
sub_file:   dc.b "/sub/note.txt",0
outside:    dc.b "/../outside.txt",0
root:       dc.b "/",0
