#version 300 es
// The optimiser works on the IR. Its result is lifted
// back to GLSL that WebGL can use in place of this.
precision highp float;

uniform vec2 resolution;
uniform float time;
out vec4 color;

const int STEPS = 96;

vec2 times(vec2 a, vec2 b) {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

vec3 palette(float t, vec3 phase) {
    return 0.5 + 0.5 * cos(6.2831853 * (t + phase));
}

void main() {
    vec2 z = (2.0 * gl_FragCoord.xy - resolution) / resolution.y * 1.3;
    vec2 c = vec2(-0.79, 0.16 + 0.03 * sin(time));
    color = vec4(0.02, 0.02, 0.06, 1.0);
    for (int i = 0; i < STEPS; i++) {
        z = times(z, z) + c;
        if (dot(z, z) > 64.0) {
            float escape = (float(i) - log2(log2(dot(z, z))) + 4.0) / float(STEPS);
            color.rgb = palette(escape, vec3(0.5, 0.6, 0.7)) * sqrt(escape) * 1.4;
            break;
        }
    }
}
