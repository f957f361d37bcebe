#version 450
// spirv only: Mesa reads a plain variable only after the later arguments have changed it.
// Arguments are evaluated once each, from left to right.
// set one = 1
uniform int one;
out vec4 color;

ivec4 observe(int a, int b, int c, int d) { return ivec4(a, b, c, d); }

void main() {
    int i = one;
    color = observe(i, ++i, i++ * 10, i) == ivec4(1, 2, 20, 3) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
