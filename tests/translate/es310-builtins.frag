#version 310 es
// to 300es 330
// Every argument depends on `zero`, so that nothing is folded.
precision highp float;
precision highp int;
layout(location = 0) out vec4 colour;

void main() {
    float zero = floor(gl_FragCoord.w * 0.5);
    uvec3 u = uvec3(0xfedcba98u, 0u, 0x00012340u) + uint(zero), high, low;
    ivec3 n = ivec3(u), exponent, signedHigh, signedLow;

    bool ok = frexp(vec3(-10, 0, 0.375) + zero, exponent) == vec3(-0.625, 0, 0.75) && exponent == ivec3(4, 0, -1);
    ok = ok && ldexp(vec3(-0.625, 0, 0.75), exponent) == vec3(-10, 0, 0.375);
    ok = ok && mix(n, ivec3(5), bvec3(zero, 1, 0)) == ivec3(n.x, 5, n.z);
    ok = ok && uaddCarry(u, u, high) == u * 2u && high == uvec3(1, 0, 0);
    ok = ok && usubBorrow(u, u.zxy, high) == u - u.zxy && high == uvec3(0, 1, 0);
    umulExtended(u, u.xxx, high, low);
    ok = ok && high == uvec3(0xfdbac096u, 0u, 0x121f4u) && low == u * u.x;
    imulExtended(n, n.xxx, signedHigh, signedLow);
    ok = ok && signedHigh == ivec3(0x14b66, 0, -332) && signedLow == n * n.x;
    ok = ok && bitfieldExtract(u, 4, 8) == uvec3(0xa9, 0, 0x34) && bitfieldExtract(n, 4, 8) == ivec3(-87, 0, 0x34);
    ok = ok && bitfieldExtract(u.x, 0, 32) == u.x && bitfieldExtract(n.x, 3, 0) == 0;
    ok = ok && bitfieldInsert(u, uvec3(0x1ff), 4, 8) == uvec3(0xfedcbff8u, 0xff0u, 0x12ff0u);
    ok = ok && bitfieldReverse(u) == uvec3(0x195d3b7fu, 0u, 0x02c48000u) && bitfieldReverse(n.x) == 0x195d3b7f;
    ok = ok && bitCount(u) == ivec3(20, 0, 5) && bitCount(n.x) == 20 && findLSB(n) == ivec3(3, -1, 6);
    ok = ok && findMSB(u) == ivec3(31, -1, 16) && findMSB(n) == ivec3(24, -1, 16);

    vec4 v = vec4(-1.5, 0.25, 1, -0.25) + zero;
    ok = ok && packUnorm4x8(v) == 0x00ff4000u && packSnorm4x8(v) == 0xe07f2081u;
    ok = ok && packUnorm2x16(v.yz) == 0xffff4000u && packSnorm2x16(v.xy) == 0x20008001u;
    ok = ok && distance(unpackUnorm4x8(u.x) * 255.0, vec4(0x98, 0xba, 0xdc, 0xfe)) < 0.5;
    ok = ok && distance(unpackSnorm4x8(u.x) * 127.0, vec4(-104, -70, -36, -2)) < 0.5;
    ok = ok && distance(unpackUnorm2x16(u.x) * 65535.0, vec2(0xba98, 0xfedc)) < 0.5;
    ok = ok && distance(unpackSnorm2x16(u.x) * 32767.0, vec2(-17768, -292)) < 0.5;
    ok = ok && packHalf2x16(v.xy) == 0x3400be00u && packHalf2x16(vec2(65504, 0) + zero) == 0x7bffu;
    ok = ok && unpackHalf2x16(0x3400be00u + u.y) == v.xy && isinf(unpackHalf2x16(0x7c00u + u.y).x);

    colour = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
