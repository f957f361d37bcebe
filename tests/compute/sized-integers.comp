#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Narrow types wrap, and widen by their own sign.
// set tiny = 200 100
// set middle = -300
// set wide = 4294967296
// expect Results.wrapped = 44 156
// expect Results.widened = 200 -56 -300 65236
// expect Results.product = -1288490188800
// expect Results.halves = 3 1
// expect Results.rounded = 2048 200
layout(local_size_x = 1) in;
layout(std430, binding = 0) readonly buffer Inputs { u8vec2 tiny; int16_t middle; int64_t wide; };
layout(std430, binding = 1) buffer Results {
    u8vec2 wrapped;
    ivec4 widened;
    int64_t product;
    uvec2 halves;
    vec2 rounded;
};

void main() {
    wrapped = u8vec2(tiny.x + tiny.y, tiny.y - tiny.x);
    widened = ivec4(tiny.x, int8_t(tiny.x), middle, uint16_t(middle));
    product = wide * middle;
    halves = unpack32(uint64_t(wide + 3));
    rounded = vec2(float16_t(tiny.y) * 20.0hf + 48.0hf, float16_t(tiny.x));
}
