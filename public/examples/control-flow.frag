#version 300 es
// Every branch and loop in SPIR-V names the block
// where its paths meet again. Point at `for`,
// `if`, `&&` or `switch`.
precision highp float;

uniform int palette;
in vec2 point;
out vec4 color;

void main() {
    vec2 z = vec2(0.0);
    int steps = 0;
    for (; steps < 64 && dot(z, z) < 4.0; steps++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + point;
    }
    if (steps == 64) {
        discard;
    }

    float t = float(steps) / 64.0;
    color = vec4(0.0, 0.0, 0.0, 1.0);
    switch (palette) {
    case 0:
        color.r = sqrt(t);
        // Falls through.
    case 1:
        color.g = t;
        break;
    default:
        color.b = t > 0.5 ? 1.0 : 2.0 * t;
    }
}
