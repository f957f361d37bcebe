#version 410

in vec2 corner;

void main() {
    gl_Position = vec4(corner.x, 0, corner.y, 1);
}
