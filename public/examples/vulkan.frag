#version 450
// Sets, push constants, separate samplers and
// specialisation constants exist only in Vulkan,
// so that dialect is chosen.

layout(constant_id = 0) const int LIGHTS = 4;
layout(constant_id = 1) const bool TONE_MAP = true;

struct Light {
    vec3 position;
    float radius;
    vec3 color;
};

layout(set = 0, binding = 0) uniform Lights {
    Light lights[16];
};
layout(set = 1, binding = 0) uniform texture2D albedo;
layout(set = 1, binding = 1) uniform sampler linear;
layout(push_constant) uniform Draw {
    float exposure;
} draw;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 light = vec3(0.0);
    for (int i = 0; i < LIGHTS; i++) {
        float far = distance(position, lights[i].position);
        light += lights[i].color * max(1.0 - far / lights[i].radius, 0.0);
    }
    color = texture(sampler2D(albedo, linear), uv);
    color.rgb *= light * draw.exposure;
    if (TONE_MAP) {
        color.rgb /= color.rgb + 1.0;
    }
}
