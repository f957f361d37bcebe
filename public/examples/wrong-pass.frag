#version 300 es
// evaluate-both-sides is wrong on purpose.
// The check gives it away: choose its mark,
// or switch it off and watch the picture.
precision highp float;

in vec2 uv;
out vec4 color;

float glow = 0.15;

bool light(float distance) {
    glow += 0.6 - distance;
    return distance < 0.1;
}

void main() {
    float distance = length(uv - 0.5);
    bool isCore = distance < 0.3 && light(distance);
    vec3 tint = isCore ? vec3(2.0) : vec3(1.6, 0.9, 0.5);
    color = vec4(glow * tint, 1.0);
}
