// The picture as it comes out of a television's composite input. This runs before the other shaders.
//
// Brightness and colour are really put on one NTSC signal and parted again, so the fringes on fine detail and the
// bleeding of colour arise as they do in the set.

// The console's clock is 52/7 of the colour subcarrier, and a line is 227.5 of its cycles.
const TICKS_A_CYCLE = 52.0 / 7.0;

const TO_YIQ = mat3x3<f32>(0.299, 0.596, 0.211, 0.587, -0.274, -0.523, 0.114, -0.322, 0.312);
const FROM_YIQ = mat3x3<f32>(1.0, 1.0, 1.0, 0.956, -0.272, -1.106, 0.621, -0.647, 1.703);

@fragment
fn composite(in: Corner) -> @location(0) vec4<f32> {
    let line = floor(in.unit.y * look.raster.y);
    var parted = vec3<f32>(0.0);
    // Four samples to a cycle.
    for (var step = -7.0; step < 7.5; step += 1.0) {
        let tick = in.unit.x * look.raster.x + step * TICKS_A_CYCLE / 4.0;
        let phase = 2.0 * PI * fract(tick / TICKS_A_CYCLE + 0.5 * line);
        let carrier = vec2<f32>(cos(phase), sin(phase));
        let signal = dot(TO_YIQ * colour_at(vec2<f32>(tick / look.raster.x, in.unit.y)), vec3<f32>(1.0, carrier));
        // The mean over one cycle has no subcarrier in it. Colour is gathered from two on each side.
        let brightness = saturate(2.5 - abs(step)) / 4.0;
        let colour = (8.0 - abs(step)) / 64.0;
        parted += signal * vec3<f32>(brightness, 2.0 * colour * carrier);
    }
    return vec4<f32>(mix(sharp_at(in.unit), saturate(FROM_YIQ * parted), look.composite), 1.0);
}
