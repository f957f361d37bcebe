#version 310 es
// set two = 2
layout(location = 3) in vec4 position;
layout(binding = 0) uniform Inputs { highp int two; };
layout(location = 1) flat out ivec2 counts[3];
layout(location = 4) out mat2 turn;
void main() {
    for (int i = 0; i <= two; i++) counts[i] = ivec2(i, -i);
    turn = mat2(1, 2, 3, 4);
    turn[two - 1] *= 2.0;
    gl_Position = position * 0.5;
    if (two == 2) { gl_Position += gl_Position; return; }
    gl_Position = vec4(0);
}
