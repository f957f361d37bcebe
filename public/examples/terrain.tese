#version 410
// Each new vertex is lifted by the height map.

layout(quads, fractional_even_spacing, ccw) in;

uniform mat4 viewProjection;
uniform sampler2D heights;

out float altitude;

void main() {
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x);
    vec4 far = mix(gl_in[2].gl_Position, gl_in[3].gl_Position, gl_TessCoord.x);
    vec4 point = mix(near, far, gl_TessCoord.y);
    altitude = textureLod(heights, point.xz / 256.0, 0.0).r;
    gl_Position = viewProjection * (point + vec4(0, 40 * altitude, 0, 0));
}
