#version 300 es
// Inputs are matched by name, whatever their order.
precision highp float;
struct Surface { vec2 at; float weight; };
flat in ivec2 ids;
in vec2 corner;
in Surface surface;
out vec4 color;
void main() {
    bool right = ids == ivec2(-3, 0) && distance(vec3(surface.at, surface.weight), vec3(7, 8, 3)) < 0.02;
    right = right && distance(corner, gl_FragCoord.xy / 8.0) < 0.02;
    color = right ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
