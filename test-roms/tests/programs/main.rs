//! Runs the test programs and the demo on the whole machine.

mod cd;
mod debugger;
mod demo;
mod detail;
mod devices;
mod disc_images;
mod engines;
mod gamedrive;
mod overclock;
mod verdicts;

use onca_core::Region;

const REGIONS: [Region; 2] = [Region::Ntsc, Region::Pal];
