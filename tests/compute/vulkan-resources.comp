#version 450
// Push constants, several sets, separate samplers, arrays of blocks and specialisation constants' defaults.
// set scale = 3
// set shift = 1 2
// expect Results.pushed = 3 6
// expect Results.sampled = 2 5 0 0
// expect Results.passed = 1 1 0 1
// expect Results.special = 4 9 2 4
// expect Bins[1].value = 7
// expect Bins[0].value = 0
layout(local_size_x_id = 3, local_size_x = 2) in;
layout(constant_id = 0) const int COUNT = 4;
layout(constant_id = 1) const bool DOUBLED = true;
const int DERIVED = DOUBLED ? COUNT * 2 + 1 : COUNT;
layout(push_constant) uniform Pushed { float scale; layout(offset = 16) vec2 shift; } constants;
layout(set = 2, binding = 1) uniform texture2D maps[2];
layout(set = 2, binding = 5) uniform sampler smoothly;
layout(set = 0, binding = 0) buffer Results { vec2 pushed; vec4 sampled, passed; ivec4 special; };
layout(set = 0, binding = 1) buffer Bins { int value; } bins[2];

vec4 read(texture2D map, sampler how) { return textureLod(sampler2D(map, how), vec2(1.5 / 4.0), 1.0); }

void main() {
    pushed = constants.scale * constants.shift;
    sampled = textureLod(sampler2D(maps[1], smoothly), vec2(2.5, 5.5) / 8.0, 0.0);
    passed = read(maps[0], smoothly);
    int sized[COUNT];
    special = ivec4(COUNT, DERIVED, gl_WorkGroupSize.x, sized.length());
    bins[1].value = 7;
}
