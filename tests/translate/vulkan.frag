#version 450
#extension GL_EXT_control_flow_attributes : enable
// to 100 300es 310es 330 450
// set gain = 4
// set bias = 5
layout(location = 0) in vec4 tint;
layout(location = 1) in Corner { float w; };
layout(location = 0) out vec4 colour;
layout(set = 1, binding = 0) uniform texture2D picture;
layout(set = 1, binding = 1) uniform sampler smoothly;
layout(set = 2, binding = 0) uniform Data { layout(offset = 36) float gain; };
layout(push_constant) uniform Pushed { float bias; };

vec4 look(texture2D t, sampler s) { return texture(sampler2D(t, s), vec2(0.5)); }

void main() {
    bool ok = look(picture, smoothly) == texture(sampler2D(picture, smoothly), vec2(0.5));
    [[flatten]] if (abs(w - 3) > 0.01 || gain != 4 || bias != 5) ok = false;
    colour = ok ? round(tint) : vec4(1, 0, 0, 1);
}
