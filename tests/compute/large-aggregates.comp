#version 450
// Large arrays are copied and compared by loops, in any block layout and at a specialised size.
// spirv only: glslang makes invalid SPIR-V for copies of these structs.
// set last = 199
// expect Results.verdicts = 1 0 1 0
// expect Results.copied = 398 4
layout(local_size_x = 1) in;
layout(constant_id = 0) const int COUNT = 5;
struct Row { bool live; int cells[200]; };
struct Short { int cells[COUNT]; };
layout(std430, binding = 0) buffer Results { int last; ivec4 verdicts; ivec2 copied; Row tight[2]; };
layout(std140, binding = 1) buffer Scratch { Row padded[2]; };

void main() {
    Row own[2];
    for (int i = 0; i <= last; i++) {
        own[0].cells[i] = i;
        own[1].cells[i] = 2 * i;
    }
    own[0].live = true;
    own[1].live = false;
    padded = own;
    tight = padded;
    verdicts.xy = ivec2(tight == own, tight != padded);
    copied.x = tight[1].cells[last];
    own[1].cells[last]++;
    verdicts.zw = ivec2(own != tight, own == padded);

    Short few;
    for (int i = 0; i < COUNT; i++) few.cells[i] = i;
    copied.y = few.cells[few.cells.length() - 1];
}
