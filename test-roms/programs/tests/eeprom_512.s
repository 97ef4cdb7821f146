; A 93C66, of 512 bytes.

ADDRESS_BITS    equ 8
        .include "tests/eeprom.s"
