#version 300 es
// Every mistake is reported at once, and most come
// with a fix. Click one under Problems, or hover
// over a squiggle.
precision mediump float;

uniform sampler2D image;
uniform float brightness;
in vec2 uv;
out vec4 color;

void main() {
    float gain = 2;
    vec3 texel = texture(image, uv).rgb;
    texel *= gain * brigthness;
    float edge = smoothstep(0.3, length(uv - 0.5));
    color = vec4(texel * edge, 1.0)
}
