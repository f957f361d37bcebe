#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(set = 0, binding = 0) uniform Scene {
    mat4 projection;
    mat4 view;
    vec4 lightPosition;
} scene;

layout(push_constant) uniform Object {
    mat4 model;
} object;

layout(location = 0) out vec3 viewNormal;
layout(location = 1) out vec2 surfaceUv;
layout(location = 2) out vec3 toEye;
layout(location = 3) out vec3 toLight;

void main() {
    mat4 modelView = scene.view * object.model;
    vec4 place = modelView * vec4(position, 1.0);
    gl_Position = scene.projection * place;
    viewNormal = mat3(modelView) * normal;
    surfaceUv = uv;
    toEye = -place.xyz;
    toLight = scene.lightPosition.xyz - place.xyz;
}
