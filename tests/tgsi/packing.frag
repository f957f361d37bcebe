#version 310 es
precision highp float;
precision highp int;
layout(location = 0) out vec4 color;
// set one = 1
layout(binding = 0) uniform Inputs { float one; };
uint half2(float a, float b) { return packHalf2x16(vec2(a, b) * one); }
void main() {
    uint unit = uint(one);
    bool right = half2(1.0, -2.5) == 0xc1003c00u && half2(65504.0, 1e9) == 0x7c007bffu;
    right = right && half2(exp2(-24.0), -exp2(-15.0)) == 0x82000001u && half2(exp2(-14.0), 1e-12) == 0x0400u;
    right = right && unpackHalf2x16(0xc1003c00u * unit) == vec2(1.0, -2.5);
    right = right && unpackHalf2x16(0x82000001u * unit) == vec2(1.0 / 16777216.0, -1.0 / 32768.0);
    right = right && floatBitsToUint(unpackHalf2x16(0xfc007bffu * unit)) == uvec2(0x477fe000u, 0xff800000u);
    right = right && packUnorm2x16(vec2(2.0, 0.25) * one) == 0x4000ffffu;
    right = right && packSnorm2x16(vec2(-2.0, 0.25) * one) == 0x20008001u;
    right = right && packUnorm4x8(vec4(-1.0, 1.0, 0.2, 0.4) * one) == 0x6633ff00u;
    right = right && packSnorm4x8(vec4(-1.0, 1.0, 0.0, -0.25) * one) == 0xe0007f81u;
    right = right && distance(unpackUnorm2x16(0x3333ffffu * unit), vec2(1.0, 0.2)) < 1e-6;
    right = right && distance(unpackSnorm2x16(0x7fff8000u * unit), vec2(-1.0, 1.0)) < 1e-6;
    right = right && distance(unpackUnorm4x8(0x6633ff00u * unit), vec4(0.0, 1.0, 0.2, 0.4)) < 1e-6;
    right = right && distance(unpackSnorm4x8(0xff007f80u * unit), vec4(-1.0, 1.0, 0.0, -1.0 / 127.0)) < 1e-6;
    color = right ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
