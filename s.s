L0:  movem.l d0-d1/a0-a1,-(sp)
L1:  jsr 0x4800:w
L2:  addq.l #1,0x3721C
L3:  movem.l (sp)+,d0-d1/a0-a1
L4:  jmp 0xE0000A
L5:
