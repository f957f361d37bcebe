#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D pictures[];
layout(binding = 1) uniform sampler smoothly;
layout(location = 0) flat in int index;
layout(location = 1) in vec2 at;
layout(location = 0) out vec4 color;

void main() {
    color = texture(sampler2D(pictures[nonuniformEXT(index) + 1], smoothly), index > 0 ? at : fract(at));
}
