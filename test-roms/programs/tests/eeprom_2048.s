; A 93C86, of 2048 bytes.

ADDRESS_BITS    equ 10
        .include "tests/eeprom.s"
