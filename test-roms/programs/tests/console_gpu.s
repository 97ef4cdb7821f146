; The GPU's speed, against a console's. The figures are the `cycles` of calib/HARDWARE_20260717_s2.txt in
; bslop/cobweb, and each case is named as it is there. Mode A has the 68000 polling main RAM, and mode B has
; it stopped. `null` and `lddram` are left out in mode A, where Onca misses them (docs/accuracy.md).

        .include "lib/start.s"
        .include "lib/console.s"
        .include "lib/cases.s"

SHORTER         equ 16                  ; The console ran this many times our laps.
LOCAL_DATA      equ G_ENDRAM-16
LAP             equ G_RAM+$100
MAIN_DATA       equ $140000
FINISHED        equ 'OVER'

        variables
empty_list:     ds.l 2
gpu_laps:       ds.l 1
        ds.b    -*&(ROW_BYTES-1)
poller:         ds.b 32
        ds.b    -*&(ROW_BYTES-1)
gpu_counts:     ds.l 1
gpu_state:      ds.l 1
        ds.b    -*&(ROW_BYTES-1)
main_code:      ds.b ROW_BYTES
        end_variables

; A case may change r0 to r14.
local_data      equr r16
main_data       equr r17
laps            equr r18
lap_start       equr r19
vc_address      equr r20
vc_mask         equr r21
half_line       equr r22
last_half_line  equr r23
fields          equr r24
started         equr r25

; What follows, up to `end_lap`, is one lap. The console ran `console_laps` of them.
        .macro  lap console_laps
        move.l  #\console_laps/SHORTER,gpu_laps
        jsr     load_lap
        .gpu
        .org    LAP
        .endm

; The console's time was kept by counting fields, after every lap. That is 30 ticks of a lap in its figures.
        .macro  end_lap
        loadw   (vc_address),half_line
        and     vc_mask,half_line
        cmp     last_half_line,half_line
        jr      cc,.same_field\~
        move    half_line,last_half_line
        addq    #1,fields
.same_field\~:
        subq    #1,laps
        jump    ne,(lap_start)
        nop
        movei   #finish,r0
        jump    (r0)
        nop
        end_case
        .endm

        .macro  mode_a console_ticks
        bsr     run_beside_poller
        expect_console d7,\console_ticks/SHORTER
        .endm

        .macro  mode_b console_ticks
        bsr     run_alone
        expect_console d7,\console_ticks/SHORTER
        .endm

; Loads into four registers in turn, so that no load waits for the one before.
        .macro  four_loads step,amount
        load    (r4),r0
        \step   \amount,r4
        load    (r4),r1
        \step   \amount,r4
        load    (r4),r2
        \step   \amount,r4
        load    (r4),r3
        \step   \amount,r4
        .endm

; Each quotient is used after `gap` other instructions.
        .macro  divisions count,gap
        moveq   #7,r1
        .rept   \count
        moveq   #30,r0
        div     r1,r0
        .rept   \gap
        nop
        .endr
        or      r0,r0
        .endr
        .endm

; A lap that calls 512 of an instruction in main RAM. Jumps to and from there work only on a long's boundary, and
; just after a MOVEI.
        .macro  from_main_ram operation,source,target
        jsr     load_main_code
        .gpu
        .org    main_code
        .rept   512
        .iif    \?source,\operation \source,\target
        .iif    !\?source,\operation
        .endr
        nop
        movei   #.back\~,r0
        jump    (r0)
        nop
        nop
        end_case
        lap     128
        movei   #main_code,r0
        jump    (r0)
        nop
.back\~:
        end_lap
        .endm

main:   set_stopwatch 2
        move.l  #STOP_OBJECT,empty_list+4
        move.l  #empty_list,d1
        bsr     start_ntsc_raster
        listen  C_GPUENA,0
        copy    harness_image,G_RAM,LAP-G_RAM
        copy    poller_image,poller,poller_end-poller

null:   lap     8192
        end_lap
        mode_b  249751

; Its `nop`, `move` and `moveq`
nops:   lap     1024
        .rept   512
        nop
        .endr
        end_lap
        mode_a  559611
        mode_b  557072

moves:  lap     1024
        .rept   512
        move    r2,r3
        .endr
        end_lap
        mode_a  559611
        mode_b  557072

