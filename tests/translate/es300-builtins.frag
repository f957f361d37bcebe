#version 300 es
// to 100 330
// Every argument depends on `zero`, so that nothing is folded.
precision highp float;
precision highp int;
out vec4 colour;

bool near(vec4 a, vec4 b) { return distance(a, b) < 0.001; }
bool near(mat4 a, mat4 b) { return near(a[0], b[0]) && near(a[1], b[1]) && near(a[2], b[2]) && near(a[3], b[3]); }

void main() {
    float zero = floor(gl_FragCoord.w * 0.5);
    int none = int(zero);
    vec4 v = vec4(-2.5, -0.5, 0.75, 1.5) + zero, whole;
    bool ok = near(sinh(v), vec4(-6.0502, -0.5211, 0.8223, 2.1293));
    ok = ok && near(cosh(v), vec4(6.1323, 1.1276, 1.2947, 2.3524));
    ok = ok && near(tanh(v), vec4(-0.9866, -0.4621, 0.6351, 0.9051));
    ok = ok && near(asinh(sinh(v)), v) && near(acosh(cosh(v)), abs(v)) && near(atanh(tanh(v)), v);
    ok = ok && trunc(v) == vec4(-2, 0, 0, 1) && roundEven(v) == vec4(-2, 0, 1, 2) && round(v.z) == 1.0;
    ok = ok && modf(v, whole) == vec4(-0.5, -0.5, 0.75, 0.5) && whole == vec4(-2, 0, 0, 1);
    ok = ok && isinf(vec2(1, 0) / vec2(zero, 1)) == bvec2(true, false) && !any(isnan(v));
    ok = ok && mix(v.xy, v.zw, bvec2(zero, 1)) == vec2(-2.5, 1.5);

    ivec3 n = ivec3(-7, 0, 13) + none;
    ok = ok && abs(n) == ivec3(7, 0, 13) && sign(n) == ivec3(-1, 0, 1) && clamp(n, -2, 5) == ivec3(-2, 0, 5);
    ok = ok && min(n, ivec3(1)) == ivec3(-7, 0, 1) && max(n.x, 2) == 2 && n.yz % 5 == ivec2(0, 3);
    ok = ok && (n & 6) == ivec3(0, 0, 4) && (n & -4) == ivec3(-8, 0, 12) && (n | 3) == ivec3(-5, 3, 15);
    ok = ok && (n ^ -2) == ivec3(7, -2, -13) && ~n == ivec3(6, -1, -14) && (9 | n.yz) == ivec2(9, 13);
    ok = ok && n << 2 == ivec3(-28, 0, 52) && n >> ivec3(1, 31, 2) == ivec3(-4, 0, 3) && n.x >> 31 == -1;
    int i = 1;
    n[++i] %= 4;
    n.xy <<= 1;
    ok = ok && n == ivec3(-14, 0, 1) && i == 2;

    mat4 m = mat4(2, 1, 0, 3, -1, 3, 2, 0, 4, 0, 1, 1, 0, 2, -2, 5) + zero;
    ok = ok && near(m * inverse(m), mat4(1)) && near(mat4(mat3(m) * inverse(mat3(m))), mat4(1));
    ok = ok && near(mat4(mat2(m) * inverse(mat2(m))), mat4(1)) && transpose(m)[0] == vec4(2, -1, 4, 0);
    ok = ok && near(vec4(determinant(mat2(m)), determinant(mat3(m)), determinant(m), 0), vec4(7, 15, -29, 0));
    ok = ok && outerProduct(v.xy, v.zw) == mat2(-1.875, -0.375, -3.75, -0.75);

    const float folded = roundEven(2.5) + float(7u % 4u);
    colour = ok && folded == 5.0f ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
