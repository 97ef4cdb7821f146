; The DSP. Each I2S interrupt mixes six voices of 8-bit samples from main RAM, with interpolation. Between
; interrupts it works out how loud each voice is from where it stands, and the spectrum of what it has played.

SERIAL_CLOCK    equ 24
SAMPLE_RATE     equ 26590906/(SERIAL_CLOCK+1*64)
VOICES          equ 6
HISTORY_BITS    equ 7
BANDS           equ 4

; A voice, as indices for r14, which points one long before it.
        .abs    1
POSITION:       ds.b 1                  ; The whole long spans the sample, so it loops by overflowing.
SPEED:          ds.b 1
LEFT:           ds.b 1
RIGHT:          ds.b 1
PLACE:          ds.b 1                  ; X and Y on the screen, which the 68000 writes
VOICE_BYTES equ *-1*4
        .68000

start_sound:
        copy    sound_image,D_RAM,sound_end-D_RAM
        move.l  #SERIAL_CLOCK,SCLK
        move.l  #INTERNAL|WSEN|FALLING,SMODE
        move.w  #JOY_SOUND,JOYSTICK
        start_risc D_FLAGS,sound_start
        rts

        .long
sound_image:
        .dsp
        .org    D_RAM
        ds.b    D_I2S_INTERRUPT*VECTOR_BYTES

mix:
.position       equr r0
.at             equr r1
.this           equr r2
.next           equr r3
.gain           equr r4
.left           equr r5
.right          equr r6
.wave           equr r7
.count          equr r8
.loop           equr r9
.middle         equr r10
        movei   #D_FLAGS,r30
        load    (r30),r29               ; before anything changes the flags
        movei   #L_DAC,.this
        movei   #R_DAC,.next
        store   .left,(.this)
        store   .right,(.next)
        movei   #samples_played,.at
        load    (.at),.count
        addq    #1,.count
        store   .count,(.at)
        shlq    #32-HISTORY_BITS,.count
        movei   #history,.at
        shrq    #30-HISTORY_BITS,.count
        add     .count,.at
        store   .left,(.at)

        movei   #voices-4,r14
        movei   #wave,.wave
        movei   #.voice,.loop
        movei   #$8000,.middle
        moveq   #VOICES,.count
        moveq   #0,.left
        moveq   #0,.right
.voice: load    (r14+POSITION),.position
        load    (r14+SPEED),.at
        add     .at,.position
        move    .position,.at
        store   .position,(r14+POSITION)
        shrq    #32-WAVE_BITS,.at
        shlq    #WAVE_BITS,.position
        shlq    #1,.at
        shrq    #24,.position
        add     .wave,.at
        loadw   (.at),.this
        move    .this,.next
        shrq    #8,.this
        shlq    #24,.next
        shrq    #24,.next
        sub     .this,.next
        shlq    #8,.this
        imult   .position,.next
        sub     .middle,.this
        load    (r14+LEFT),.gain
        add     .next,.this
        load    (r14+RIGHT),.next
        imult   .this,.gain
        imult   .this,.next
        addq    #VOICE_BYTES,r14
        add     .gain,.left
        subq    #1,.count
        jump    ne,(.loop)
        add     .next,.right
        sharq   #8,.left
        sharq   #8,.right
        sat16s  .left
        sat16s  .right
        load    (r31),r28
        bclr    #IMASK_BIT,r29
        bset    #CLEAR_BIT+D_I2S_INTERRUPT,r29
        addq    #2,r28
        addq    #4,r31
        jump    (r28)
        store   r29,(r30)

sound_start:
        movei   #sound_stack,r31
        moveq   #0,r5
        moveq   #0,r6
        movei   #D_FLAGS,r0
        movei   #1<<(ENABLE_BIT+D_I2S_INTERRUPT)|REGPAGE,r1
        store   r1,(r0)
        nop
        nop

; A voice's gain falls with its distance from the bottom of the view, and is shared out by its X.
place_voices:
.x              equr r0
.square         equr r1
.root           equr r2
.bit            equr r3
.trial          equr r4
.gain           equr r5
.count          equr r6
.loop           equr r7
        movei   #voices-4,r14
        movei   #.voice,.loop
        moveq   #VOICES,.count
.voice: load    (r14+PLACE),.x
        movei   #VIEW_HEIGHT,.square
        sub     .x,.square
        shrq    #16,.x
        imult   .square,.square
        move    .x,.trial
        imult   .trial,.trial
        add     .trial,.square
        moveq   #0,.root
        movei   #1<<18,.bit
.digit: move    .root,.trial
        add     .bit,.trial
        cmp     .trial,.square
        jr      cs,.small
        shrq    #1,.root
        sub     .trial,.square
        add     .bit,.root
.small: shrq    #2,.bit
        jr      ne,.digit
        nop
        movei   #200<<8,.gain
        movei   #256,.trial
        add     .trial,.root
        div     .root,.gain
        mult    .gain,.x
        shrq    #9,.x
        sub     .x,.gain
        store   .x,(r14+RIGHT)
        store   .gain,(r14+LEFT)
        subq    #1,.count
        jump    ne,(.loop)
        addqt   #VOICE_BYTES,r14

; Goertzel's filter, for each band.
analyse:
.last           equr r0
.before         equr r1
.sample         equr r2
.product        equr r3
.cosine         equr r4
.at             equr r5
.count          equr r6
.loop           equr r7
.bands          equr r8
.level          equr r9
        movei   #spectrum,.level
        movei   #ONE*15/16,.cosine
        movei   #.band,.loop
        moveq   #BANDS,.bands
.band:  movei   #history,.at
        movei   #1<<HISTORY_BITS,.count
        moveq   #0,.last
        moveq   #0,.before
.tap:   load    (.at),.sample
        move    .last,.product
        imult   .cosine,.product
        sharq   #6,.sample
        sharq   #ONE_BITS-1,.product
        sub     .before,.sample
        move    .last,.before
        add     .product,.sample
        move    .sample,.last
        sat16s  .last
        subq    #1,.count
        jr      ne,.tap
        addqt   #4,.at
        abs     .last
        store   .last,(.level)
        shrq    #1,.cosine
        subq    #1,.bands
        jump    ne,(.loop)
        addqt   #4,.level
        movei   #analyses,.at
        load    (.at),.count
        movei   #place_voices,.loop
        addq    #1,.count
        jump    (.loop)
        store   .count,(.at)

        .long
        ds.l    1
sound_stack:
samples_played: dc.l 0
analyses:       dc.l 0
voices:
.n      set     3
        .rept   VOICES
        dc.l    .n<<28,.n*$2A000,0,0,0
.n      set     .n+1
        .endr
spectrum:       ds.l BANDS
history:        ds.l 1<<HISTORY_BITS
sound_end:
        .68000
