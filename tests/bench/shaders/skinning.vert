#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;

layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection;
} camera;

layout(std430, set = 1, binding = 0) readonly buffer Skeleton {
    mat4 bones[];
};

layout(location = 0) out vec3 worldNormal;

void main() {
    mat4 skin = weights.x * bones[joints.x] + weights.y * bones[joints.y]
        + weights.z * bones[joints.z] + weights.w * bones[joints.w];
    worldNormal = normalize(mat3(skin) * normal);
    gl_Position = camera.viewProjection * skin * vec4(position, 1.0);
}
