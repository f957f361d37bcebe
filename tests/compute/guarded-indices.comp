#version 450
#extension GL_EXT_control_flow_attributes : require
// Once the loop is unrolled, indices that the conditions keep from being used are constants out of bounds.
// set start = 0
// set values[0] = 5
// set values[1] = 7
// set values[2] = 11
// expect Data.sum = 46
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int start, sum, values[3]; };

void main() {
    ivec3 copy = ivec3(values[0], values[1], values[2]);
    int total = 0;
    [[unroll]] for (int i = 0; i < 5; i++) {
        if (i > start && i < start + 4) total += values[i - 1] + copy[i - 1];
    }
    sum = total;
}
