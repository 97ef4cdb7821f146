; The CD unit's EEPROM, and the Memory Track. Each keeps a count of the times that the program has run.

E_DESELECT      equ 1<<0
E_CLOCK         equ 1<<1
E_DATA_IN       equ 1<<2
E_DATA_OUT_BIT  equ 3
E_WORD          equ 5
E_READ          equ %110<<6|E_WORD
E_WRITE         equ %101<<6|E_WORD
E_ENABLE        equ %10011<<4

        variables
eeprom_runs:    ds.w 1
track_runs:     ds.w 1
handle:         ds.w 1
        ds.w    1
space:          ds.l 2                  ; in all, and free
found:          ds.b 32
        end_variables

unit_eeprom:
        bsr.s   read_count
        addq.w  #1,d0                   ; An erased word is -1.
        move.w  d0,d3
        move.w  #E_ENABLE,d0
        bsr.s   eeprom_command
        move.w  #E_WRITE,d0
        bsr.s   eeprom_command
        move.w  d3,d0
        bsr.s   exchange_word
        bsr.s   read_count
        expect.w d0,d3
        addq.w  #1,d0
        move.w  d0,eeprom_runs
        rts

read_count:
        move.w  #E_READ,d0
        bsr.s   eeprom_command
        moveq   #0,d0
exchange_word:
        moveq   #16-1,d1
        bra.s   exchange_bits

eeprom_command:
        move.l  #E_DESELECT,UNIT_EEPROM
        lsl.w   #16-9,d0
        moveq   #9-1,d1

; Shifts d1+1 bits out of the top of d0, and as many in at the bottom.
exchange_bits:
        add.w   d0,d0
        scs     d2
        and.l   #E_DATA_IN,d2
        move.l  d2,UNIT_EEPROM
        addq.l  #E_CLOCK,d2
        move.l  d2,UNIT_EEPROM
        btst    #E_DATA_OUT_BIT,UNIT_EEPROM+3
        beq.s   .next
        addq.w  #1,d0
.next:  dbra    d1,exchange_bits
        rts

; Calls the driver with the arguments that have been pushed since a6 was set.
        .macro  nvm opcode
        move.w  #\opcode,-(sp)
        jsr     NVM_BIOS
        move.l  a6,sp
        .endm

        .macro  transfer opcode,address,bytes
        pea     \bytes
        pea     \address
        move.w  handle,-(sp)
        nvm     \opcode
        .endm

memory_track:
        move.l  sp,a6
        expect.l NVM_COOKIE,#'_NVM'
        pea     .file(pc)
        nvm     2
        expect.l d0,#-1                 ; not initialised
        pea     BUFFER
        pea     .application(pc)
        nvm     0
        pea     .file(pc)
        nvm     2                       ; open
        move.w  d0,handle
        bmi.s   .create
        transfer 5,track_runs,2
        move.w  handle,-(sp)
        nvm     3                       ; close

.create: addq.w #1,track_runs
        pea     600
        pea     .file(pc)
        nvm     1
        expect.l d0,#0
        move.w  d0,handle
        transfer 6,track_runs,2
        transfer 6,start,2000
        expect.l d0,#1022               ; The file is two blocks.
        clr.w   -(sp)
        pea     602
        move.w  handle,-(sp)
        nvm     9                       ; seek
        transfer 5,found,4
        expect.l found,start+600

        pea     space+4
        pea     space
        nvm     10
        expect.l space,#248*512
        expect.l space+4,#246*512
        clr.l   -(sp)
        pea     found
        nvm     7                       ; search
        expect.l found,#1024
        expect.l found+4,#'ONCA'
        expect.l found+20,#'RUNS'
        pea     found
        nvm     8
        expect.l d0,#-3
        rts

.application:   dc.b "Onca",0
.file:          dc.b "RUNS",0
        .even
