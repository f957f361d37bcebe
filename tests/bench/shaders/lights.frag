#version 450

#define LIGHT_COUNT 6

struct Light {
    vec4 position;
    vec3 color;
    float radius;
};

layout(binding = 0) uniform Lighting {
    Light lights[LIGHT_COUNT];
    vec4 eye;
} lighting;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec4 albedo;
layout(location = 0) out vec4 color;

vec3 shade(Light light, vec3 n, vec3 v) {
    vec3 toLight = light.position.xyz - worldPosition;
    float falloff = light.radius / (dot(toLight, toLight) + 1.0);
    vec3 l = normalize(toLight);
    float specular = albedo.a * pow(max(dot(n, normalize(l + v)), 0.0), 32.0);
    return light.color * falloff * (albedo.rgb * max(dot(n, l), 0.0) + specular);
}

void main() {
    vec3 n = normalize(worldNormal);
    vec3 v = normalize(lighting.eye.xyz - worldPosition);
    vec3 sum = albedo.rgb * 0.05;
    for (int i = 0; i < LIGHT_COUNT; ++i) {
        sum += shade(lighting.lights[i], n, v);
    }
    color = vec4(sum, 1.0);
}
