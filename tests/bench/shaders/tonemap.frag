#version 450

layout(binding = 0) uniform texture2D scene;
layout(binding = 1) uniform sampler nearest;
layout(push_constant) uniform Settings {
    float exposure;
    float gamma;
} settings;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 filmic(vec3 x) {
    return clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);
}

void main() {
    vec3 light = texture(sampler2D(scene, nearest), uv).rgb * settings.exposure;
    color = vec4(pow(filmic(light), vec3(1.0 / settings.gamma)), 1.0);
}
