#version 450
#extension GL_EXT_scalar_block_layout : require
// Nothing is padded. `Block@N` is the float at byte N.
// expect Data@0 = 1 2 3 4 5 6 7 8 9 10 11 14 12 15 13 16 0 0 0 17 18 19 20
layout(local_size_x = 1) in;
struct Pair { float first; vec2 second; };
layout(scalar, binding = 0) buffer Data {
    float first;
    vec3 vector;
    vec3 list[2];
    layout(row_major) mat2x3 rows;
    Pair pairs[2];
    float after;
};

void main() {
    first = 1.0;
    vector = vec3(2, 3, 4);
    list = vec3[](vec3(5, 6, 7), vec3(8, 9, 10));
    rows = mat2x3(11, 12, 13, 14, 15, 16);
    pairs[1] = Pair(17.0, vec2(18, 19));
    after = 20.0;
}
