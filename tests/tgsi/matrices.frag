#version 310 es
precision highp float;
precision highp int;
layout(location = 0) out vec4 color;
// set m = 2 1 0 3  -1 3 2 0  4 0 1 -2  1 2 -3 5
// set rows = 1 2 3  4 5 6
// set one = 1
layout(binding = 0, std140) uniform Inputs { mat4 m; layout(row_major) mat2x3 rows; int one; };
bool near(vec4 a, vec4 b) { return distance(a, b) < 1e-4; }
bool isIdentity(mat4 a) {
    bool all = true;
    for (int i = 0; i < 4; i++) all = all && near(a[i], mat4(1.0)[i]);
    return all;
}
void main() {
    mat3 m3 = mat3(m);
    mat2 m2 = mat2(m);
    vec4 v = vec4(1, 2, 3, 4) * float(one);
    bool right = isIdentity(inverse(m) * m) && isIdentity(m * inverse(m));
    right = right && isIdentity(mat4(inverse(m3) * m3)) && isIdentity(mat4(m2 * inverse(m2)));
    right = right && isIdentity(inverse(transpose(m)) * transpose(m)) && near(v * inverse(m) * m, v);
    right = right && near(vec4(determinant(m), determinant(m3), determinant(m2), 0), vec4(-150, 15, 7, 0));
    right = right && m * v == vec4(16, 15, -5, 17) && v * m == transpose(m) * v;
    right = right && outerProduct(v.xyz, v.zw)[1] == vec3(4, 8, 12);
    right = right && rows * v.xy == vec3(9, 12, 15) && rows[one] == vec3(4, 5, 6) && rows[one - 1][one + 1] == 3.0;
    mat3 chosen = one > 0 ? m3 * 2.0 : -m3;
    chosen[one][one + 1] = 9.0;
    right = right && chosen[1] == vec3(-2, 6, 9);
    color = right ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
