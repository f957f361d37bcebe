#version 450
// Arguments are copied in before and back after the call, converted where their types differ.
// set start = 1 2 3 4
// expect Results.swapped = 3 4 1 2
// expect Results.converted = 8 0 7 -2
// expect Results.columns = 0 0 0 6 0 5
// expect Results.flags = 0 0 1
layout(local_size_x = 1) in;
layout(std140, binding = 0) uniform Inputs { ivec4 start; };
layout(std430, binding = 1) buffer Results {
    ivec4 swapped;
    dvec4 converted;
    layout(row_major) mat2x3 columns;
    bvec3 flags;
};

void swap(inout ivec2 a, inout ivec2 b) { ivec2 kept = a; a = b; b = kept; }
void fill(out ivec2 pair, out float one) { pair = ivec2(7, 8); one = -2.0; }
void count(out vec2 pair) { pair = vec2(5, 6); }
void decide(out bvec2 pair) { pair = bvec2(true, false); }

void main() {
    swapped = start;
    swap(swapped.yx, swapped.wz);
    fill(converted.zx, converted.w);
    count(columns[start.x].zx);
    decide(flags.zx);
}
