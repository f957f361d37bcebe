#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Push { f16vec2 halves; };
layout(binding = 0) buffer Data { uint8_t byte; int16_t word; };

void main() {
    word = int16_t(int(vec2(halves).x) + int(uint(byte)));
}
