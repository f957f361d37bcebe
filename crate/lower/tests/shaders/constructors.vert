#version 450
layout(location = 0) in mat2 small;
layout(location = 2) in ivec3 whole;
layout(location = 0) out mat3 large;
layout(location = 3) out mat2 mixed;

void main() {
    large = mat3(small);
    mixed = mat2(whole, true) / 2.0;
    gl_Position = vec4(small) + vec4(whole.x);
}
