#version 310 es
// Offsets worked out from the specification's rules. `Block@N` is the float at byte N.
// expect Data@0 = 1 0 0 0 2 3 4 5 6 7 8 9 10 11 12 15 13 16 14 17
// expect Data@96 = 18 0 19 20 21
// expect Data@128 = 0 0 0 0 22 23 24 25
// expect Data.count = 8
layout(local_size_x = 1) in;
struct Pair { float first; vec2 second; };
layout(std430, binding = 0) buffer Data {
    float scalar;
    vec3 vector;
    float tucked;
    float list[2];
    mat2 columns;
    layout(row_major) mat2x3 rows;
    Pair pairs[2];
    float after;
    int count;
    vec4 rest[];
} data;

void main() {
    data.scalar = 1.0;
    data.vector = vec3(2, 3, 4);
    data.tucked = 5.0;
    data.list = float[](6.0, 7.0);
    data.columns = mat2(8, 9, 10, 11);
    data.rows = mat2x3(12, 13, 14, 15, 16, 17);
    data.pairs[1] = Pair(18.0, vec2(19, 20));
    data.after = 21.0;
    data.rest[1] = vec4(22, 23, 24, 25);
    data.count = data.rest.length();
}
