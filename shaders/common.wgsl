// What all of Onca's shaders share. The app joins the files of this folder into one module, with this one first.

struct Look {
    // The viewport, in pixels.
    output: vec2<f32>,
    // The picture's width in ticks of the console's clock, and its height in the lines of one field.
    raster: vec2<f32>,
    // Each from 0 to 1.
    scanlines: f32,
    mask: f32,
    curvature: f32,
    glow: f32,
    composite: f32,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var<uniform> look: Look;

const PI = 3.14159265;
const GAMMA = 2.2;

struct Corner {
    @builtin(position) position: vec4<f32>,
    // From 0 at the picture's top left to 1 at its bottom right.
    @location(0) unit: vec2<f32>,
}

// One triangle that covers the viewport.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let unit = 2.0 * vec2<f32>(f32(index & 1u), f32(index >> 1u));
    let position = vec4<f32>(2.0 * unit.x - 1.0, 1.0 - 2.0 * unit.y, 0.0, 1.0);
    return Corner(position, unit);
}

fn size() -> vec2<f32> {
    return vec2<f32>(textureDimensions(picture));
}

fn colour_at(unit: vec2<f32>) -> vec3<f32> {
    return textureSampleLevel(picture, bilinear, unit, 0.0).rgb;
}

// Light adds up, and the console's encoded colours do not.
fn to_light(colour: vec3<f32>) -> vec3<f32> {
    return pow(max(colour, vec3<f32>(0.0)), vec3<f32>(GAMMA));
}

fn from_light(light: vec3<f32>) -> vec4<f32> {
    return vec4<f32>(pow(saturate(light), vec3<f32>(1.0 / GAMMA)), 1.0);
}

@fragment
fn smoothed(in: Corner) -> @location(0) vec4<f32> {
    return vec4<f32>(colour_at(in.unit), 1.0);
}
