#version 300 es
// Folding makes a literal of WIDTH / 2.0,
// which has no precision, so a phone adds
// in 16 bits. Switch the pass
// record-constant-precision on to mend it.
precision mediump float;

const highp float WIDTH = 200.0;

in vec2 uv;
out vec4 color;

void main() {
    highp vec2 world = uv + WIDTH / 2.0;
    highp float radius = length(world - 100.5);
    float ring = 0.5 + 0.5 * cos(radius * 30.0);
    color = vec4(ring * vec3(0.3, 0.7, 1.0), 1.0);
}
