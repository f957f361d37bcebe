// Two entry points in one file. Choose either below,
// and give the overrides other values.
override cells: f32 = 6.0;
override glow: f32 = 0.12;

struct Between {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn place(@location(0) position: vec3f) -> Between {
    return Between(vec4f(position, 1.0), position.xy);
}

// The distance to the nearest line of a triangular grid.
fn edge(at: vec2f) -> f32 {
    var nearest = 1.0;
    for (var side = 0; side < 3; side++) {
        let angle = f32(side) * 1.0471976;
        let along = dot(at, vec2f(sin(angle), cos(angle)));
        nearest = min(nearest, abs(fract(along + 0.5) - 0.5));
    }
    return nearest;
}

@fragment
fn paint(between: Between) -> @location(0) vec4f {
    let uv = between.uv;
    let light = 1.0 - smoothstep(0.0, glow, edge(uv * cells * 0.5));
    let hue = 0.55 + 0.45 * cos(vec3f(0.0, 2.0, 4.0) + 2.0 * uv.x + uv.y);
    return vec4f(mix(hue * 0.2, hue, light), 1.0);
}
