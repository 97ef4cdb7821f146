; A 93C46, of 128 bytes.

ADDRESS_BITS    equ 6
        .include "tests/eeprom.s"
