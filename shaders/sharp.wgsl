// Scales the console's picture to the viewport, by any factor, so that it is both sharp and even.
//
// Nearest-neighbour scaling makes some source pixels wider than others, and bilinear scaling blurs them all.
// Here a screen pixel takes the average of the source area that it covers: one colour inside a source pixel,
// and a blend only where it straddles an edge.

fn sharp_at(unit: vec2<f32>) -> vec3<f32> {
    let source = unit * size();
    // When shrinking, this leaves plain bilinear filtering.
    let footprint = min(size() / look.output, vec2<f32>(1.0));
    let edge = round(source);
    // The sampler's blend between the pixel centres on each side of the edge does the averaging.
    let at = edge + clamp((source - edge) / footprint, vec2<f32>(-0.5), vec2<f32>(0.5));
    return colour_at(at / size());
}

@fragment
fn sharp(in: Corner) -> @location(0) vec4<f32> {
    return vec4<f32>(sharp_at(in.unit), 1.0);
}
