#version 300 es
// Octaves of value noise that warp one another, from the usual hash: mostly sines, and no divergence.
precision highp float;
uniform vec2 resolution;
uniform float time;
out vec4 color;

float hash(vec2 cell) {
    return fract(sin(dot(cell, vec2(12.75, 78.25))) * 437.5);
}

float noise(vec2 p) {
    vec2 cell = floor(p), f = fract(p);
    f = f * f * (3.0 - 2.0 * f);
    float below = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), f.x);
    float above = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), f.x);
    return mix(below, above, f.y);
}

float octaves(vec2 p) {
    float sum = 0.0, weight = 0.5;
    for (int i = 0; i < 6; i++) {
        sum += weight * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        weight *= 0.5;
    }
    return sum;
}

void main() {
    vec2 p = 3.0 * gl_FragCoord.xy / resolution;
    vec2 warp = vec2(octaves(p + time), octaves(p + vec2(5.2, 1.3)));
    float cloud = octaves(p + 2.0 * warp);
    color = vec4(mix(vec3(0.1, 0.3, 0.5), vec3(1.0, 0.9, 0.7), smoothstep(0.2, 0.8, cloud)), 1.0);
}
