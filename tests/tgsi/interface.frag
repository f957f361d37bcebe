#version 310 es
precision highp float;
precision highp int;
layout(location = 0) out vec4 color;
layout(location = 1) flat in ivec2 counts[3];
layout(location = 4) in mat2 turn;
void main() {
    int n = counts[1].x;
    bool right = counts[n + 1] == ivec2(2, -2) && distance(turn[n], vec2(6, 8)) < 1e-4 && gl_FrontFacing;
    gl_FragDepth = gl_FragCoord.z * 0.5;
    color = right ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
