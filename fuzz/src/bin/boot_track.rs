#![cfg_attr(fuzzing, no_main)]
onca_fuzz::main!(onca_fuzz::discs::BOOT_TRACK);
