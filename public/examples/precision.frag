#version 300 es
// An operation is as precise as its most precise
// operand, and a literal has no precision at all.
// The tree shows where each expression gets its
// own.
precision mediump float;

const highp float SECONDS_PER_DAY = 24.0 * 60.0 * 60.0;

uniform float day;
uniform lowp vec3 tint;
out vec4 color;

void main() {
    // This product overflows at mediump. It must
    // stay highp after the constant has been
    // folded into a literal.
    highp float seconds = day * SECONDS_PER_DAY;
    float reach = length(floor(gl_FragCoord.xy));
    float pulse = 0.5 + 0.5 * sin(seconds + reach * 0.2);
    color = vec4(tint * 0.5 + pulse * tint, 1.0);
}
