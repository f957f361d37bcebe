#version 300 es
// The stages share some uniforms and blocks, declare them in different orders, and have others of their own.
uniform float vertexOnly;
uniform mat3x2 turn;
layout(std140) uniform Frame { vec3 eye; bool isNight; layout(row_major) mat2x3 rows; } frame;
in vec4 position;
out vec2 turned;
flat out float echo;

void main() {
    turned = turn * frame.eye;
    echo = vertexOnly;
    gl_Position = position;
}
