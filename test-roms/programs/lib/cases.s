; Helps a test to keep each case's code or data beside its checks.

END_OF_CASE     equ $CA5E0E4D

; Called first thing by a routine that is itself called just before a block: copies the block to a1, and makes
; that routine return to what follows it.
copy_case:
        move.l  4(sp),a0
.long:  move.l  (a0)+,(a1)+
        cmp.l   #END_OF_CASE,(a0)
        bne     .long
        addq.l  #4,a0
        move.l  a0,4(sp)
        rts

        .macro  end_case
        .long
        dc.l    END_OF_CASE
        .68000
        .endm

; Checks eight words.
        .macro  expect_words address
        expect.l \address,#(\2)<<16|(\3)
        expect.l \address+4,#(\4)<<16|(\5)
        expect.l \address+8,#(\6)<<16|(\7)
        expect.l \address+12,#(\8)<<16|(\9)
        .endm
