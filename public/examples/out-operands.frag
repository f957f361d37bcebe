#version 300 es
// SPIR-V cannot point at a swizzle. So each `out`
// operand gets its own temporary, and is written
// back in order.
precision highp float;

in vec2 uv;
out vec4 color;

void polar(vec2 point, out vec2 direction, inout vec2 sums) {
    float radius = length(point);
    direction = point / max(radius, 1e-6);
    sums += vec2(radius, radius * radius);
}

void main() {
    vec4 result = vec4(0.0);
    polar(uv - 0.5, result.wx, result.zy);
    vec2 fraction = modf(result.yz * 8.0, result.zy);
    color = vec4(fraction, result.xw);
}
