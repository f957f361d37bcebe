#version 310 es
precision highp float;
precision highp int;
layout(location = 0) out vec4 color;
// set big = 4294967295 2147483648 305419896 65536
// set signed = -1 -2147483648 -305419896 7
layout(binding = 0) uniform Inputs { uvec4 big; ivec4 signed; };
void main() {
    uvec4 high, low, carry, borrow;
    ivec4 signedHigh, signedLow;
    umulExtended(big, big.xxzw, high, low);
    bool right = high == uvec4(0xfffffffeu, 0x7fffffffu, 0x014b66dcu, 1u);
    right = right && low == uvec4(1u, 0x80000000u, 0x1df4d840u, 0u);
    imulExtended(signed, signed.wyzx, signedHigh, signedLow);
    right = right && signedHigh == ivec4(-1, 0x40000000, 0x014b66dc, -1);
    right = right && signedLow == ivec4(-7, 0, 0x1df4d840, -7);
    right = right && uaddCarry(big, big.yyzw, carry) == uvec4(0x7fffffffu, 0u, 610839792u, 131072u);
    right = right && carry == uvec4(1, 1, 0, 0);
    right = right && usubBorrow(big.zw, big.wz, borrow.wx) == uvec2(305354360u, 3989612936u);
    right = right && borrow.wx == uvec2(0, 1);
    color = right ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
