#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x_id = 7, local_size_y = 2) in;
layout(constant_id = 0) const int COUNT = 3;
layout(constant_id = 1) const bool DOUBLED = false;
const uint LENGTH = uint(DOUBLED ? COUNT * 2 : COUNT) + gl_WorkGroupSize.x;
const uint64_t WIDE = uint64_t(LENGTH);
const ivec3 MIXED = ivec3(ivec2(COUNT), 1);
shared float cells[LENGTH];

void main() {
    cells[cells.length() - 1] = float(WIDE) + float(MIXED == ivec3(1));
}
