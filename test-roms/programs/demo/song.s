; The tune: sixteen bars in A minor. It follows demo/synth.s into the DSP's memory.

; Notes have their French names, because A4 and D4 are registers. Each is a step in phase for a pitch in
; hundredths of a hertz, and its lower octaves.
        .macro  note name,pitch
.step   set     1<<30/(SAMPLE_RATE*25/16)*\pitch>>4
\{name}5 equ    .step>>LENGTH_BITS<<LENGTH_BITS
\{name}4 equ    .step/2>>LENGTH_BITS<<LENGTH_BITS
\{name}3 equ    .step/4>>LENGTH_BITS<<LENGTH_BITS
\{name}2 equ    .step/8>>LENGTH_BITS<<LENGTH_BITS
        .endm
        note    Do,52325
        note    Re,58733
        note    Mi,65926
        note    Fa,69846
        note    Sol,78399
        note    La,88000
        note    Si,98777
REST    equ     0
BAR     equ     16

;               track   delay attack decay ratio depth  left right
voices: voice   melody, 0,    6,     14,   2,  RADIAN*3/2, 50, 42
        voice   melody, 3,    8,     13,   2,  RADIAN/2,   4,  22       ; its echo
        voice   ripple, 0,    5,     12,   3,  RADIAN,     8,  30
        voice   ripple, 3,    6,     12,   1,  RADIAN,     20, 2        ; its echo
        voice   chord_low, 0, 12,    16,   1,  RADIAN,     22, 8
        voice   chord_high, 0, 12,   16,   1,  RADIAN,     8,  20
        voice   bass,   0,    6,     13,   1,  RADIAN*2,   56, 56
        voice   shaker, 0,    4,     9,    37, RADIAN*12,  8,  5
voices_end:
VOICES  equ     *-voices/VOICE_BYTES

; The chords are Am, F, C, G, then Dm, Am, F, G.
melody: dc.l    Mi5+6,Re5+2,Do5+3,Si4+3,Do5+2,      La4+10,Sol4+2,La4+2,Do5+2
        dc.l    Mi5+6,Sol5+2,Mi5+3,Re5+3,Do5+2,     Re5+12,Si4+2,Do5+2
        dc.l    Re5+6,Fa5+2,Mi5+3,Re5+3,La4+2,      Do5+6,Si4+2,La4+4,Mi4+4
        dc.l    La4+3,Do5+3,Mi5+6,Re5+2,Do5+2,      Si4+8,Sol4+8
        dc.l    La5+6,Sol5+2,Mi5+3,Re5+3,Mi5+2,     Do5+6,Re5+2,Mi5+4,La5+4
        dc.l    Sol5+6,Mi5+2,Sol5+3,La5+3,Sol5+2,   Re5+12,Mi5+2,Sol5+2
        dc.l    Fa5+3,Mi5+3,Re5+6,La4+2,Re5+2,      Mi5+3,Re5+3,Do5+6,Si4+2,Do5+2
        dc.l    La4+6,Do5+2,Re5+4,Mi5+4,            Re5+6,Si4+6,REST+4
        dc.l    0

        .macro  broken_chord first,second,third,top
        dc.l    \first+2,\second+2,\third+2,\top+2,\third+2,\second+2,\top+2,\third+2
        .endm
ripple: broken_chord La3,Mi4,La4,Do5
        broken_chord Fa3,Do4,Fa4,La4
        broken_chord Sol3,Do4,Mi4,Sol4
        broken_chord Sol3,Re4,Sol4,Si4
        broken_chord La3,Re4,Fa4,La4
        broken_chord La3,Do4,Mi4,La4
        broken_chord Fa3,Do4,Fa4,La4
        broken_chord Sol3,Si3,Re4,Sol4
        dc.l    0

chord_low:  dc.l Do4+BAR,La3+BAR,Do4+BAR,Si3+BAR,La3+BAR,Do4+BAR,Do4+BAR,Si3+BAR,0
chord_high: dc.l Mi4+BAR,Do4+BAR,Mi4+BAR,Re4+BAR,Fa4+BAR,Mi4+BAR,Fa4+BAR,Re4+BAR,0

        .macro  bass_bar root,fifth,lead_in
        dc.l    \root+6,\root+2,\fifth+3,\root+3,\lead_in+2
        .endm
bass:   bass_bar La2,Mi3,Sol2
        bass_bar Fa2,Do3,Sol2
        bass_bar Do3,Sol2,La2
        bass_bar Sol2,Re3,Mi2
        bass_bar Re2,La2,Sol2
        bass_bar La2,Mi3,Sol2
        bass_bar Fa2,Do3,Fa2
        bass_bar Sol2,Re3,Si2
        dc.l    0

; Bent this far, a note is noise.
shaker: dc.l    REST+2,Si5+4,Si5+4,Si5+3,Si5+1,Si5+2,0

song_end:
        .assert song_end<=DSP_SINES
        .68000
