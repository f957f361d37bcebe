#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { uvec4 words; vec4 numbers; };

void split(inout ivec2 pair, out int rest) { rest = pair.x; }

void main() {
    umulExtended(words.xy, words.zw, words.wx, words.yz);
    ivec2 pair = ivec2(1, 2);
    int rest;
    split(pair, rest);
    split(pair, pair.y);
    split(pair.yx, numbers[rest]);
}
