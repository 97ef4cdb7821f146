//! The shaders, on the software GPU. `ONCA_BLESS=1` writes the reference images anew.

use std::fs;
use std::path::Path;

use egui::{Rect, pos2, vec2};
use onca_emu::still::Trim;

use super::picture::{FORMAT, fit};
use super::*;
use crate::settings::config::{Aspect, Shader};

/// The references are this much of the top left corner of a 1280x960 picture.
const CORNER: [usize; 2] = [64, 32];
/// Where that starts, which is inside the CRT's rounded edge.
const INSET: usize = 48;
/// Versions of the renderer round differently.
const TOLERANCE: u8 = 3;

fn picture() -> (Gpu, Picture) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let software = wgpu::RequestAdapterOptions { force_fallback_adapter: true, ..Default::default() };
    let gpu = Gpu::open(&pollster::block_on(instance.request_adapter(&software)).unwrap()).unwrap();
    let picture = Picture::new(&gpu, FORMAT);
    (gpu, picture)
}

/// Bars of colour, with one of stripes that are a pixel wide, over a band of grey at every sixth line.
fn card() -> Frame {
    const BARS: [u32; 4] = [0xE0_2020, 0x20_C040, 0x30_50FF, 0xFF_FFFF];
    let pixel = |x: usize, y: usize| match x / 4 % 5 {
        _ if y % 6 == 5 => 0x60_6060,
        4 => [0, 0xFF_FFFF][x % 2],
        bar => BARS[bar],
    };
    let pixels = (0..352 * 240).map(|at| pixel(at % 352, at / 352)).collect();
    Frame { pixels, width: 352, height: 240, aspect: 4.0 / 3.0, ..Frame::default() }
}

fn render((gpu, picture): &mut (Gpu, Picture), frame: &Frame, look: &Look, size: [u32; 2]) -> Still {
    let (target, mut encoder) =
        (gpu.texture(size, FORMAT), gpu.device.create_command_encoder(&Default::default()));
    let area = Rect::from_min_size(pos2(0.0, 0.0), vec2(size[0] as f32, size[1] as f32));
    picture
        .plan(&mut encoder, Some((frame, look)), area)
        .unwrap()
        .draw(&mut begin_pass(&mut encoder, &target));
    gpu.queue.submit([encoder.finish()]);
    gpu.read(&target).unwrap()
}

#[test]
fn each_shader_draws_its_reference_image() {
    let (mut picture, plain) = (picture(), Look::default());
    for (name, look) in [
        ("sharp", plain.clone()),
        ("smooth", Look { shader: Shader::Smooth, ..plain.clone() }),
        ("scanlines", Look { shader: Shader::Scanlines, ..plain.clone() }),
        ("crt", Look { shader: Shader::Crt, ..plain.clone() }),
        ("composite", Look { composite: 100, ..plain.clone() }),
    ] {
        let drawn = render(&mut picture, &card(), &look, [1280, 960]);
        let rows = drawn.pixels.chunks(drawn.width).skip(INSET).take(CORNER[1]);
        let rows: Vec<Vec<u8>> = rows
            .map(|row| row[INSET..][..CORNER[0]].iter().flat_map(|pixel| pixel[..3].to_vec()).collect())
            .collect();
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../shaders/reference/{name}.ppm"));
        if std::env::var_os("ONCA_BLESS").is_some() {
            let lines =
                rows.iter().map(|row| row.iter().map(u8::to_string).collect::<Vec<_>>().join(" ") + "\n");
            fs::write(&path, format!("P3 {} {} 255\n{}", CORNER[0], CORNER[1], lines.collect::<String>()))
                .unwrap();
        }
        let reference: Vec<u8> = fs::read_to_string(path)
            .unwrap()
            .split_whitespace()
            .skip(4)
            .map(|value| value.parse().unwrap())
            .collect();
        let worst = rows.concat().iter().zip(&reference).map(|(drawn, wanted)| drawn.abs_diff(*wanted)).max();
        assert!(
            reference.len() == rows.concat().len() && worst <= Some(TOLERANCE),
            "{name} is out by {worst:?}"
        );
    }
}

