#version 300 es
// Distance fields with normals and soft shadows. Neighbouring rays take different numbers of steps.
precision highp float;
uniform vec2 resolution;
uniform float time;
out vec4 color;

float box(vec3 p, vec3 size) {
    vec3 q = abs(p) - size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

float blend(float a, float b, float width) {
    float share = clamp(0.5 + 0.5 * (b - a) / width, 0.0, 1.0);
    return mix(b, a, share) - width * share * (1.0 - share);
}

float scene(vec3 p) {
    vec3 cell = vec3(mod(p.x + 2.0, 4.0) - 2.0, p.y, mod(p.z + 2.0, 4.0) - 2.0);
    float ring = length(vec2(length(cell.xz) - 1.0, cell.y)) - 0.2;
    float ball = length(cell - vec3(0.0, 0.6 * sin(time + p.z), 0.0)) - 0.5;
    return min(blend(ring, ball, 0.4), min(box(cell + vec3(0.0, 0.8, 0.0), vec3(0.6, 0.2, 0.6)), p.y + 1.0));
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float shadow(vec3 p, vec3 light) {
    float brightness = 1.0;
    for (float along = 0.05; along < 4.0 && brightness > 0.01;) {
        float gap = scene(p + light * along);
        brightness = min(brightness, 8.0 * gap / along);
        along += max(gap, 0.1);
    }
    return max(brightness, 0.0);
}

void main() {
    vec2 uv = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
    vec3 eye = vec3(1.0, 1.5, 3.0), ray = normalize(vec3(uv.x, uv.y - 0.6, -1.8));
    vec3 light = normalize(vec3(0.6, 0.8, 0.3)), shade = vec3(0.6, 0.7, 0.9);
    float along = 0.0;
    for (int i = 0; i < 96 && along < 25.0; i++) {
        vec3 p = eye + ray * along;
        float gap = scene(p);
        if (gap < 0.002) {
            vec3 normal = normalAt(p);
            float gleam = pow(max(dot(reflect(ray, normal), light), 0.0), 24.0);
            vec3 lit = vec3(0.1) + (vec3(0.9, 0.6, 0.4) * max(dot(normal, light), 0.0) + gleam) * shadow(p, light);
            shade = mix(shade, lit, exp(-0.06 * along));
            break;
        }
        along += gap;
    }
    color = vec4(sqrt(shade), 1.0);
}
