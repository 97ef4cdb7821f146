; The 68000's exceptions, by Motorola's user's manual, and Tom's interrupt.

        .include "lib/start.s"
        .include "lib/timing.s"

ADDRESS_ERROR   equ 3
ILLEGAL_OPCODE  equ 4
ZERO_DIVIDE     equ 5
CHK_FAILED      equ 6
TRAPV_TAKEN     equ 7
PRIVILEGE       equ 8
TRACE           equ 9
LINE_A          equ 10
LINE_F          equ 11
TRAP_0          equ 32
SR_TRACE        equ 1<<15
SR_USER         equ $0700
SR_OVERFLOW     equ 1<<1
SHORT_FRAME     equ 6
LONG_FRAME      equ 14

        variables
frame:          ds.l 4
frame_bytes:    ds.l 1
handler_sr:     ds.w 1
        ds.l    8
user_stack:
        end_variables

; Keeps the frame, drops it and goes on at a5. The stack was at a4.
catch:  move.w  sr,handler_sr
        move.w  #SR_MASKED,sr
        copy    (sp),frame,LONG_FRAME
        move.l  a4,frame_bytes
        move.l  sp,d0
        sub.l   d0,frame_bytes
        move.l  a4,sp
        jmp     (a5)

; Runs one instruction with the status `status`, and checks that it causes this exception and no other.
        .macro  provoke vector,status,bytes
        move.l  #catch,\vector*4.w
        clr.l   frame_bytes
        move.l  sp,a4
        lea     .caught\~(pc),a5
        move.w  #\status,sr
at      set     *
        .iif    \#=4,\4
        .iif    \#=5,\4,\5
after   set     *
.caught\~: expect.l frame_bytes,#\bytes
        move.l  #unexpected_exception,\vector*4.w
        .endm

main:   lea     user_stack,a0
        move.l  a0,usp
        bsr     traps
        bsr     address_errors
        bra     tom_interrupts

; A trap stacks the address after its instruction, and a refused instruction its own.
traps:  provoke TRAP_0+5,SR_USER|SR_OVERFLOW,SHORT_FRAME,trap #5
        expect.w frame,#SR_USER|SR_OVERFLOW
        expect.l frame+2,#after
        expect.w handler_sr,#SR_MASKED|SR_OVERFLOW
        move.l  usp,a0
        expect.l a0,#user_stack
        provoke TRAPV_TAKEN,SR_MASKED|SR_OVERFLOW,SHORT_FRAME,trapv
        expect.l frame+2,#after
        provoke TRAPV_TAKEN,SR_MASKED,0,trapv
        provoke ZERO_DIVIDE,SR_MASKED,SHORT_FRAME,divu #0,d1
        expect.l frame+2,#after
        moveq   #11,d1
        provoke CHK_FAILED,SR_MASKED,0,chk #11,d1
        provoke CHK_FAILED,SR_MASKED,SHORT_FRAME,chk #10,d1
        expect.l frame+2,#after
        moveq   #-1,d1
        provoke CHK_FAILED,SR_MASKED,SHORT_FRAME,chk #10,d1

        provoke ILLEGAL_OPCODE,SR_MASKED,SHORT_FRAME,illegal
        expect.l frame+2,#at
        provoke ILLEGAL_OPCODE,SR_MASKED,SHORT_FRAME,dc.w $4C00,$0800     ; the 68020's MULS.L
        provoke LINE_A,SR_MASKED,SHORT_FRAME,dc.w $A123
        expect.l frame+2,#at
        provoke LINE_F,SR_MASKED,SHORT_FRAME,dc.w $F123
        expect.l frame+2,#at
        provoke PRIVILEGE,SR_USER,SHORT_FRAME,move.w #SR_MASKED,sr
        expect.l frame+2,#at
        provoke PRIVILEGE,SR_USER,SHORT_FRAME,stop #SR_MASKED
        provoke PRIVILEGE,SR_USER,SHORT_FRAME,rte
        provoke PRIVILEGE,SR_USER,SHORT_FRAME,move.l usp,a0

        provoke TRACE,SR_TRACE|SR_USER,SHORT_FRAME,move.l sp,a3
        expect.w frame,#SR_TRACE|SR_USER
        expect.l frame+2,#after
        expect.w handler_sr,#SR_MASKED
        expect.l a3,#user_stack
        move.w  #~SR_TRACE&$FFFF,sr                     ; Unused bits read as zero.
        expect.w sr,#SR_MASKED|%11111
        rts

; The long frame starts with the kind of access, the address and the opcode.
ACCESS_MASK     equ %10111
ACCESS_READ     equ 1<<4
USER_DATA       equ 1
SUPERVISOR_DATA equ 5
address_errors:
        lea     user_stack+1,a2
        provoke ADDRESS_ERROR,SR_MASKED,0,move.b (a2),d1
        provoke ADDRESS_ERROR,SR_MASKED,LONG_FRAME,move.w (a2),d1
        and.w   #ACCESS_MASK,frame
        expect.w frame,#ACCESS_READ|SUPERVISOR_DATA
        expect.l frame+2,a2
        expect.w frame+6,at
        expect_within.l frame+10,#at+2,#at+10
        provoke ADDRESS_ERROR,SR_USER,LONG_FRAME,move.l d1,(a2)
        and.w   #ACCESS_MASK,frame
        expect.w frame,#USER_DATA
        expect.b frame+8,#SR_USER>>8
        provoke ADDRESS_ERROR,SR_MASKED,LONG_FRAME,jmp (a2)
        expect.l frame+2,a2

        move.l  #.resume,ADDRESS_ERROR*4.w              ; Less eight bytes, it is a frame that RTE takes.
        move.l  sp,a4
        moveq   #0,d2
        move.w  (a2),d1
        nop
        nop
        expect.l d2,#1
        move.l  sp,a0
        expect.l a0,a4
        move.l  #unexpected_exception,ADDRESS_ERROR*4.w
        rts
.resume: addq.l #LONG_FRAME-SHORT_FRAME,sp
        addq.l  #1,d2
        rte

tom_interrupts:
        move.w  #9,PIT0
        move.w  #999,PIT1
        listen  C_PITENA,0
        move.w  #TOM_LEVEL<<8|SR_UNMASKED,sr            ; The request waits while it is masked.
        move.w  #1000,d0
        bsr     delay
        expect.l interrupts,#0
        move.w  #0,PIT0
        expect_pending INT1,C_ALL,C_PITENA
        provoke TOM_VECTOR/4,TOM_LEVEL-1<<8,SHORT_FRAME,nop
        expect.b frame,#TOM_LEVEL-1
        expect.b handler_sr,#TOM_LEVEL<<8|SR_UNMASKED>>8
        provoke TOM_VECTOR/4,SR_UNMASKED,SHORT_FRAME,nop        ; It stays until it is cleared.
        bsr     acknowledge
        provoke TOM_VECTOR/4,SR_UNMASKED,0,nop
        move.w  #SR_MASKED,sr

        move.w  #9,PIT0
        provoke TOM_VECTOR/4,SR_MASKED,SHORT_FRAME,stop #SR_UNMASKED|SR_OVERFLOW
        expect.w frame,#SR_UNMASKED|SR_OVERFLOW
        expect.l frame+2,#after
        listen  0,0
        rts
