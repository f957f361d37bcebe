#version 450
// Matrices, arrays, structs, blocks and components between stages, with interpolation that only one side states.
// set turn = 1 2 3 4
layout(location = 0) in vec4 position;
layout(location = 1) in mat2 turn;
struct Pair { vec2 left; float right[2]; };
layout(location = 0) out mat2 matrix;
layout(location = 2) out Pair pair;
layout(location = 5) out Block { float lone; layout(location = 7) flat ivec2 numbers; } block;
layout(location = 8) out vec2 first;
layout(location = 8, component = 3) out float last;
layout(location = 9) out float unread;
layout(location = 10) out float level;

void main() {
    gl_Position = position;
    gl_PointSize = 2.0;
    matrix = turn;
    pair = Pair(vec2(5, 6), float[2](7.0, 8.0));
    block.lone = 9.0;
    block.numbers = ivec2(10, 11);
    first = vec2(12, 13);
    last = 14.0;
    unread = level = 15.0;
    if (position.w == 1.0) return;
    last = 0.0;
}
