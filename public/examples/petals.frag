#version 300 es
// Names and white space cost a download. The minified
// preset takes out all but what the API can see.
precision highp float;

uniform float time;
in vec2 uv;
out vec4 color;

float petals(vec2 offset, float count, float size) {
    float angle = atan(offset.y, offset.x) + time * size;
    float outline = size * (0.7 + 0.3 * abs(cos(angle * count * 0.5)));
    return 1.0 - smoothstep(outline - 0.005, outline, length(offset));
}

void main() {
    vec3 picture = vec3(0.05, 0.15, 0.12);
    for (int layer = 0; layer < 6; layer++) {
        float depth = float(layer) / 5.0;
        vec3 paint = mix(vec3(0.6, 0.1, 0.4), vec3(1.0, 0.85, 0.4), depth);
        picture = mix(picture, paint, petals(uv - 0.5, 16.0 - 2.0 * float(layer), 0.48 - 0.4 * depth));
    }
    color = vec4(picture, 1.0);
}
