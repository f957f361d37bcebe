// Code from Shadertoy compiles as it is:
// `mainImage`, `iTime` and `iResolution` are
// recognised.

float scene(vec3 p) {
    float turn = 0.5 * iTime;
    p.yz *= mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    float ring = length(vec2(length(p.xz) - 1.0, p.y)) - 0.2;
    float ball = length(p) - 0.5;
    return min(ring, ball);
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.001, 0.0);
    return normalize(vec3(
        scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2.0 * fragCoord - iResolution.xy) / iResolution.y;
    vec3 ray = normalize(vec3(uv, -2.0));
    vec3 p = vec3(0.0, 0.0, 3.0);
    vec3 color = vec3(0.05, 0.06, 0.1);

    for (int i = 0; i < 80; i++) {
        float gap = scene(p);
        if (gap < 0.001) {
            color = 0.5 + 0.5 * normalAt(p);
            break;
        }
        if (gap > 10.0) break;
        p += ray * gap;
    }
    fragColor = vec4(sqrt(color), 1.0);
}
