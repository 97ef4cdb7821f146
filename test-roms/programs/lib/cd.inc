; The Jaguar CD: its BIOS's calls, Butch's registers, and the drive's commands.

CD_init         equ $3000
CD_mode         equ $3006
CD_ack          equ $300C
CD_jeri         equ $3012
CD_spin         equ $3018
CD_stop         equ $301E
CD_mute         equ $3024
CD_umute        equ $302A
CD_paus         equ $3030
CD_upaus        equ $3036
CD_read         equ $303C
CD_uread        equ $3042
CD_setup        equ $3048
CD_ptr          equ $304E
CD_osamp        equ $3054
CD_getoc        equ $305A
CD_initm        equ $3060
CD_initf        equ $3066
CD_switch       equ $306C
BIOS_VER        equ $3004
err_flag        equ $3E00
DOUBLE_SPEED    equ 1<<0                ; for CD_mode
DATA_MODE       equ 1<<1
JUST_SEEK_BIT   equ 31                  ; for CD_read
SECTOR_BYTES    equ 2352

; The table of contents has a record for the disc, and then one for each track.
CD_toc          equ $2C00
TOC_BYTES       equ 1024
RECORD_BYTES    equ 8
TOC_FIRST       equ 2
TOC_LAST        equ 3
TOC_SESSIONS    equ 4
TOC_LEAD_OUT    equ 5
TRACK_START     equ 1
TRACK_SESSION   equ 4
TRACK_LENGTH    equ 5

BUTCH           equ $DFFF00
MASTER_BIT      equ 0
ON_FIFO_BIT     equ 1
ON_REPLY_BIT    equ 5
NEW_FRAME_BIT   equ 11
SENT_BIT        equ 12
REPLY_BIT       equ 13
BAD_DATA_BIT    equ 14
LID_RESETS      equ 1<<19
CARTRIDGE_RESETS equ 1<<20
DSCNTRL         equ BUTCH+$04           ; Reading it acknowledges a reply.
DSA_ON          equ 1<<16
DS_DATA         equ BUTCH+$0A
I2CNTRL         equ BUTCH+$10
FROM_DRIVE_BIT  equ 0
TO_JERRY_BIT    equ 1
TO_FIFO_BIT     equ 2
NOT_EMPTY_BIT   equ 4
SBCNTRL         equ BUTCH+$14
SUBDATA         equ BUTCH+$18
FIFO_DATA       equ BUTCH+$24
UNIT_EEPROM     equ BUTCH+$2C

; A command's value is its low byte.
DO_STOP         equ $0200
DO_READ_TOC     equ $0300
DO_PAUSE        equ $0400
DO_UNPAUSE      equ $0500
DO_GET_TIME     equ $0D00
DO_GO_TO        equ $1000               ; the minute, which the second and the frame follow
DO_LIST_TRACKS  equ $1400
DO_SET_MODE     equ $1500
DO_SPIN_UP      equ $1800
DO_GET_STATUS   equ $5000
DO_SET_VOLUME   equ $5100
DO_GET_SESSIONS equ $5400
DO_SET_DAC      equ $7000

; Replies, by their high byte. Some are the first of several.
IS_FOUND        equ $01
IS_STOPPED      equ $02
IS_STATUS       equ $03                 ; Bit 0 is set while the lid is closed.
IS_ERROR        equ $04
IS_TIME         equ $14
IS_MODE         equ $17
IS_TOC          equ $20                 ; the first and last tracks, and the lead-out's time
IS_SESSIONS     equ $54
IS_TRACK        equ $60                 ; its number, its kind and its time

; The Memory Track's driver
NVM_COOKIE      equ $2400
NVM_BIOS        equ $2404
