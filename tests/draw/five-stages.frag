#version 450
// A value from each stage reaches every pixel, and the triangles still face the front.
in vec4 emitted;
out vec4 color;

void main() {
    bool ok = distance(emitted, vec4(gl_FragCoord.xy / 2.0 - 1.0, 9, 3)) < 0.02 && gl_FrontFacing;
    color = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
