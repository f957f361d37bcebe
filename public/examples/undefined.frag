#version 300 es
// Each GPU may draw this in its own way.
// The interpreter says where, and a click
// on a pixel shows the values there.
precision highp float;

in vec2 uv;
out vec4 color;

const vec3 PALETTE[3] = vec3[](
    vec3(0.9, 0.3, 0.3),
    vec3(0.3, 0.8, 0.5),
    vec3(0.3, 0.5, 0.9)
);

void main() {
    vec3 band = PALETTE[int(uv.x * 3.5)];
    float shade;
    if (uv.y < 0.85) {
        shade = pow(uv.y - 0.15, 0.4);
    }
    color = vec4(band * shade, 1.0);
}
