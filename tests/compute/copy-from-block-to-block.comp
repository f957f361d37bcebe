#version 450
// spirv only: glslang 16.6 makes an invalid module of it.
// set source.flags = 0 7
// set source.weights[1] = 2.5
// expect Target.same = 1 1
// expect Target.target.weights[1] = 2.5
layout(local_size_x = 1) in;
struct Record { bvec2 flags; float weights[2]; };
layout(std430, binding = 0) buffer Source { Record source; };
layout(std140, binding = 1) buffer Target { Record target; bvec2 same; };

void main() {
    target = source;
    // Any bits but zero are true.
    same = bvec2(target.flags == bvec2(false, true), source == Record(bvec2(0, 1), float[](0, 2.5)));
}