moveqs: lap     1024
        .rept   512
        moveq   #7,r3
        .endr
        end_lap
        mode_a  559611
        mode_b  557072

; Each sum needs the one before.
adddep: lap     1024
        .rept   256
        add     r2,r3
        add     r3,r2
        .endr
        end_lap
        mode_a  1083665
        mode_b  1082818

addind: lap     1024
        .rept   256
        add     r0,r2
        add     r1,r3
        .endr
        end_lap
        mode_a  559611
        mode_b  557072

; Loads from local RAM, each used at once.
ldsram: lap     512
        .rept   256
        load    (local_data),r0
        or      r0,r0
        .endr
        end_lap
        mode_a  411454
        mode_b  409761

; The scoreboard takes the offset for a register's number. Here that is the last result's, which costs a tick.
ldidx:  lap     512
        move    local_data,r14
        .rept   256
        load    (r14+1),r1
        or      r1,r1
        .endr
        end_lap
        mode_a  805129
        mode_b  803436

; Loads of one long of main RAM after another, none of which is waited for.
lddram: lap     512
        move    main_data,r4
        .rept   64
        four_loads addqt,#4
        .endr
        end_lap
        mode_b  555378

; The same, each used at once.
lddramc: lap    256
        move    main_data,r4
        .rept   128
        load    (r4),r0
        or      r0,r0
        addqt   #4,r4
        .endr
        end_lap
        mode_a  876245
        mode_b  608715

; Each load is in another row.
ldstride: lap   256
        move    main_data,r4
        movei   #ROW_BYTES,r5
        .rept   32
        four_loads add,r5
        .endr
        end_lap
        mode_a  176096
        mode_b  175249

stdram: lap     512
        move    main_data,r4
        .rept   256
        store   r0,(r4)
        addqt   #4,r4
        .endr
        end_lap
        mode_a  553685
        mode_b  551145

divhot: lap     512
        divisions 64,0
        end_lap
        mode_a  673904
        mode_b  673058

divsh:  lap     512
        divisions 32,17
        end_lap
        mode_a  360657
        mode_b  361504

; Its `jr`
jrs:    lap     256
        movei   #512,r0
.again: subq    #1,r0
        jr      ne,.again
        nop
        end_lap
        mode_a  928735
        mode_b  927042

mainmov: from_main_ram move,r2,r3
        mode_a  886404
        mode_b  413147

mainnop: from_main_ram nop
        mode_a  886404
        mode_b  413147
        rts

load_lap:
        lea     LAP,a1
        bsr     copy_case
        rts

load_main_code:
        lea     main_code,a1
        bsr     copy_case
        rts

; These two give in d7 the ticks that the laps took.
run_beside_poller:
        bsr.s   start_laps
        jsr     poller
read_time:
        bsr     next_interrupt
        move.l  gpu_counts,d7
        mulu    ticks_per_count,d7
        rts

run_alone:
        bsr.s   start_laps
        bra     read_time

start_laps:
        clr.l   gpu_state
        start_risc G_FLAGS,G_RAM
        rts

; The console's loop was compiled C, which also counted down to a time limit.
poller_image:
        .org    poller
        lea     gpu_state,a0
        moveq   #-1,d1
.poll:  cmp.l   #FINISHED,(a0)
        beq.s   .over
        subq.l  #1,d1
        bne     .poll
.over:  rts
poller_end:
        .assert *-poller<=32
        .68000

harness_image:
        .gpu
        .org    G_RAM
        movei   #gpu_laps,r0
        load    (r0),laps
        movei   #LOCAL_DATA,local_data
        movei   #MAIN_DATA,main_data
        movei   #LAP,lap_start
        movei   #VC,vc_address
        movei   #FIELD-1,vc_mask
        movei   #JPIT4_READ,r0
        loadw   (r0),started
        or      started,started
        jump    (lap_start)
        moveq   #0,last_half_line

finish: movei   #JPIT4_READ,r0
        loadw   (r0),r1
        sub     r1,started
        movei   #gpu_counts,r0
        store   started,(r0)
        movei   #gpu_state,r0
        movei   #FINISHED,r1
        store   r1,(r0)
        movei   #G_CTRL,r0
        moveq   #CPUINT|RISCGO,r1
        store   r1,(r0)
        stop_risc G_FLAGS
        .assert *<=LAP
        .68000
