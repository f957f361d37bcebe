#version 410

in float altitude;
out vec4 color;

void main() {
    vec3 grass = vec3(0.2, 0.4, 0.1);
    color = vec4(mix(grass, vec3(1), smoothstep(0.6, 0.7, altitude)), 1);
}
