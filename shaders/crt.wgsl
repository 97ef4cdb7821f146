// A picture tube: a beam that widens as it brightens, an aperture grille, a glow in the glass, and a bulge.

// The beam's spread down the screen, in lines: with scan lines off, and at their deepest for black and for white.
const FLAT_BEAM = 0.5;
const DARK_BEAM = 0.13;
const BRIGHT_BEAM = 0.24;
// Its spread along a line, in ticks. Most games' pixels are four wide.
const SPOT = 1.5;

// The light of one line at this place along it.
fn line_light(x: f32, line: f32) -> vec3<f32> {
    let y = (line + 0.5) / size().y;
    let ticks_a_texel = look.raster.x / size().x;
    let first = floor(x * size().x - 0.5) - 1.0;
    var light = vec3<f32>(0.0);
    var total = 0.0;
    for (var texel = 0.0; texel < 4.0; texel += 1.0) {
        let centre = first + texel + 0.5;
        let away = (centre - x * size().x) * ticks_a_texel / SPOT;
        let weight = exp(-0.5 * away * away) + 1e-6;
        light += weight * to_light(colour_at(vec2<f32>(centre / size().x, y)));
        total += weight;
    }
    return light / total;
}

// A line's light, this many lines from its middle. However wide the beam is, it carries the same energy.
fn beam(light: vec3<f32>, away: f32) -> vec3<f32> {
    let deepest = mix(vec3<f32>(DARK_BEAM), vec3<f32>(BRIGHT_BEAM), sqrt(light));
    let own = mix(vec3<f32>(FLAT_BEAM), deepest, sqrt(look.scanlines));
    // A screen pixel's height widens it, which keeps the lines from beating against the pixels.
    let pixel = 0.45 * size().y / look.output.y;
    let spread = sqrt(own * own + pixel * pixel);
    let scaled = away / spread;
    return light * exp(-0.5 * scaled * scaled) / (spread * sqrt(2.0 * PI));
}

fn halo(unit: vec2<f32>) -> vec3<f32> {
    var colour = vec3<f32>(0.0);
    for (var turn = 0.0; turn < 6.0; turn += 1.0) {
        let angle = (turn + 0.5) * PI / 3.0;
        colour += colour_at(unit + vec2<f32>(8.0 * cos(angle), 2.0 * sin(angle)) / look.raster);
    }
    return to_light(colour / 6.0);
}

// Stripes of whole screen pixels, which are wider on a finer display. They take away no light on average.
fn grille(x: f32) -> vec3<f32> {
    let stripe = u32(x / max(round(look.output.y / 1080.0), 1.0)) % 3u;
    let lit = vec3<f32>(vec3<u32>(stripe) == vec3<u32>(0u, 1u, 2u));
    return mix(vec3<f32>(1.0), 3.0 * lit, 0.7 * look.mask);
}

@fragment
fn crt(in: Corner) -> @location(0) vec4<f32> {
    let flat_place = 2.0 * in.unit - 1.0;
    let place = flat_place * (1.0 + look.curvature * vec2<f32>(0.07, 0.1) * flat_place.yx * flat_place.yx);
    let unit = 0.5 * place + 0.5;

    let y = unit.y * size().y - 0.5;
    let nearest = round(y);
    var light = vec3<f32>(0.0);
    for (var line = nearest - 1.0; line < nearest + 1.5; line += 1.0) {
        light += beam(line_light(unit.x, line), y - line);
    }
    light = mix(light * grille(in.position.x), halo(unit), 0.3 * look.glow);

    // The glass ends in rounded corners, and is dimmer towards them.
    let radius = 0.06 * look.curvature * look.output.y;
    let beyond = (abs(place) - 1.0) * 0.5 * look.output + radius;
    let outside = length(max(beyond, vec2<f32>(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    let vignette = 1.0 - 0.3 * look.curvature * dot(place, place);
    return from_light(light * vignette * saturate(0.5 - outside));
}
