; What every program starts with: it sets the console up, calls `main`, and gives the verdict on return.

        .include "lib/jaguar.inc"

; The verdict, which src/verdict.rs reads.
FAILURES_KEPT   equ 16
FAILURE_BYTES   equ 16
        .abs    $4000                   ; The boot ROM leaves its object list below this.
verdict:
verdict_done:   ds.l 1                  ; 'DONE' once the last check is over
verdict_checks: ds.l 1
verdict_failed: ds.l 1
verdict_failures: ds.b FAILURES_KEPT*FAILURE_BYTES      ; copies of the next four longs
check_site:     ds.l 1                  ; the address after the last check
check_lowest:   ds.l 1
check_highest:  ds.l 1
check_got:      ds.l 1
is_ntsc:        ds.w 1
        .qphrase
free_ram        set *
        .68000

; Main RAM is handed out between `variables` and `end_variables`. The first ZEROED_BYTES start as zeros.
ZEROED_BYTES    equ $1000
        .macro  variables
        .abs    free_ram
        .endm

        .macro  end_variables
        .qphrase
free_ram set    *
        .68000
        .endm

; Checks that an operand is in a range, as unsigned numbers. It needs a size, and changes only the flags.
        .macro  expect_within got,lowest,highest
.pad    set     ("\!"=".b")*3+(("\!"=".w")*2)
        move\!  \got,check_got+.pad
        move\!  \lowest,check_lowest+.pad
        move\!  \highest,check_highest+.pad
        jsr     check
        .endm

        .macro  expect got,wanted
        expect_within\! \got,\wanted,\wanted
        .endm

; Copies whole longs, which is how the RISCs' memory must be written. Changes d0, a0 and a1.
        .macro  copy source,target,bytes
        lea     \source,a0
        lea     \target,a1
        move.w  #(\bytes)+3/4-1,d0
        jsr     copy_longs
        .endm

        .macro  start_risc flags_register,entry
        move.l  #\entry,\flags_register+RISC_PC
        move.l  #RISCGO,\flags_register+RISC_CTRL
        .endm

; Waits for a bit of a 32-bit register to be set (`ne`) or clear (`eq`). Changes d0.
        .macro  wait_for register,bit,condition
.poll\~: move.l \register,d0
        btst    #\bit,d0
        b\condition.s .over\~
        bra     .poll\~
.over\~:
        .endm

start:  move.w  #SR_MASKED,sr
        lea     RAM_END,sp
        move.l  #BIG_ENDIAN,G_FLAGS+RISC_END
        move.l  #BIG_ENDIAN,D_FLAGS+RISC_END
        move.w  #C_ALL<<8,INT1
        move.w  d0,INT2
        lea     verdict,a0
        move.w  #ZEROED_BYTES/4-1,d0
.zero:  clr.l   (a0)+
        dbra    d0,.zero
        lea     8.w,a0
.vector: move.l #unexpected_exception,(a0)+
        cmp.w   #TOM_VECTOR,a0
        bls     .vector
        btst    #NTSC_BIT,JOYBUTS+1
        sne     is_ntsc
        jsr     main
halt:   bsr.s   give_verdict
.forever: stop  #SR_MASKED
        bra     .forever

give_verdict:
        move.l  #'DONE',verdict_done
        rts

; Fails, showing the long at which a short exception frame has its return address.
unexpected_exception:
        expect.l 2(sp),#0
        bra     halt

check:  movem.l d0/a0-a1,-(sp)
        move.l  3*4(sp),check_site
        addq.l  #1,verdict_checks
        move.l  check_got,d0
        cmp.l   check_lowest,d0
        blo.s   .failed
        cmp.l   check_highest,d0
        bls.s   .done
.failed: move.l verdict_failed,d0
        addq.l  #1,verdict_failed
        cmp.l   #FAILURES_KEPT,d0
        bhs.s   .done
        mulu    #FAILURE_BYTES,d0
        lea     verdict_failures,a1
        add.l   d0,a1
        copy    check_site,(a1),FAILURE_BYTES
.done:  clr.l   check_lowest            ; The next check may fill only their low ends.
        clr.l   check_highest
        clr.l   check_got
        movem.l (sp)+,d0/a0-a1
        rts

; Copies d0+1 longs from a0 to a1.
copy_longs:
        move.l  (a0)+,(a1)+
        dbra    d0,copy_longs
        rts