#[test]
fn no_shader_changes_how_bright_or_what_colour_a_flat_field_is() {
    const COLOUR: [u8; 4] = [0, 0x90, 0x60, 0x40];
    let (mut picture, plain) = (picture(), Look { curvature: 0, ..Look::default() });
    let frame = Frame { pixels: vec![u32::from_be_bytes(COLOUR); 352 * 240], ..card() };
    for (shader, composite) in
        [(Shader::Sharp, 0), (Shader::Scanlines, 0), (Shader::Crt, 0), (Shader::Sharp, 100)]
    {
        let drawn = render(&mut picture, &frame, &Look { shader, composite, ..plain.clone() }, [960, 720]);
        for channel in 0..3 {
            let light = drawn.pixels.iter().map(|pixel| f64::from(pixel[channel]).powf(2.2));
            let mean = (light.sum::<f64>() / drawn.pixels.len() as f64).powf(1.0 / 2.2);
            assert!((mean - f64::from(COLOUR[channel + 1])).abs() < 2.0, "{shader:?}, {composite}: {mean}");
        }
    }
}

#[test]
fn the_picture_has_the_shape_that_was_chosen_in_the_middle_of_any_window() {
    let rect = |x, y, width, height| Rect::from_min_size(pos2(x, y), vec2(width, height));
    let (still, full) = (Still::of(card().picture(), Trim::default()), rect(0.0, 0.0, 1920.0, 1080.0));
    let place =
        |aspect, integer_scale, area| fit(&still, &Look { aspect, integer_scale, ..Look::default() }, area);
    assert_eq!(place(Aspect::Television, false, full), rect(240.0, 0.0, 1440.0, 1080.0));
    assert_eq!(place(Aspect::Television, true, full), rect(320.0, 60.0, 1280.0, 960.0));
    assert_eq!(place(Aspect::Square, true, full), rect(256.0, 60.0, 1408.0, 960.0));
    assert_eq!(place(Aspect::Fill, false, full), full);
    assert_eq!(
        place(Aspect::Television, false, rect(0.0, 30.0, 400.0, 801.0)),
        rect(0.0, 280.0, 400.0, 300.0)
    );
    assert!(!place(Aspect::Television, true, rect(0.0, 30.0, 400.0, 0.0)).is_positive());
}

#[cfg(feature = "slang")]
#[test]
fn a_preset_runs_its_passes_with_live_parameters_and_a_broken_one_leaves_it_in_use() {
    let pass = |colour: &str| {
        format!(
            "#version 450\n#pragma parameter GAIN \"Gain\" 0.5 0.0 1.0 0.1\n\
             layout(std140, set = 0, binding = 0) uniform UBO {{ mat4 MVP; float GAIN; }} global;\n\
             #pragma stage vertex\nlayout(location = 0) in vec4 Position;\nlayout(location = 1) in vec2 TexCoord;\n\
             layout(location = 0) out vec2 at;\nvoid main() {{ gl_Position = global.MVP * Position; at = TexCoord; }}\n\
             #pragma stage fragment\nlayout(location = 0) in vec2 at;\nlayout(location = 0) out vec4 colour;\n\
             layout(set = 0, binding = 1) uniform sampler2D Source;\nvoid main() {{ colour = {colour}; }}\n"
        )
    };
    let (folder, mut picture) = (tempfile::tempdir().unwrap(), picture());
    for (name, text) in [
        ("swap.slang", pass("texture(Source, at).bgra")),
        ("dim.slang", pass("texture(Source, at) * global.GAIN")),
        ("bad.slang", pass("nonsense")),
        ("good.slangp", "shaders = 2\nshader0 = swap.slang\nshader1 = dim.slang\n".into()),
        ("bad.slangp", "shaders = 1\nshader0 = bad.slang\n".into()),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut load = |name: &str| loop {
        if let Some(outcome) = picture.1.presets.tend(Some(&folder.path().join(name))) {
            break outcome.map_err(|error| format!("{error:#}"));
        }
        std::thread::yield_now();
    };
    load("good.slangp").unwrap();
    assert!(load("bad.slangp").unwrap_err().contains("nonsense"));
    assert!(load("missing.slangp").unwrap_err().contains("missing.slangp"));
    assert_eq!(picture.1.presets.parameters()[0].label, "Gain");

    let mut look = Look::default();
    assert_eq!(render(&mut picture, &card(), &look, [320, 240]).pixels[1], [0x10, 0x10, 0x70, 0xFF]);
    look.parameters.insert("GAIN".into(), 1.0);
    assert_eq!(render(&mut picture, &card(), &look, [320, 240]).pixels[1], [0x20, 0x20, 0xE0, 0xFF]);
}
