#version 310 es
precision highp float;
precision highp int;
layout(location = 0) out vec4 color;
// set one = 1
// set items[1].weights[2] = 7
// set items[2].place = 1 2 3
// set table[3] = 4 5 6 7
struct Item { vec3 place; float weights[3]; };
layout(binding = 0, std140) uniform Inputs { int one; Item items[3]; vec4 table[4]; };
const ivec2 STEPS[3] = ivec2[](ivec2(1, 2), ivec2(3, 4), ivec2(5, 6));
void main() {
    Item copies[3] = items;
    float before = copies[one].weights[one + 1];
    copies[one].weights[2 * one] = 8.0;
    copies[0] = copies[one + 1];
    vec4 v = table[one + 2];
    v[one] = v[3 * one];
    bool right = before == 7.0 && copies[1].weights[2] == 8.0 && copies[one - 1].place == vec3(1, 2, 3);
    right = right && v == vec4(4, 7, 6, 7) && STEPS[one + 1] - STEPS[one - 1] == ivec2(4);
    right = right && table[3 * one] * items[one].weights[2] + items[2 * one].place.xyzz == vec4(29, 37, 45, 52);
    ivec4 bits = ivec4(1, 2, 3, 4) * one;
    for (int i = 0; i < one; i++) { bits.zw = -bits.zw; bits.yw = ~bits.yw; }
    right = right && bits == ivec4(1, -3, -3, 3);
    color = right ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
