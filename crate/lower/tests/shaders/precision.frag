#version 310 es
precision mediump float;
layout(binding = 0) uniform lowp sampler2D picture;
layout(location = 0) in highp vec3 at;
layout(location = 1) in float weight;
layout(location = 0) out vec4 color;

void widen(inout highp float wide) { wide *= 2.0; }

void main() {
    float scale = weight * weight;
    scale += at.z;
    widen(scale);
    color = textureProj(picture, at) * scale;
}
