// Sharp pixels, with a dark gap between the lines.
//
// The gap is a cosine, averaged over each screen pixel. With no harmonics to beat against the pixels, it stays even at
// any scale, and fades away in a window too small to show it.

@fragment
fn scanlines(in: Corner) -> @location(0) vec4<f32> {
    let lines_a_pixel = min(look.raster.y / look.output.y, 1.0);
    let averaged = sin(PI * lines_a_pixel) / (PI * lines_a_pixel);
    // Half a pixel down, so that at twice the size one row is the line and the next is the gap.
    let wave = cos(2.0 * PI * (in.unit.y * look.raster.y + 0.5 * lines_a_pixel)) * averaged;
    let light = to_light(sharp_at(in.unit));
    // What the gap loses, the line gains, as far as it has room to.
    return from_light(light * (1.0 - look.scanlines * wave));
}
