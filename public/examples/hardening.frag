#version 300 es
// A browser cannot trust a shader. Before the
// driver sees it, indices are clamped and
// variables are zeroed. Compare the output with
// "This browser's ANGLE", below.
precision highp float;

uniform vec4 palette[8];
uniform int choice;
in vec2 uv;
out vec4 color;

void main() {
    float shade;
    if (uv.x > 0.5) {
        shade = uv.y;
    }
    vec4 chosen = palette[choice];
    chosen[choice / 2] *= shade;
    color = chosen;
}
