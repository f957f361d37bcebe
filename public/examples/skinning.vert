#version 300 es
// Reflection, below, shows where std140 puts each
// member.

layout(std140) uniform Camera {
    mat4 viewProjection;
    vec3 eye;
    float fogDensity;
    mat3 viewRotation;
};

layout(std140) uniform Skeleton {
    mat4 bones[32];
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
in uvec4 joints;
in vec4 weights;

out vec3 viewNormal;
out float fog;

void main() {
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; i++) {
        skin += bones[joints[i]] * weights[i];
    }
    vec4 world = skin * vec4(position, 1.0);
    viewNormal = viewRotation * mat3(skin) * normal;
    fog = 1.0 - exp(-fogDensity * distance(eye, world.xyz));
    gl_Position = viewProjection * world;
}
