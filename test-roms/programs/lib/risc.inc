; Macros for GPU and DSP code.

; Ends an interrupt routine. It uses r28 and r29; the hardware itself uses r30 and r31.
        .macro  return_from_interrupt flags_register,number
        movei   #\flags_register,r30
        load    (r30),r29
        load    (r31),r28
        bclr    #IMASK_BIT,r29
        bset    #CLEAR_BIT+\number,r29
        addq    #2,r28
        addq    #4,r31
        jump    (r28)
        store   r29,(r30)
        .endm

; Only a processor itself may clear its GO bit (Tom's bug 23). The fetched instructions still run.
        .macro  stop_risc flags_register
        movei   #\flags_register+RISC_CTRL,r26
        moveq   #0,r27
        store   r27,(r26)
        nop
        nop
        nop
        .endm

; Writes one of the chip's registers, and gives the write time to act. It uses r26 and r27.
        .macro  poke address,value
        movei   #\address,r26
        movei   #\value,r27
        store   r27,(r26)
        nop
        nop
        .endm
