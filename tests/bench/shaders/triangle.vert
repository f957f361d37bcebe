#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;

layout(binding = 0) uniform Camera {
    mat4 projection;
    mat4 model;
    mat4 view;
} camera;

layout(location = 0) out vec3 vertexColor;

void main() {
    vertexColor = color;
    gl_Position = camera.projection * camera.view * camera.model * vec4(position, 1.0);
}
