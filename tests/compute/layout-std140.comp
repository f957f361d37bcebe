#version 450
// Offsets worked out from the specification's rules. `Block@N` is the float at byte N.
// expect Data@0 = 1
// expect Data@16 = 2 3 4 5
// expect Data@32 = 6
// expect Data@48 = 7
// expect Data@64 = 8 9
// expect Data@80 = 10 11
// expect Data@96 = 12 15
// expect Data@112 = 13 16
// expect Data@128 = 14 17
// expect Data@160 = 18 0 19 20
// expect Data@176 = 21
// expect Data@256 = 22
// expect Data@320 = 23
layout(local_size_x = 1) in;
struct Pair { float first; vec2 second; };
layout(std140, binding = 0) buffer Data {
    float scalar;
    vec3 vector;
    float tucked;
    float list[2];
    mat2 columns;
    layout(row_major) mat2x3 rows;
    Pair pairs[2];
    float after;
    layout(offset = 256) float placed;
    layout(align = 64) float aligned;
};

void main() {
    scalar = 1.0;
    vector = vec3(2, 3, 4);
    tucked = 5.0;
    list = float[](6.0, 7.0);
    columns = mat2(8, 9, 10, 11);
    rows = mat2x3(12, 13, 14, 15, 16, 17);
    pairs[1] = Pair(18.0, vec2(19, 20));
    after = 21.0;
    placed = 22.0;
    aligned = 23.0;
}
