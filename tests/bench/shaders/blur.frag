#version 450

layout(binding = 0) uniform Settings {
    vec2 direction;
    float strength;
} settings;
layout(binding = 1) uniform sampler2D image;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const float WEIGHTS[5] = float[](0.227027, 0.1945946, 0.1216216, 0.054054, 0.016216);

void main() {
    vec2 texel = settings.direction / vec2(textureSize(image, 0));
    vec3 sum = texture(image, uv).rgb * WEIGHTS[0];
    for (int i = 1; i < 5; ++i) {
        sum += texture(image, uv + texel * i).rgb * WEIGHTS[i] * settings.strength;
        sum += texture(image, uv - texel * i).rgb * WEIGHTS[i] * settings.strength;
    }
    color = vec4(sum, 1.0);
}
