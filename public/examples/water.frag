#version 300 es
precision highp float;
#include "waves.glsl"

uniform samplerCube sky;
uniform vec3 eye;
in vec3 surface;
out vec4 color;

void main() {
    vec3 n = normalAt(surface.xz);
    vec3 view = normalize(surface - eye);
    float fresnel = pow(1.0 - abs(dot(n, view)), 5.0);
    vec3 mirrored = texture(sky, reflect(view, n)).rgb;
    color = vec4(mix(vec3(0.0, 0.1, 0.2), mirrored, fresnel), 1.0);
}
