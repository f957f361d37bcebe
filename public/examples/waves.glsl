// Both stages include this file, so they share
// `time`.
uniform float time;

float wave(vec2 p, vec2 direction, float size) {
    return 0.05 * size * sin(dot(p, direction) / size + time);
}

float height(vec2 p) {
    return wave(p, vec2(1.0, 0.0), 2.0) + wave(p, vec2(0.6, 0.8), 0.7);
}

vec3 normalAt(vec2 p) {
    const vec2 e = vec2(0.01, 0.0);
    float here = height(p);
    return normalize(vec3(here - height(p + e), e.x, here - height(p + e.yx)));
}
