#version 430
// Initialiser lists, sizes taken from them, and indices known only at run time, on variables and on values.
// set one = 1
// expect Results.picked = 6 5 40 3
// expect Results.lengths = 2 3 3 2
// expect Results.grid[1][2] = 60
// expect Results.grid[0][1] = 2
// expect Results.mixed = 4 7 2.5 1
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Inputs { int one; };
layout(std430, binding = 1) buffer Results { ivec4 picked, lengths; vec4 mixed; int grid[2][3]; };
const int TABLE[][3] = {{1, 2, 3}, {4, 5, 6}};
struct Item { vec2 at; mat2 turn; float weights[2]; };

int[3] scaled(int row[3], int factor) {
    for (int i = 0; i < row.length(); i++) row[i] *= factor;
    return row;
}

void main() {
    int[3] copy[2] = TABLE;
    copy[one] = scaled(copy[one], 10);
    grid = copy;
    picked = ivec4(TABLE[one][one + 1], scaled(TABLE[1], one)[one], copy[one][0], int[](1, 2, 3)[one * 2]);
    lengths = ivec4(TABLE.length(), TABLE[0].length(), mat3x2(1).length(), mat3x2(1)[0].length());
    Item items[] = {{{1, 2}, {{3, 4}, {5, 6}}, {7, 8}}, {vec2(2.5), mat2(one), {9, 10}}};
    mixed = vec4(items[one - 1].turn[0][one], items[0].weights[one - 1], items[one].at[one], items[one].turn[1].y);
}
