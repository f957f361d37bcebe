#version 450
struct Pair { vec2 left; float right[2]; };
layout(location = 0) in mat2 matrix;
layout(location = 2) in Pair pair;
layout(location = 5) in Block { float lone; layout(location = 7) flat ivec2 numbers; } block;
layout(location = 8) in vec2 first;
layout(location = 8, component = 3) in float last;
layout(location = 10) flat in float level;
layout(location = 0) out vec4 color[1];

void main() {
    mat4 seen = mat4(vec4(matrix), pair.left, pair.right[0], pair.right[1], block.lone, block.numbers, first, last, level, 16);
    bool isRight = true;
    for (int i = 0; i < 16; i++) isRight = isRight && abs(seen[i / 4][i % 4] - float(i + 1)) < 0.001;
    color[0] = isRight ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
