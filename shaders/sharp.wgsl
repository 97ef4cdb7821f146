// Scales the console's picture to the viewport, by any factor, so that it is both sharp and even.
//
// Nearest-neighbour scaling makes some source pixels wider than others, and bilinear scaling blurs them all.
// Here a screen pixel takes the average of the source area that it covers: one colour inside a source pixel,
// and a blend only where it straddles an edge.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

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

@fragment
fn colour(in: Corner) -> @location(0) vec4<f32> {
    let size = vec2<f32>(textureDimensions(picture));
    let source = in.unit * size;
    // When shrinking, this leaves plain bilinear filtering.
    let footprint = min(fwidth(source), vec2<f32>(1.0));
    let edge = round(source);
    // The sampler's blend between the pixel centres on each side of the edge does the averaging.
    let at = edge + clamp((source - edge) / footprint, vec2<f32>(-0.5), vec2<f32>(0.5));
    let texel = textureSampleLevel(picture, bilinear, at / size, 0.0);
    // The core's 0x00RRGGBB words are uploaded as they are, so blue comes first.
    return vec4<f32>(texel.bgr, 1.0);
}
