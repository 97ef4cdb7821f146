; The DSP's synthesiser: voices of two sines each, one bending the other's phase, and a track for each voice.

SERIAL_CLOCK    equ 15
SAMPLE_RATE     equ 26590906/(SERIAL_CLOCK+1*64)
BEATS_A_MINUTE  equ 104
STEP_SAMPLES    equ SAMPLE_RATE*15/BEATS_A_MINUTE       ; a sixteenth note

; A track is a list of longs that ends with zero. Each is a note's step in phase, with its length in the low bits.
LENGTH_BITS     equ 6

; A voice, as indices for r14, which points one long before it.
        .abs    1
PHASE:  ds.b 1
STEP:   ds.b 1
ENVELOPE: ds.b 1                        ; jumps to FULL at each note, then dies away
GAIN:   ds.b 1                          ; follows the envelope, so that no note clicks
ATTACK: ds.b 1                          ; these two are times, as powers of two in samples
DECAY:  ds.b 1
RATIO:  ds.b 1                          ; of the bending sine's pitch to the note's
DEPTH:  ds.b 1
LEFT:   ds.b 1
RIGHT:  ds.b 1
WAIT:   ds.b 1                          ; steps until the next note
NEXT:   ds.b 1
TRACK:  ds.b 1
VOICE_BYTES equ *-1*4
        .68000
FULL            equ ONE<<16
RADIAN          equ 2608                ; a DEPTH that bends the phase by one radian at full gain
MIX_BITS        equ 7                   ; LEFT and RIGHT are fractions with this many bits

        .macro  voice track,delay,attack,decay,ratio,depth,left,right
        dc.l    0,0,0,0,\attack,\decay,\ratio,\depth,\left,\right,\delay+1,\track,\track
        .endm

DSP_SINES       equ D_ENDRAM-(SINE_ENTRIES*4)

start_music:
        copy    synth_image,D_RAM,song_end-D_RAM
        lea     sine_table,a0
        lea     DSP_SINES,a1
        move.w  #SINE_ENTRIES-1,d1
.sine:  move.w  (a0)+,a2
        move.l  a2,(a1)+
        dbra    d1,.sine
        move.l  #SERIAL_CLOCK,SCLK
        move.l  #INTERNAL|WSEN|FALLING,SMODE
        move.w  #JOY_SOUND,JOYSTICK
        start_risc D_FLAGS,synth_start
        rts

        .long
synth_image:
        .dsp
        .org    D_RAM
        ds.b    D_I2S_INTERRUPT*VECTOR_BYTES

; The only interrupt, so it can run on over the other vectors. All the work is done here.
next_sample:
.phase          equr r0
.step           equr r1
.envelope       equr r2
.gain           equr r3
.bend           equr r4
.wave           equr r5
.first          equr r6
.second         equr r7
.left           equr r16
.right          equr r17
.countdown      equr r18
.sines          equr r15
.last_voice     equr r19
.loop           equr r20
        movei   #L_DAC,.first           ; Sending the last sample first keeps the timing even.
        movei   #R_DAC,.second
        store   .left,(.first)
        store   .right,(.second)
        movei   #DSP_SINES,.sines
        movei   #voices_end-4,.last_voice
        movei   #samples_played,.first
        load    (.first),.second
        addq    #1,.second
        store   .second,(.first)

; Each of a step's last few samples moves one track on. All at once would take longer than a sample.
        subq    #1,.countdown
        jr      pl,.counted
        nop
        movei   #STEP_SAMPLES-1,.countdown
.counted: movei #.mix,.loop
        cmpq    #VOICES,.countdown
        jump    pl,(.loop)
        nop
        movei   #VOICE_BYTES,.first
        movei   #voices-4,r14
        mult    .countdown,.first
        add     .first,r14
        load    (r14+WAIT),.step
        subq    #1,.step
        store   .step,(r14+WAIT)
        jump    ne,(.loop)
        nop
        load    (r14+NEXT),.first
        load    (.first),.step
        cmpq    #0,.step
        jr      ne,.note
        nop
        load    (r14+TRACK),.first
        load    (.first),.step
.note:  addq    #4,.first
        move    .step,.second
        store   .first,(r14+NEXT)
        shrq    #LENGTH_BITS,.second
        jr      eq,.rest
        shlq    #32-LENGTH_BITS,.step
        movei   #FULL,.envelope
        shlq    #LENGTH_BITS,.second
        store   .envelope,(r14+ENVELOPE)
        store   .second,(r14+STEP)
.rest:  shrq    #32-LENGTH_BITS,.step
        store   .step,(r14+WAIT)

.mix:   movei   #voices-4,r14
        movei   #.voice,.loop
        moveq   #0,.left
        moveq   #0,.right
.voice: load    (r14+ENVELOPE),.envelope
        load    (r14+DECAY),.first
        load    (r14+GAIN),.gain
        move    .envelope,.second
        sh      .first,.second
        load    (r14+ATTACK),.first
        sub     .second,.envelope
        load    (r14+PHASE),.phase
        store   .envelope,(r14+ENVELOPE)
        sub     .gain,.envelope
        load    (r14+STEP),.step
        sha     .first,.envelope
        add     .step,.phase
        add     .envelope,.gain
        load    (r14+RATIO),.first
        store   .phase,(r14+PHASE)
        store   .gain,(r14+GAIN)
        move    .phase,.bend
        shrq    #16,.gain
        shrq    #16,.bend
        mult    .first,.bend
        shlq    #16,.bend
        shrq    #32-SINE_BITS,.bend
        shlq    #2,.bend
        load    (.sines+.bend),.bend
        load    (r14+DEPTH),.first
        imult   .gain,.bend             ; A note grows duller as it fades, like a struck one.
        sharq   #ONE_BITS,.bend
        imult   .first,.bend
        shlq    #4,.bend
        add     .bend,.phase
        shrq    #32-SINE_BITS,.phase
        shlq    #2,.phase
        load    (.sines+.phase),.wave
        load    (r14+LEFT),.first
        imult   .gain,.wave
        load    (r14+RIGHT),.second
        sharq   #ONE_BITS,.wave
        addq    #VOICE_BYTES/2,r14
        imult   .wave,.first
        addq    #VOICE_BYTES/2,r14
        imult   .wave,.second
        add     .first,.left
        cmp     r14,.last_voice
        jump    ne,(.loop)
        add     .second,.right
        sharq   #MIX_BITS,.left
        sharq   #MIX_BITS,.right
        sat16s  .left
        sat16s  .right
        return_from_interrupt D_FLAGS,D_I2S_INTERRUPT

.start: movei   #.stack_top,r31
        moveq   #0,.left
        moveq   #0,.right
        moveq   #VOICES,.countdown
        movei   #D_FLAGS,.first
        movei   #1<<(ENABLE_BIT+D_I2S_INTERRUPT),.second
        store   .second,(.first)
.idle:  jr      .idle
        nop
synth_start equ .start

        .long
        ds.l    1
.stack_top:
samples_played: dc.l 0
; demo/song.s goes on from here, in the DSP's memory.
