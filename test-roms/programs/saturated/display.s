; The object list: a scrolling sky, the 3D view, a panel, and sprites of three depths, a third of them scaled.

TOP             equ 40                  ; in half lines
LEFT_EDGE       equ 16
SPRITES         equ 24
OBJECT_BYTES    equ 32
LIST_BYTES      equ SPRITES+4*OBJECT_BYTES
XPOS_WORD       equ 14
SCALES_LONG     equ 20

        variables
live_list:      ds.b LIST_BYTES
master_list:    ds.b LIST_BYTES
        end_variables
MASTER          equ master_list-live_list

        .macro  sprite data,depth,flags,scales
.phrases set    SPRITE_SIZE<<\depth/64
        bitmap_object \data,0,TOP,SPRITE_SIZE-1,\depth,.phrases,.phrases,1,\flags|TRANS,\scales
        .endm

        .long
list_image:
        .org    live_list
        branch_object IF_ABOVE,TOP,last_object
        branch_object IF_BELOW,VIEW_HEIGHT+PANEL_LINES*2+TOP-1,last_object
sky_object:
        bitmap_object sky,LEFT_EDGE,TOP,HORIZON,DEPTH8,VIEW_WIDTH/8,SKY_WIDTH/8,1,0
view_object:
        bitmap_object buffers,LEFT_EDGE,TOP,VIEW_HEIGHT,DEPTH16,VIEW_WIDTH/4,VIEW_ROW_BYTES/8,VIEW_PITCH,TRANS
first_sprite:
        .rept   SPRITES/6
        sprite  ball8,DEPTH8,0,SCALE_ONE*$010101
        sprite  ball16,DEPTH16,0
        sprite  ball4,DEPTH4,$A0*PALETTE
        sprite  ball16,DEPTH16,0,SCALE_ONE*$010101
        sprite  ball8,DEPTH8,0
        sprite  ball16,DEPTH16,RMW
        .endr
        bitmap_object sky,LEFT_EDGE,VIEW_HEIGHT*2+TOP,PANEL_LINES,DEPTH4,VIEW_WIDTH/16,SKY_WIDTH/8,1,$50*PALETTE
last_object:
        stop_object 0
        .qphrase
        .assert *-live_list=LIST_BYTES
        .68000
